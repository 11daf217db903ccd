// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * The kinds of value that are not on the color scale. Each has a hue that the scale never reaches,
 * and also a shape, for people who cannot tell the hues apart.
 */
enum Inspector.Mark {
    NONE,
    NAN,
    INFINITY,
    CLIPPED;

    /** Returns 0xRRGGBB. */
    public uint32 get_color () {
        switch (this) {
        case NAN:
            return 0x33d17a;
        case INFINITY:
            return 0xf6d32d;
        default:
            return 0xc743e0;
        }
    }

    /** Draws a disc, a diamond, or a triangle that points the way the value left the scale. */
    public void draw (Cairo.Context cr, double x, double y, bool is_below = false) {
        var tip = is_below ? 6 : -6;

        cr.new_path ();
        if (this == NAN) {
            cr.arc (x, y, 5, 0, 2 * Math.PI);
        } else if (this == INFINITY) {
            cr.move_to (x, y - 6);
            cr.line_to (x + 6, y);
            cr.line_to (x, y + 6);
            cr.line_to (x - 6, y);
        } else {
            cr.move_to (x, y + tip * 0.8);
            cr.line_to (x + 5, y - tip * 0.7);
            cr.line_to (x - 5, y - tip * 0.7);
        }
        cr.close_path ();
        Gdk.cairo_set_source_rgba (cr, ColorScale.to_rgba (get_color ()));
        cr.fill_preserve ();
        cr.set_source_rgb (0, 0, 0);
        cr.set_line_width (1.5);
        cr.stroke ();
    }
}
