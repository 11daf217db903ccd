// SPDX-License-Identifier: LGPL-2.1-or-later

/** Says what the colors of a heat map mean, and how many elements have each. */
class Inspector.Legend : Gtk.Box {
    class Sample : Gtk.Widget {
        Mark mark;

        public Sample (Mark mark) {
            Object (accessible_role: Gtk.AccessibleRole.PRESENTATION);
            this.mark = mark;
            set_size_request (14, 14);
        }

        public override void snapshot (Gtk.Snapshot snapshot) {
            mark.draw (snapshot.append_cairo ({ { 0, 0 }, { get_width (), get_height () } }),
                       get_width () / 2.0, get_height () / 2.0);
        }
    }

    Histogram histogram = new Histogram ();
    Gtk.CenterBox ticks = new Gtk.CenterBox ();
    Gtk.Label lowest = new Gtk.Label (null);
    Gtk.Label middle = new Gtk.Label (null);
    Gtk.Label highest = new Gtk.Label (null);
    Gtk.Box keys = new Gtk.Box (HORIZONTAL, 6);

    public bool is_logarithmic { get; set; }

    construct {
        ticks.set_start_widget (lowest);
        ticks.set_center_widget (middle);
        ticks.set_end_widget (highest);

        orientation = VERTICAL;
        spacing = 3;
        add_css_class ("caption");
        append (histogram);
        append (ticks);
        append (keys);
        bind_property ("is-logarithmic", histogram, "is-logarithmic");
    }

    public void show_distribution (Mlattr.Distribution? distribution) {
        histogram.show_distribution (distribution);
        remove_children (keys);
        if (distribution == null) {
            return;
        }

        var scale = ColorScale (distribution);
        var span = scale.high - scale.low;
        histogram.visible = ticks.visible = span > 0;
        lowest.label = Format.number (scale.low, span);
        middle.label = Format.number (scale.get_value (0.5), span);
        highest.label = Format.number (scale.high, span);

        var n_clipped = distribution.get_n_below () + distribution.get_n_above ();
        if (n_clipped > 0) {
            add_key (CLIPPED, ngettext ("%s clipped", "%s clipped", (ulong) n_clipped)
                              .printf (Format.integer (n_clipped)));
        }
        if (distribution.get_statistics ().get_n_nans () > 0) {
            add_key (NAN, _("NaN"));
        }
        if (distribution.get_statistics ().get_n_infinities () > 0) {
            add_key (INFINITY, _("Infinity"));
        }
    }

    void add_key (Mark mark, string text) {
        keys.append (new Sample (mark));
        keys.append (new Gtk.Label (text) { margin_end = 12 });
    }
}
