// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Blue below zero and red above, fading into the background between. NaN and infinity have hues
 * that the scale never reaches, and also shapes, for those who cannot tell the hues apart.
 */
struct Inspector.ColorScale {
    const uint32 NAN_COLOR = 0x33d17a;
    const uint32 INFINITY_COLOR = 0xf6d32d;

    // From zero outwards.
    const uint32[] LIGHT_NEGATIVE = { 0xf6f5f4, 0x62a0ea, 0x123f80 };
    const uint32[] LIGHT_POSITIVE = { 0xf6f5f4, 0xf67f61, 0x8f1420 };
    const uint32[] DARK_NEGATIVE = { 0x2a2a2e, 0x2a74d0, 0xb0d3fa };
    const uint32[] DARK_POSITIVE = { 0x2a2a2e, 0xcf3f34, 0xffc4b0 };

    double limit;
    bool is_dark;

    /** A scale from -limit to limit, in the current style. */
    public ColorScale (double limit) {
        this.limit = limit > 0 ? limit : 1;
        is_dark = Adw.StyleManager.get_default ().dark;
    }

    /** Returns 0xRRGGBB. */
    public uint32 get_color (double value) {
        if (!value.is_finite ()) {
            return value.is_nan () ? NAN_COLOR : INFINITY_COLOR;
        }

        unowned uint32[] stops = is_dark ? DARK_POSITIVE : LIGHT_POSITIVE;
        if (value < 0) {
            stops = is_dark ? DARK_NEGATIVE : LIGHT_NEGATIVE;
        }
        var place = 2 * double.min (value.abs () / limit, 1);
        return place < 1 ? mix (stops[0], stops[1], place) : mix (stops[1], stops[2], place - 1);
    }

    /** Draws a disc for NaN or a diamond for infinity. */
    public void draw_marker (Cairo.Context cr, double value, double x, double y) {
        if (value.is_nan ()) {
            cr.new_sub_path ();
            cr.arc (x, y, 5, 0, 2 * Math.PI);
        } else {
            cr.move_to (x, y - 6);
            cr.line_to (x + 6, y);
            cr.line_to (x, y + 6);
            cr.line_to (x - 6, y);
            cr.close_path ();
        }
        set_source (cr, value);
        cr.fill_preserve ();
        cr.set_source_rgb (0, 0, 0);
        cr.set_line_width (1.5);
        cr.stroke ();
    }

    public void set_source (Cairo.Context cr, double value) {
        var color = get_color (value);
        cr.set_source_rgb ((color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0,
                           (color & 0xff) / 255.0);
    }

    static uint32 mix (uint32 from, uint32 to, double share) {
        uint32 color = 0;
        for (var shift = 0; shift < 24; shift += 8) {
            var channel = (from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share;
            color |= (uint32) (channel + 0.5) << shift;
        }
        return color;
    }
}
