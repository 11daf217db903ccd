// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Page {
    OVERVIEW,
    PROGRAM,
    COMPARISON,
    CONSTANT
}

/** Chooses the page: the overview, the program, the comparison, or a constant from a list. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/sidebar.ui")]
class Inspector.Sidebar : Gtk.Box {
    [GtkChild] unowned Gtk.SearchEntry search_entry;
    [GtkChild] unowned Gtk.ListBox page_rows;
    [GtkChild] unowned Gtk.ListBoxRow program_row;
    [GtkChild] unowned Gtk.ListBoxRow comparison_row;
    [GtkChild] unowned Gtk.ListView list_view;
    [GtkChild] unowned Adw.StatusPage no_results;
    [GtkChild] unowned Gtk.CheckButton structure_button;

    ConstantList list = new ConstantList ();
    Gtk.SingleSelection selection;

    // These say what to do once the list has finished filtering and sorting.
    bool wants_top;
    bool wants_first_match;

    public Page page { get; private set; }

    /** The constant that the page shows, or null. It stays chosen while a search hides it. */
    public Mlattr.Constant? constant { get; private set; }

    public signal void page_changed ();

    /**
     * Emitted when the user clicks or activates a row, but not when the selection only moves over
     * it.
     */
    public signal void activated ();

    construct {
        var actions = new SimpleActionGroup ();
        actions.add_action (new PropertyAction ("order", list, "order"));
        insert_action_group ("sidebar", actions);

        selection = new Gtk.SingleSelection (list.items) {
            autoselect = false,
            can_unselect = true,
        };
        selection.notify["selected-item"].connect (() => {
            if (selection.selected_item != null) {
                turn_to (CONSTANT, (Mlattr.Constant) selection.selected_item);
            }
        });
        list_view.model = selection;
        list.notify["order"].connect (() => wants_top = true);
        list.settled.connect (on_settled);
        list.bind_property ("shows-structure", structure_button, "active", BIDIRECTIONAL);
        search_entry.set_key_capture_widget (list_view);
    }

    /** After a reload, the same constant is shown again if the document still has its name. */
    public void show_model (ModelFile model) {
        var n_others = model.document.get_n_constants () - model.n_weights;

        program_row.visible = model.program.n_lines > 0;
        list.set_document (model.document, model.n_weights > 0);
        structure_button.visible = model.n_weights > 0 && n_others > 0;
        structure_button.label = _("Show S_tructure (%s)").printf (Format.integer (n_others));
        try {
            choose_constant (model.document.lookup (constant?.name ?? ""));
        } catch (Error not_there) {
            var is_gone = page == CONSTANT || (page == PROGRAM && !program_row.visible);

            choose_page (is_gone ? Page.OVERVIEW : page);
        }
    }

    public void offer_comparison (bool is_offered) {
        comparison_row.visible = is_offered;
        if (!is_offered && page == COMPARISON) {
            choose_page (OVERVIEW);
        }
    }

    public void choose_page (Page new_page) requires (new_page != CONSTANT) {
        page_rows.select_row (page_rows.get_row_at_index (new_page));
    }

    public void choose_constant (Mlattr.Constant chosen) {
        if (!list.admits (chosen)) {
            search_entry.text = "";
            list.search ("");
        }
        if (!list.admits (chosen)) {
            list.shows_structure = true;
        }
        selection.selected = Gtk.INVALID_LIST_POSITION;
        turn_to (CONSTANT, chosen);
        restore_selection ();
    }

    public void start_search () {
        search_entry.grab_focus ();
    }

    public void show_group (string title, GenericSet<Mlattr.Constant> members) {
        search_entry.text = title;
        list.show_group (title, members);
        start_search ();
    }

    void turn_to (Page new_page, Mlattr.Constant? new_constant) {
        if (page == new_page && constant == new_constant) {
            return;
        }

        page = new_page;
        constant = new_constant;
        if (page == CONSTANT) {
            page_rows.unselect_all ();
        } else {
            selection.selected = Gtk.INVALID_LIST_POSITION;
        }
        page_changed ();
    }

    void on_settled () {
        no_results.visible = selection.get_n_items () == 0;
        no_results.title = search_entry.text != "" ? _("No Results Found") : _("No Constants");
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
        for (uint i = 0; constant != null && i < selection.get_n_items (); i++) {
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
    void on_page_selected (Gtk.ListBoxRow? row) {
        if (row != null) {
            turn_to ((Page) row.get_index (), null);
        }
    }

    [GtkCallback]
    void on_page_activated () {
        activated ();
    }

    [GtkCallback]
    void on_search_changed () {
        wants_top = search_entry.text != "";
        structure_button.sensitive = search_entry.text == "";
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

    [GtkCallback]
    void on_unbind_row (Object item) {
        ((ConstantRow) ((Gtk.ListItem) item).child).show_constant (null);
    }
}
