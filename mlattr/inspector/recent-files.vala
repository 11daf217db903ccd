// SPDX-License-Identifier: LGPL-2.1-or-later

/** The models that this app opened last, from the desktop's list of recent files. */
class Inspector.RecentFiles : Object {
    const int MAX_FILES = 8;
    const string PROGRAM = "mlattr-inspector";

    Gtk.RecentManager manager = Gtk.RecentManager.get_default ();

    /** This has an item for each file, newest first, which activates app.open-uri. */
    public Menu menu { get; private set; default = new Menu (); }

    construct {
        manager.changed.connect (fill_menu);
        fill_menu ();
    }

    public void add (File file) {
        var type = ContentType.guess (file.get_basename (), null, null);

        manager.add_full (file.get_uri (), Gtk.RecentData () {
            mime_type = ContentType.get_mime_type (type) ?? "application/octet-stream",
            app_name = PROGRAM,
            app_exec = PROGRAM + " %u",
        });
    }

    void fill_menu () {
        var own = new List<Gtk.RecentInfo> ();

        foreach (var info in manager.get_items ()) {
            if (info.has_application (PROGRAM) && (!info.is_local () || info.exists ())) {
                own.insert_sorted (info, (a, b) => b.get_modified ().compare (a.get_modified ()));
            }
        }

        menu.remove_all ();
        foreach (var info in own) {
            if (menu.get_n_items () < MAX_FILES) {
                menu.append_item (make_item (File.new_for_uri (info.get_uri ())));
            }
        }
        if (own == null) {
            menu.append (_("No Recent Files"), "app.none");
        }
    }

    /** Models tend to share a name, so the folder is part of the label. */
    static MenuItem make_item (File file) {
        var label = Format.file_name (file);

        if (file.get_parent () != null) {
            label += " — " + Format.file_name (file.get_parent ());
        }

        var item = new MenuItem (label.replace ("_", "__"), null);
        item.set_action_and_target_value ("app.open-uri", file.get_uri ());
        return item;
    }
}
