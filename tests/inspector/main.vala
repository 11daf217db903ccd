// SPDX-License-Identifier: LGPL-2.1-or-later

[CCode (has_target = false)]
delegate void Case () throws Error;

void add_case (string name, Case run) {
    Test.add_data_func ("/" + name, () => {
        try {
            scratch = File.new_for_path (DirUtils.make_tmp ("mlattr-inspector-XXXXXX"));
            run ();
            remove_tree (scratch);
            FileUtils.remove (Inspector.WindowState.get_path ());
            assert_cmpuint (Driver.app.get_windows ().length (), EQ, 0);
        } catch (Error failure) {
            error ("%s", failure.message);
        }
    });
}

int main (string[] args) {
    var home = DirUtils.mkdtemp (Path.build_filename (Environment.get_tmp_dir (), "mlattr-XXXXXX"));

    // No GPU, and nothing of the desktop that runs the tests.
    Environment.set_variable ("GDK_BACKEND", "x11", true);
    Environment.set_variable ("GSK_RENDERER", "cairo", true);
    Environment.set_variable ("GTK_A11Y", "none", true);
    Environment.set_variable ("GSETTINGS_BACKEND", "memory", true);
    Environment.set_variable ("GIO_USE_VFS", "local", true);
    Environment.set_variable ("ADW_DISABLE_PORTAL", "1", true);
    Environment.set_variable ("XDG_DATA_HOME", home, true);
    Environment.set_variable ("XDG_STATE_HOME", home, true);
    Environment.set_variable ("LC_ALL", "C.UTF-8", true);

    // This also makes every warning and critical fatal.
    Test.init (ref args);

    Driver.picker = new ScriptedPicker ();
    Driver.app = new Inspector.Application () { picker = Driver.picker };
    try {
        Driver.app.register ();
    } catch (Error failure) {
        error ("%s", failure.message);
    }
    Gtk.Settings.get_default ().gtk_enable_animations = false;
    Adw.StyleManager.get_default ().color_scheme = FORCE_LIGHT;

    add_list_cases ();
    add_model_cases ();
    add_program_cases ();
    add_numbers_cases ();
    add_editing_cases ();
    add_files_cases ();
    add_weights_cases ();
    add_window_cases ();

    var status = Test.run ();
    remove_tree (File.new_for_path (home));
    return status;
}
