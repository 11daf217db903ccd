// SPDX-License-Identifier: LGPL-2.1-or-later

/** Asks for a file. Each question throws IOError.CANCELLED if the user declines. */
class Inspector.FilePicker : Object {
    const string[] PROGRAM_PATTERNS = { "*.mlir", "*.mlirbc", "*.mlir.bc" };
    const string[] WEIGHTS_PATTERNS = { "*.safetensors", "*.safetensors.index.json", "*.irpa" };

    public async File pick_model (Gtk.Window parent, string title) throws Error {
        var filter = make_filter (_("Models"), PROGRAM_PATTERNS);

        foreach (var pattern in WEIGHTS_PATTERNS) {
            filter.add_pattern (pattern);
        }
        return yield pick_source (parent, title, filter);
    }

    public async File pick_weights (Gtk.Window parent, string title) throws Error {
        return yield pick_source (parent, title, make_filter (_("Weights"), WEIGHTS_PATTERNS));
    }

    public async File pick_array (Gtk.Window parent) throws Error {
        return yield pick_source (parent, _("Replace From"),
                                  make_filter (_("NumPy Arrays"), { "*.npy" }));
    }

    /** Asks where to save, and suggests `name` in the folder of `neighbor`. */
    public async File pick_target (Gtk.Window parent, string title, File neighbor, string name,
                                   ExportFormat? format = null) throws Error {
        var chooser = new Gtk.FileChooserNative (title, parent, SAVE, null, null);

        if (neighbor.is_native ()) {
            chooser.set_current_folder (neighbor.get_parent ());
        }
        if (format != null) {
            chooser.add_filter (make_filter (format.get_title (), { "*" + format.get_suffix () }));
        }
        return yield run (chooser, name);
    }

    async File pick_source (Gtk.Window parent, string title, Gtk.FileFilter filter) throws Error {
        var chooser = new Gtk.FileChooserNative (title, parent, OPEN, null, null);

        chooser.add_filter (filter);
        chooser.add_filter (make_filter (_("All Files"), { "*" }));
        return yield run (chooser, null);
    }

    protected virtual async File run (Gtk.FileChooserNative chooser, string? name) throws Error {
        File? file = null;

        if (name != null) {
            chooser.set_current_name (name);
        }
        var handler = chooser.response.connect ((response) => {
            file = response == Gtk.ResponseType.ACCEPT ? chooser.get_file () : null;
            Idle.add (run.callback);
        });
        chooser.modal = true;
        chooser.show ();
        yield;

        chooser.disconnect (handler);
        if (file == null) {
            throw new IOError.CANCELLED ("No file was chosen");
        }
        return file;
    }

    static Gtk.FileFilter make_filter (string name, string[] patterns) {
        var filter = new Gtk.FileFilter ();
        filter.set_filter_name (name);
        foreach (var pattern in patterns) {
            filter.add_pattern (pattern);
        }
        return filter;
    }
}
