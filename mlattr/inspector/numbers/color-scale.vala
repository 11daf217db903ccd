// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Maps negative values to blue and positive ones to red. The color is faintest at the point of the
 * range that is nearest to zero.
 */
struct Inspector.ColorScale {
    // The stops go from faint to strong.
    const uint32[] LIGHT_NEGATIVE = { 0xf6f5f4, 0x62a0ea, 0x123f80 };
    const uint32[] LIGHT_POSITIVE = { 0xf6f5f4, 0xf67f61, 0x8f1420 };
    const uint32[] DARK_NEGATIVE = { 0x2a2a2e, 0x2a74d0, 0xb0d3fa };
    const uint32[] DARK_POSITIVE = { 0x2a2a2e, 0xcf3f34, 0xffc4b0 };

    double low;
    double high;
    bool is_dark;

    /** A scale over the distribution's range, in the current style. */
    public ColorScale (Mlattr.Distribution distribution) {
        low = distribution.get_low ();
        high = distribution.get_high ();
        is_dark = Adw.StyleManager.get_default ().dark;
    }

    public Mark get_mark (double value) {
        if (value >= low && value <= high) {
            return NONE;
        }
        if (value.is_finite ()) {
            return CLIPPED;
        }
        return value.is_nan () ? Mark.NAN : Mark.INFINITY;
    }

    /** The value at a share of the way from the low end to the high one. */
    public double get_value (double share) {
        return (low * (1 - share) + high * share).clamp (low, high);
    }

    /** Returns 0xRRGGBB. */
    public uint32 get_color (double value) {
        var mark = get_mark (value);
        if (mark != NONE) {
            return mark.get_color ();
        }

        unowned uint32[] stops = is_dark ? DARK_POSITIVE : LIGHT_POSITIVE;
        if (value < 0) {
            stops = is_dark ? DARK_NEGATIVE : LIGHT_NEGATIVE;
        }

        var faintest = 0.0.clamp (low, high);
        var strongest = value < 0 ? low : high;
        var place = value == faintest ? 0 : 2 * ((value - faintest) / (strongest - faintest));
        return place < 1 ? mix (stops[0], stops[1], place) : mix (stops[1], stops[2], place - 1);
    }

    public static Gdk.RGBA to_rgba (uint32 color) {
        return { (color >> 16) / 255.0f, (color >> 8 & 0xff) / 255.0f, (color & 0xff) / 255.0f, 1 };
    }

    public static bool is_light (uint32 color) {
        var rgba = to_rgba (color);
        return 0.3 * rgba.red + 0.59 * rgba.green + 0.11 * rgba.blue > 0.5;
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
