// SPDX-License-Identifier: LGPL-2.1-or-later

/** Draws the bins of a constant's statistics. */
class Inspector.Histogram : Gtk.Widget {
    public const int N_BINS = 64;

    /** A lone outlier must not round down to nothing. */
    const int MIN_BAR_HEIGHT = 2;

    Mlattr.Statistics? statistics;

    static construct {
        set_css_name ("histogram");
        set_accessible_role (IMG);
    }

    construct {
        has_tooltip = true;
        update_property (Gtk.AccessibleProperty.LABEL, "Histogram", -1);
    }

    public void show_statistics (Mlattr.Statistics statistics) {
        this.statistics = statistics;
        queue_draw ();
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        if (statistics == null) {
            return;
        }

        unowned var counts = statistics.get_histogram ();
        var color = get_style_context ().get_color ();
        uint64 most = 0;

        foreach (var count in counts) {
            most = uint64.max (most, count);
        }
        for (var bin = 0; bin < N_BINS; bin++) {
            if (counts[bin] > 0) {
                var left = get_width () * bin / N_BINS;
                var width = get_width () * (bin + 1) / N_BINS - left - 1;
                var height = int.max ((int) ((double) counts[bin] / most * get_height ()),
                                      MIN_BAR_HEIGHT);
                var top = get_height () - height;
                snapshot.append_color (color, { { left, top }, { width, height } });
            }
        }
    }

    public override bool query_tooltip (int x, int y, bool from_keyboard, Gtk.Tooltip tooltip) {
        var bin = (x * N_BINS / get_width ()).clamp (0, N_BINS - 1);

        tooltip.set_text ("%s from %s to %s".printf (
            Format.count (statistics.get_histogram ()[bin], "element"),
            Format.number (get_edge (bin)), Format.number (get_edge (bin + 1))));
        return true;
    }

    double get_edge (int bin) {
        var share = (double) bin / N_BINS;
        return statistics.get_minimum () * (1 - share) + statistics.get_maximum () * share;
    }
}
