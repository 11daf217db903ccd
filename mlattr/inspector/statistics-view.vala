// SPDX-License-Identifier: LGPL-2.1-or-later

/** The figures and the histogram of a whole constant. */
class Inspector.StatisticsView : Gtk.Box {
    Gtk.FlowBox figures = new Gtk.FlowBox () {
        selection_mode = NONE,
        homogeneous = true,
        min_children_per_line = 3,
        column_spacing = 12,
        row_spacing = 6,
    };
    Gtk.Box chart = new Gtk.Box (VERTICAL, 3);
    Histogram histogram = new Histogram ();
    Gtk.Label lowest = new Gtk.Label (null);
    Gtk.Label highest = new Gtk.Label (null);

    construct {
        var ticks = new Gtk.CenterBox () { css_classes = { "caption" } };
        ticks.set_start_widget (lowest);
        ticks.set_end_widget (highest);
        chart.append (histogram);
        chart.append (ticks);

        orientation = VERTICAL;
        spacing = 12;
        append (figures);
        append (chart);
    }

    public void show_statistics (Mlattr.Statistics statistics) {
        while (figures.get_first_child () != null) {
            figures.remove (figures.get_first_child ());
        }
        add_figure ("Minimum", Format.number (statistics.get_minimum ()));
        add_figure ("Maximum", Format.number (statistics.get_maximum ()));
        add_figure ("Mean", Format.number (statistics.get_mean ()));
        add_figure ("Deviation", Format.number (statistics.get_standard_deviation ()));
        add_figure ("Zeros", Format.integer (statistics.get_n_zeros ()));
        add_figure ("NaNs", Format.integer (statistics.get_n_nans ()),
                    statistics.get_n_nans () > 0);
        add_figure ("Infinities", Format.integer (statistics.get_n_infinities ()),
                    statistics.get_n_infinities () > 0);

        chart.visible = statistics.get_minimum () < statistics.get_maximum ();
        histogram.show_statistics (statistics);
        lowest.label = Format.number (statistics.get_minimum ());
        highest.label = Format.number (statistics.get_maximum ());
    }

    void add_figure (string title, string value, bool is_alarming = false) {
        var box = new Gtk.Box (VERTICAL, 0);
        var figure = new Gtk.FlowBoxChild () { child = box, focusable = false };

        box.append (new Gtk.Label (title) { xalign = 0, css_classes = { "caption" } });
        box.append (new Gtk.Label (value) { xalign = 0, css_classes = { "heading", "numeric" } });
        if (is_alarming) {
            box.add_css_class ("error");
        }
        figure.update_property (Gtk.AccessibleProperty.LABEL, @"$title: $value", -1);
        figures.append (figure);
    }
}
