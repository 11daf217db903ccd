// SPDX-License-Identifier: LGPL-2.1-or-later

/** The sidebar beside the page that it chooses, or one of them at a time in a narrow window. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/model-view.ui")]
class Inspector.ModelView : Adw.Bin {
    [GtkChild] unowned Adw.Leaflet leaflet;
    [GtkChild] unowned Sidebar sidebar;
    [GtkChild] unowned Gtk.Stack content;
    [GtkChild] unowned OverviewPage overview_page;
    [GtkChild] unowned ComparisonPage comparison_page;
    [GtkChild] unowned ConstantPage constant_page;

    ModelFile? model;
    ModelFile? other;

    public Mlattr.Constant? constant { get { return sidebar.constant; } }
    public NumbersView numbers_view { get { return constant_page.numbers_view; } }
    public bool is_folded { get { return leaflet.folded; } }
    public bool can_go_back { get { return leaflet.folded && leaflet.visible_child != sidebar; } }

    /** One of the properties may have changed. */
    public signal void changed ();

    construct {
        sidebar.page_changed.connect (show_page);
        sidebar.activated.connect (show_content);
        overview_page.chosen.connect (follow);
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
        sidebar.show_model (model);
        refresh ();
    }

    /** Null ends the comparison. */
    public void compare_with (ModelFile? new_other) {
        other = new_other;
        sidebar.offer_comparison (other != null);
        if (other != null) {
            comparison_page.compare.begin (model.document, other);
            sidebar.choose_page (COMPARISON);
            show_content ();
        } else {
            comparison_page.clear ();
            show_page ();
        }
    }

    public void show_sidebar () {
        leaflet.visible_child = sidebar;
    }

    public void start_search (string? text = null) {
        show_sidebar ();
        sidebar.start_search (text);
    }

    public void cancel () {
        overview_page.cancel ();
        comparison_page.clear ();
        constant_page.cancel ();
    }

    void refresh () {
        overview_page.show_model.begin (model);
        if (other != null) {
            comparison_page.compare.begin (model.document, other);
        }
        show_page ();
    }

    void show_page () {
        if (constant != null) {
            constant_page.show_constant (model, constant,
                                         comparison_page.get_counterpart (constant));
            content.visible_child = constant_page;
        } else {
            constant_page.cancel ();
            content.visible_child = sidebar.page == OVERVIEW ? (Gtk.Widget) overview_page
                                                             : comparison_page;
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

    void follow (Entry entry) {
        if (entry.constant != null) {
            sidebar.choose_constant (entry.constant);
        } else {
            start_search (entry.search_text);
        }
    }

    void follow_change (Entry entry) {
        constant_page.side = DIFFERENCE;
        follow (entry);
    }

    /** The leaflet folds during layout, which is too late to change the header bar. */
    void on_folded () {
        add_tick_callback ((view) => {
            ((ModelView) view).changed ();
            return Source.REMOVE;
        });
    }
}
