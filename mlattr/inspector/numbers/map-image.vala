// SPDX-License-Identifier: LGPL-2.1-or-later

/** Draws an overview of a part of a sheet. The x and y of its methods are its top left corner. */
class Inspector.MapImage {
    /**
     * More markers than this would hide the picture, and that many cells are visible without them.
     */
    const int MAX_MARKERS = 200;
    const int MAX_CLIPPED_MARKERS = 20;

    // A cell must be this many pixels wide to hold a marker or a number.
    const int MARKER_ROOM = 16;
    const int NUMBER_ROOM = 56;

    Mlattr.Overview overview;
    Mlattr.Distribution distribution;
    Cairo.ImageSurface? surface;
    int n_rows;
    int n_columns;

    /** The cells of each kind of Mark. */
    Array<int>[] marked = new Array<int>[Mark.CLIPPED + 1];

    public int64 top { get; private set; }
    public int64 left { get; private set; }
    public int64 block { get; private set; }

    public MapImage (Mlattr.Overview overview, int64 top, int64 left,
                     Mlattr.Distribution distribution) {
        uint64 side;

        overview.get_block_size (out side, out side);
        this.overview = overview;
        this.distribution = distribution;
        this.top = top;
        this.left = left;
        block = (int64) side;
        n_rows = (int) overview.get_n_rows ();
        n_columns = (int) overview.get_n_columns ();
    }

    public bool covers (int64 row, int64 column) {
        return row >= top && (row - top) / block < n_rows
            && column >= left && (column - left) / block < n_columns;
    }

    /** The element that the cell over a place shows. */
    public int64 get_index (int64 row, int64 column) requires (covers (row, column)) {
        return overview.get_indices ()[(row - top) / block * n_columns + (column - left) / block];
    }

    public void forget_colors () {
        surface = null;
    }

    public void draw_cells (Cairo.Context cr, double x, double y, double zoom) {
        if (surface == null) {
            paint ();
        }

        // Cairo cannot place what is very far away, as an old image is after a jump.
        double clip_left, clip_top, clip_right, clip_bottom;
        var side = zoom * block;
        cr.clip_extents (out clip_left, out clip_top, out clip_right, out clip_bottom);
        if (x > clip_right || y > clip_bottom || x + n_columns * side < clip_left
            || y + n_rows * side < clip_top || side > short.MAX) {
            return;
        }

        cr.translate (x, y);
        cr.scale (side, side);
        cr.set_source_surface (surface, 0, 0);
        cr.get_source ().set_filter (NEAREST);
        cr.paint ();
    }

    /** Draws the markers, and the numbers where they fit. */
    public void draw_details (Cairo.Context cr, Pango.Layout layout, double x, double y,
                              double zoom) {
        var side = zoom * block;
        var scale = ColorScale (distribution);
        unowned var values = overview.get_values ();

        if (block == 1 && side >= NUMBER_ROOM) {
            draw_numbers (cr, layout, x, y, side);
            return;
        }

        foreach (var mark in new Mark[] { CLIPPED, INFINITY, NAN }) {
            var limit = mark == CLIPPED ? MAX_CLIPPED_MARKERS : MAX_MARKERS;
            if (marked[mark].length > limit && side < MARKER_ROOM) {
                continue;
            }
            foreach (var cell in marked[mark].data) {
                mark.draw (cr, x + (cell % n_columns + 0.5) * side,
                           y + (cell / n_columns + 0.5) * side, values[cell] < scale.low);
            }
        }
    }

    void draw_numbers (Cairo.Context cr, Pango.Layout layout, double x, double y, double side) {
        var scale = ColorScale (distribution);
        unowned var values = overview.get_values ();
        unowned var indices = overview.get_indices ();
        double clip_left, clip_top, clip_right, clip_bottom;
        int width, height;

        cr.clip_extents (out clip_left, out clip_top, out clip_right, out clip_bottom);
        layout.set_attributes (Pango.AttrList.from_string ("0 -1 scale 0.75"));
        for (var cell = 0; cell < values.length; cell++) {
            var center_x = x + (cell % n_columns + 0.5) * side;
            var center_y = y + (cell / n_columns + 0.5) * side;

            if (indices[cell] < 0 || !(-side < center_x < clip_right + side)
                || !(-side < center_y < clip_bottom + side)) {
                continue;
            }
            layout.set_text (Format.number (values[cell], scale.high - scale.low, 3), -1);
            layout.get_pixel_size (out width, out height);
            if (width <= side) {
                var ink = ColorScale.is_light (scale.get_color (values[cell])) ? 0 : 1;

                cr.set_source_rgb (ink, ink, ink);
                cr.move_to (center_x - width / 2, center_y - height / 2);
                Pango.cairo_show_layout (cr, layout);
            }
        }
        cr.new_path ();
    }

    void paint () {
        var scale = ColorScale (distribution);
        unowned var values = overview.get_values ();
        unowned var indices = overview.get_indices ();

        surface = new Cairo.ImageSurface (ARGB32, n_columns, n_rows);
        for (var mark = 0; mark < marked.length; mark++) {
            marked[mark] = new Array<int> ();
        }

        var pixels = (uint32*) surface.get_data ();
        var stride = surface.get_stride () / 4;
        for (var cell = 0; cell < values.length; cell++) {
            if (indices[cell] < 0) {
                continue;
            }

            var mark = scale.get_mark (values[cell]);
            if (mark != NONE) {
                marked[mark].append_val (cell);
            }
            pixels[cell / n_columns * stride + cell % n_columns] =
                (uint32) 0xff << 24 | scale.get_color (values[cell]);
        }
        surface.mark_dirty ();
    }
}
