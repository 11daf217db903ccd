// SPDX-License-Identifier: LGPL-2.1-or-later

/** Draws the bins of a distribution over its color scale, and a bar for each clipped end. */
class Inspector.Histogram : Gtk.Widget {
    public const int N_BINS = 64;

    /** A lone element must not round down to nothing. */
    const int MIN_BAR_HEIGHT = 2;
    const int SCALE_HEIGHT = 8;

    Mlattr.Distribution? distribution;

    /** The count below the range, then those of the bins, and then the count above the range. */
    uint64[] counts;

    public bool is_logarithmic { get; set; }

    static construct {
        set_css_name ("histogram");
        set_accessible_role (IMG);
    }

    construct {
        has_tooltip = true;
        update_property (Gtk.AccessibleProperty.LABEL, _("Histogram"), -1);
        notify["is-logarithmic"].connect (() => queue_draw ());
        Adw.StyleManager.get_default ().notify["dark"].connect (() => queue_draw ());
    }

    public void show_distribution (Mlattr.Distribution? distribution) {
        this.distribution = distribution;
        if (distribution != null) {
            counts = { distribution.get_n_below () };
            foreach (var count in distribution.get_histogram ()) {
                counts += count;
            }
            counts += distribution.get_n_above ();
        }
        queue_draw ();
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        if (distribution == null) {
            return;
        }

        var scale = ColorScale (distribution);
        var bottom = get_height () - SCALE_HEIGHT - 1;
        var tallest = 0.0;

        foreach (var count in counts) {
            tallest = double.max (tallest, scale_count (count));
        }
        for (var bar = 0; bar < counts.length; bar++) {
            var left = get_width () * bar / counts.length;
            var width = get_width () * (bar + 1) / counts.length - left;
            var height = int.max ((int) (scale_count (counts[bar]) / tallest * bottom),
                                  MIN_BAR_HEIGHT);
            var color = ColorScale.to_rgba (Mark.CLIPPED.get_color ());
            var is_bin = 0 < bar <= N_BINS;

            if (is_bin) {
                var middle = scale.get_value ((bar - 0.5) / N_BINS);
                color = ColorScale.to_rgba (scale.get_color (middle));
            }
            if (is_bin || counts[bar] > 0) {
                snapshot.append_color (color, { { left, bottom + 1 }, { width, SCALE_HEIGHT } });
            }
            if (counts[bar] > 0) {
                snapshot.append_color (is_bin ? get_style_context ().get_color () : color,
                                       { { left, bottom - height }, { width - 1, height } });
            }
        }
    }

    public override bool query_tooltip (int x, int y, bool from_keyboard, Gtk.Tooltip tooltip) {
        if (distribution == null) {
            return false;
        }

        var bar = (x * counts.length / get_width ()).clamp (0, counts.length - 1);
        var count = Format.elements (counts[bar]);
        if (bar == 0) {
            // TRANSLATORS: “12 elements below -0.5”
            tooltip.set_text (_("%s below %s").printf (count, format_edge (0)));
        } else if (bar > N_BINS) {
            // TRANSLATORS: “12 elements above 0.5”
            tooltip.set_text (_("%s above %s").printf (count, format_edge (N_BINS)));
        } else {
            // TRANSLATORS: “12 elements from 0.25 to 0.5”
            tooltip.set_text (_("%s from %s to %s").printf (count, format_edge (bar - 1),
                                                            format_edge (bar)));
        }
        return true;
    }

    double scale_count (uint64 count) {
        return is_logarithmic ? Math.log1p (count) : count;
    }

    string format_edge (int bin) {
        var scale = ColorScale (distribution);

        return Format.number (scale.get_value ((double) bin / N_BINS), scale.high - scale.low);
    }
}
