// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows the sidebar beside the chosen page, or one of them at a time in a narrow window. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/model-view.ui")]
class Inspector.ModelView : Adw.Bin {
    [GtkChild] unowned Adw.Leaflet leaflet;
    [GtkChild] unowned Sidebar sidebar;
    [GtkChild] unowned Gtk.Stack content;
    [GtkChild] unowned OverviewPage overview_page;
    [GtkChild] unowned ProgramPage program_page;
    [GtkChild] unowned ComparisonPage comparison_page;
    [GtkChild] unowned ConstantPage constant_page;

    ModelFile? model;
    ModelFile? other;

    /** Where the user was before each link that they followed. */
    Queue<Destination> history = new Queue<Destination> ();

    public Mlattr.Constant? constant { get { return sidebar.constant; } }
    public NumbersView numbers_view { get { return constant_page.numbers_view; } }
    public bool is_folded { get { return leaflet.folded; } }

    public bool can_go_back {
        get { return leaflet.folded ? leaflet.visible_child != sidebar : !history.is_empty (); }
    }

    /** Whether operations are selected on the page that is showing. */
    public bool has_selection {
        get { return sidebar.page == PROGRAM && program_page.has_selection; }
    }

    /** Emitted when one of the properties may have changed. */
    public signal void changed ();

    construct {
        sidebar.page_changed.connect (show_page);
        sidebar.activated.connect (on_sidebar_activated);
        overview_page.chosen.connect (follow_entry);
        program_page.followed.connect (follow);
        program_page.notify["has-selection"].connect (() => changed ());
        constant_page.context_view.chosen.connect (follow_entry);
        comparison_page.chosen.connect (follow_change);
        comparison_page.finished.connect (show_page);
        leaflet.notify["folded"].connect (on_folded);
        leaflet.notify["visible-child"].connect (() => changed ());
    }

    public void show_model (ModelFile new_model) {
        if (model == null) {
            leaflet.visible_child = content;
        }
        model = new_model;
        model.edited.connect (refresh);
        history.clear ();
        program_page.show_model (model);
        sidebar.show_model (model);
        refresh ();
    }

    /** Starts a comparison, or ends it if `new_other` is null. */
    public void compare_with (ModelFile? new_other) {
        other = new_other;
        history.clear ();
        sidebar.offer_comparison (other != null);
        if (other != null) {
            comparison_page.compare.begin (model, other);
            sidebar.choose_page (COMPARISON);
            show_content ();
        } else {
            comparison_page.clear ();
            show_page ();
        }
    }

    /** Goes back through the followed links, and in a narrow window finally to the sidebar. */
    public void go_back () {
        if (history.is_empty ()) {
            leaflet.visible_child = sidebar;
        } else {
            go_to (history.pop_tail ());
        }
    }

    public void start_search () {
        if (program_page.get_mapped ()) {
            program_page.start_search ();
        } else {
            leaflet.visible_child = sidebar;
            sidebar.start_search ();
        }
    }

    public Selection get_selection () {
        return program_page.get_selection ();
    }

    public void cancel () {
        overview_page.cancel ();
        program_page.cancel ();
        comparison_page.clear ();
        constant_page.cancel ();
    }

    void refresh () {
        overview_page.show_model.begin (model);
        if (other != null) {
            comparison_page.compare.begin (model, other);
        }
        show_page ();
    }

    void show_page () {
        if (constant != null) {
            constant_page.show_constant (model, constant,
                                         comparison_page.get_counterpart (constant));
            content.visible_child = constant_page;
        } else {
            Gtk.Widget[] pages = { overview_page, program_page, comparison_page };

            constant_page.cancel ();
            content.visible_child = pages[sidebar.page];
        }
        changed ();
    }

    /** The leaflet hands the focus to its visible child, even while it shows both. */
    void show_content () {
        var focused = root.get_focus ();

        leaflet.visible_child = content;
        if (!leaflet.folded) {
            root.set_focus (focused);
        }
    }

    void go_to (Destination destination) {
        if (destination.constant != null) {
            sidebar.choose_constant (destination.constant);
        } else {
            sidebar.choose_page (destination.page);
        }
        if (destination.line != null) {
            program_page.go_to (destination.line);
        }
        changed ();
    }

    void follow (Destination destination) {
        history.push_tail (new Destination (sidebar.page) {
            constant = constant,
            line = sidebar.page == PROGRAM ? program_page.line : null,
        });
        go_to (destination);
    }

    void follow_entry (Entry entry) {
        if (entry.destination != null) {
            follow (entry.destination);
        } else {
            leaflet.visible_child = sidebar;
            sidebar.show_group (entry.title, entry.members);
        }
    }

    void follow_change (Entry entry) {
        if (entry.destination.constant != null) {
            constant_page.side = DIFFERENCE;
        }
        follow_entry (entry);
    }

    void on_sidebar_activated () {
        history.clear ();
        show_content ();
        changed ();
    }

    /** The leaflet folds during layout, which is too late to change the header bar. */
    void on_folded () {
        add_tick_callback ((view) => {
            ((ModelView) view).changed ();
            return Source.REMOVE;
        });
    }
}
