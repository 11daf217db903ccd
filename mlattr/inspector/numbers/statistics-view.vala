// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows the statistics of a whole constant. */
class Inspector.StatisticsView : Adw.Bin {
    const int DIGITS = 6;

    Gtk.FlowBox figures;

    public void show_statistics (Mlattr.Statistics statistics, Mlattr.Type element_type) {
        var span = statistics.get_maximum () - statistics.get_minimum ();
        var has_finite = statistics.get_n_finite () > 0;

        child = figures = new Gtk.FlowBox () {
            selection_mode = NONE,
            min_children_per_line = 2,
            column_spacing = 12,
            row_spacing = 6,
        };
        if (has_finite) {
            add_figure (_("Minimum"), Format.extreme (statistics.get_minimum (), element_type));
            add_figure (_("Maximum"), Format.extreme (statistics.get_maximum (), element_type));
            add_figure (_("Mean"), Format.number (statistics.get_mean (), span, DIGITS));
            add_figure (_("Deviation"),
                        Format.number (statistics.get_standard_deviation (), 0, DIGITS));
        }
        add_figure (_("Zeros"), Format.integer (statistics.get_n_zeros ()));
        add_figure (_("NaNs"), Format.integer (statistics.get_n_nans ()),
                    statistics.get_n_nans () > 0);
        add_figure (_("Infinities"), Format.integer (statistics.get_n_infinities ()),
                    statistics.get_n_infinities () > 0);
    }

    void add_figure (string title, string value, bool is_alarming = false) {
        var box = new Gtk.Box (VERTICAL, 0);
        var caption = new Gtk.Label (title) { xalign = 0, css_classes = { "caption" } };
        var figure = new Gtk.Label (value) {
            xalign = 0,
            ellipsize = MIDDLE,
            selectable = true,
            css_classes = { "heading", "numeric" },
        };

        box.append (caption);
        box.append (figure);
        if (is_alarming) {
            box.add_css_class ("error");
        }
        figure.update_property (Gtk.AccessibleProperty.DESCRIPTION, title, -1);
        figures.append (new Gtk.FlowBoxChild () { child = box, focusable = false });
    }
}
