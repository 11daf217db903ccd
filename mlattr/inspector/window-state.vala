// SPDX-License-Identifier: LGPL-2.1-or-later

/* Remembers the size of the last window that closed. It uses a key file, which needs no schema and
 * so works uninstalled. */
namespace Inspector.WindowState {
    const string GROUP = "Window";
    const int MAX_SIDE = 16384;

    string get_path () {
        return Path.build_filename (Environment.get_user_state_dir (), "mlattr", "inspector.ini");
    }

    void restore (Gtk.Window window) {
        var state = new KeyFile ();

        try {
            state.load_from_file (get_path (), NONE);
            window.set_default_size (state.get_integer (GROUP, "width").clamp (1, MAX_SIDE),
                                     state.get_integer (GROUP, "height").clamp (1, MAX_SIDE));
            window.maximized = state.get_boolean (GROUP, "maximized");
        } catch (Error error) {
            debug ("No window size is remembered: %s", error.message);
        }
    }

    void save (Gtk.Window window) {
        var state = new KeyFile ();

        state.set_integer (GROUP, "width", window.default_width);
        state.set_integer (GROUP, "height", window.default_height);
        state.set_boolean (GROUP, "maximized", window.maximized);
        try {
            DirUtils.create_with_parents (Path.get_dirname (get_path ()), 0700);
            state.save_to_file (get_path ());
        } catch (Error error) {
            debug ("The window size is not remembered: %s", error.message);
        }
    }
}
