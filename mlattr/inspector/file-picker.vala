// SPDX-License-Identifier: LGPL-2.1-or-later

/** Asks for a file. Each question throws IOError.CANCELLED if the user declines. */
class Inspector.FilePicker : Object {
    public async File pick_model (Gtk.Window parent) throws Error {
        var chooser = new Gtk.FileChooserNative (_("Open Model"), parent, OPEN, null, null);
        chooser.add_filter (make_filter (_("MLIR Files"), { "*.mlir", "*.mlirbc", "*.mlir.bc" }));
        chooser.add_filter (make_filter (_("All Files"), { "*" }));
        return yield run (chooser, null);
    }

    public async File pick_array (Gtk.Window parent) throws Error {
        var chooser = new Gtk.FileChooserNative (_("Replace From"), parent, OPEN, _("_Replace"), null);
        chooser.add_filter (make_filter (_("NumPy Arrays"), { "*.npy" }));
        chooser.add_filter (make_filter (_("All Files"), { "*" }));
        return yield run (chooser, null);
    }

    /** Suggests a name in the folder of a neighbor. */
    public async File pick_target (Gtk.Window parent, string title, File neighbor, string name)
            throws Error {
        var chooser = new Gtk.FileChooserNative (title, parent, SAVE, null, null);
        if (neighbor.is_native ()) {
            chooser.set_current_folder (neighbor.get_parent ());
        }
        return yield run (chooser, name);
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
