// SPDX-License-Identifier: LGPL-2.1-or-later

/** The neighbors of one operation, as a drawing and as lists. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/operation-view.ui")]
class Inspector.OperationView : Gtk.Box {
    [GtkChild] unowned Gtk.Stack operation_tabs;
    [GtkChild] unowned Gtk.ScrolledWindow flow_window;
    [GtkChild] unowned FlowView flow_view;
    [GtkChild] unowned EntryList operands;
    [GtkChild] unowned EntryList result_users;

    public signal void followed (Destination destination);

    construct {
        flow_window.hadjustment.changed.connect (center);
        flow_window.vadjustment.changed.connect (center);
    }

    public void show_line (Program program, Mlattr.ListingLine? line) {
        operation_tabs.visible = line != null;
        if (line == null) {
            return;
        }

        flow_view.show_line (program, line);
        operands.show_entries (list_operands (program, line));
        result_users.show_entries (list_users (program, line));
    }

    public void show_users () {
        operation_tabs.visible_child_name = "users";
    }

    /** A drawing that does not fit opens on its middle, where the operation is. */
    static void center (Gtk.Adjustment adjustment) {
        adjustment.value = (adjustment.upper - adjustment.page_size) / 2;
    }

    static GenericArray<Entry> list_operands (Program program, Mlattr.ListingLine line) {
        var entries = new GenericArray<Entry> ();

        foreach (var source in Neighbor.list_all_sources (program, line)) {
            entries.add (new Entry (source.title, source.value_type) {
                destination = source.destination,
            });
        }
        if (entries.length == 0) {
            entries.add (new Entry (_("No Operands")));
        }
        return entries;
    }

    static GenericArray<Entry> list_users (Program program, Mlattr.ListingLine line) {
        var entries = new GenericArray<Entry> ();

        foreach (var user in Neighbor.list_users (program, line)) {
            entries.add (new Entry (user.title, user.line.get_location (), user.result) {
                destination = user.destination,
            });
        }
        if (entries.length == 0) {
            entries.add (new Entry (_("No Users")));
        }
        return entries;
    }

    [GtkCallback]
    void on_followed (Destination destination) {
        followed (destination);
    }

    [GtkCallback]
    void on_chosen (Entry entry) {
        followed (entry.destination);
    }
}
