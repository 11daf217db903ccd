// SPDX-License-Identifier: LGPL-2.1-or-later

/** The list of constants, with its search entry and sort menu. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/sidebar.ui")]
class Inspector.Sidebar : Gtk.Box {
    [GtkChild] unowned Gtk.SearchEntry search_entry;
    [GtkChild] unowned Gtk.ListView list_view;
    [GtkChild] unowned Gtk.Widget no_results;

    ConstantList list = new ConstantList ();
    Gtk.SingleSelection selection;
    Mlattr.Document? document;

    // What is to happen once the list has settled.
    bool wants_top;
    bool wants_first_match;

    /** Stays chosen while a search hides it. */
    public Mlattr.Constant? constant { get; private set; }

    /** The user asked to see the constant, rather than passing over it. */
    public signal void activated ();

    construct {
        var actions = new SimpleActionGroup ();
        actions.add_action (new PropertyAction ("order", list, "order"));
        insert_action_group ("sidebar", actions);

        selection = new Gtk.SingleSelection (list.items) { autoselect = false };
        selection.notify["selected-item"].connect (() => {
            if (selection.selected_item != null && selection.selected_item != constant) {
                constant = (Mlattr.Constant) selection.selected_item;
            }
        });
        list_view.model = selection;
        list.notify["order"].connect (() => wants_top = true);
        list.settled.connect (on_settled);
        search_entry.set_key_capture_widget (list_view);
    }

    public void show_document (Mlattr.Document document) {
        var name = constant?.get_name ();

        this.document = document;
        list.set_document (document);
        document.items_changed.connect_after (on_replaced);
        try {
            constant = document.lookup (name ?? "");
            list.search (search_entry.text);
        } catch (Error error) {
            selection.selected = 0;
        }
    }

    public void start_search () {
        search_entry.grab_focus ();
    }

    void on_replaced (uint position, uint n_removed, uint n_added) {
        if (document.get_item (position) == constant) {
            notify_property ("constant");
        }
    }

    void on_settled () {
        no_results.visible = selection.get_n_items () == 0;
        if (selection.selected_item == null) {
            restore_selection ();
        }
        if (wants_top) {
            scroll_to (0);
        }
        if (wants_first_match) {
            choose (0);
        }
        wants_top = wants_first_match = false;
    }

    void restore_selection () {
        for (uint i = 0; i < selection.get_n_items (); i++) {
            if (selection.get_item (i) == constant) {
                selection.selected = i;
                scroll_to (i);
                return;
            }
        }
    }

    void scroll_to (uint position) {
        if (position < selection.get_n_items ()) {
            list_view.activate_action ("list.scroll-to-item", "u", position);
        }
    }

    [GtkCallback]
    void on_search_changed () {
        wants_top = search_entry.text != "";
        list.search (search_entry.text);
    }

    [GtkCallback]
    void on_search_stopped () {
        search_entry.text = "";
        list_view.grab_focus ();
    }

    [GtkCallback]
    void on_search_activated () {
        wants_first_match = true;
        on_search_changed ();
    }

    [GtkCallback]
    void choose (uint position) {
        if (position < selection.get_n_items ()) {
            selection.selected = position;
            activated ();
        }
    }

    [GtkCallback]
    void on_setup_row (Object item) {
        var row = new ConstantRow ();

        // The list's own single-click mode would also select whatever the pointer passes over.
        var click = new Gtk.GestureClick ();
        click.released.connect (() => activated ());
        row.add_controller (click);
        ((Gtk.ListItem) item).child = row;
    }

    [GtkCallback]
    void on_bind_row (Object object) {
        var item = (Gtk.ListItem) object;
        ((ConstantRow) item.child).show_constant ((Mlattr.Constant) item.item);
    }
}
