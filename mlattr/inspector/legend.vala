// SPDX-License-Identifier: LGPL-2.1-or-later

/** Says what the colors of a heat map mean. */
class Inspector.Legend : Gtk.Box {
    /** The whole scale, or the marker of a value that is not finite. */
    class Sample : Gtk.Widget {
        double value;

        public Sample (double value) {
            Object (accessible_role: Gtk.AccessibleRole.PRESENTATION);
            this.value = value;
        }

        construct {
            set_size_request (14, 14);
            Adw.StyleManager.get_default ().notify["dark"].connect (() => queue_draw ());
        }

        public override void snapshot (Gtk.Snapshot snapshot) {
            var width = get_width ();
            var cr = snapshot.append_cairo ({ { 0, 0 }, { width, get_height () } });
            var scale = ColorScale (1);

            if (!value.is_finite ()) {
                scale.draw_marker (cr, value, width / 2.0, get_height () / 2.0);
                return;
            }
            for (var x = 0; x < width; x++) {
                scale.set_source (cr, 2 * (x + 0.5) / width - 1);
                cr.rectangle (x, 3, 1, get_height () - 6);
                cr.fill ();
            }
        }
    }

    Gtk.Label lowest = new Gtk.Label (null);
    Gtk.Label highest = new Gtk.Label (null);
    Gtk.Label note = new Gtk.Label (null) { xalign = 0, wrap = true };

    construct {
        var ticks = new Gtk.CenterBox ();
        ticks.set_start_widget (lowest);
        ticks.set_center_widget (new Gtk.Label ("0"));
        ticks.set_end_widget (highest);

        var grid = new Gtk.Grid () { column_spacing = 18 };
        grid.attach (new Sample (0) { hexpand = true }, 0, 0);
        grid.attach (ticks, 0, 1);
        grid.attach (new Sample (double.NAN), 1, 0);
        grid.attach (new Gtk.Label ("NaN"), 1, 1);
        grid.attach (new Sample (double.INFINITY), 2, 0);
        grid.attach (new Gtk.Label ("Infinity"), 2, 1);

        orientation = VERTICAL;
        spacing = 3;
        add_css_class ("caption");
        append (grid);
        append (note);
        note.add_css_class ("dim-label");
    }

    public void show_scale (double limit, string note_text) {
        lowest.label = limit > 0 ? Format.number (-limit) : "";
        highest.label = limit > 0 ? Format.number (limit) : "";
        note.label = note_text;
        note.visible = note_text != "";
    }
}
