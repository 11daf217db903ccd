// SPDX-License-Identifier: LGPL-2.1-or-later

/** Draws an overview, and lets the pointer or the arrow keys point at a cell. */
class Inspector.HeatMap : Gtk.Widget {
    /** The widget is never smaller than this, so that each cell gets a pixel. */
    public const int MAX_SIDE = 256;

    const int MAX_HEIGHT = 320;
    const int MAX_CELL_HEIGHT = 64;
    const int MAX_CELL_WIDTH = 96;
    const int MARKER_ROOM = 9;

    /** More markers than this would hide the picture, and so many cells show without them. */
    const int MAX_MARKERS = 200;

    Mlattr.Overview? overview;
    Cairo.ImageSurface? image;
    double limit;
    int n_rows;
    int n_columns;
    int pointed_cell = -1;

    /** The row-major index of the element that is pointed at, or -1. */
    public int64 pointed_index {
        get { return pointed_cell >= 0 ? overview.get_indices ()[pointed_cell] : -1; }
    }

    static construct {
        set_css_name ("heatmap");
        set_accessible_role (IMG);
    }

    construct {
        var motion = new Gtk.EventControllerMotion ();
        motion.motion.connect (point_at_position);
        motion.leave.connect (() => point_at_cell (has_focus ? pointed_cell : -1));
        add_controller (motion);

        var click = new Gtk.GestureClick ();
        click.pressed.connect ((n_presses, x, y) => {
            point_at_position (x, y);
            grab_focus ();
        });
        add_controller (click);

        var keys = new Gtk.EventControllerKey ();
        keys.key_pressed.connect (on_key_pressed);
        add_controller (keys);

        focusable = true;
        Adw.StyleManager.get_default ().notify["dark"].connect (repaint);
    }

    public void show_overview (Mlattr.Overview overview, double limit) {
        this.overview = overview;
        this.limit = limit;
        n_rows = (int) overview.get_n_rows ();
        n_columns = (int) overview.get_n_columns ();
        pointed_cell = -1;
        notify_property ("pointed-index");
        set_size_request (MAX_SIDE, int.min (n_rows * MAX_CELL_HEIGHT, MAX_HEIGHT));
        repaint ();
    }

    /** Points at the cell that shows the element, if one does. */
    public void point_at (int64 index) {
        unowned var indices = overview.get_indices ();
        for (var cell = 0; cell < indices.length; cell++) {
            if (indices[cell] == index) {
                point_at_cell (cell);
                grab_focus ();
            }
        }
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        if (overview == null) {
            return;
        }

        // Markers on the edge reach past it.
        var area = get_area ();
        var cr = snapshot.append_cairo (area.inset_r (-2 * MARKER_ROOM, -2 * MARKER_ROOM));

        cr.save ();
        cr.translate (area.origin.x, area.origin.y);
        cr.scale (area.size.width / n_columns, area.size.height / n_rows);
        cr.set_source_surface (image ?? (image = paint ()), 0, 0);
        cr.get_source ().set_filter (NEAREST);
        cr.get_source ().set_extend (PAD);
        cr.rectangle (0, 0, n_columns, n_rows);
        cr.fill ();
        cr.restore ();

        draw_markers (cr, false);
        draw_markers (cr, true);
        if (pointed_cell >= 0) {
            draw_pointer (cr);
        }
    }

    void repaint () {
        image = null;
        queue_draw ();
    }

    Cairo.ImageSurface paint () {
        var surface = new Cairo.ImageSurface (RGB24, n_columns, n_rows);
        var pixels = (uint32*) surface.get_data ();
        var scale = ColorScale (limit);
        unowned var values = overview.get_values ();

        for (var cell = 0; cell < values.length; cell++) {
            pixels[cell / n_columns * surface.get_stride () / 4 + cell % n_columns] =
                scale.get_color (values[cell]);
        }
        surface.mark_dirty ();
        return surface;
    }

    void draw_markers (Cairo.Context cr, bool for_nans) {
        var scale = ColorScale (limit);
        unowned var values = overview.get_values ();
        int[] cells = {};

        for (var cell = 0; cell < values.length; cell++) {
            if (!values[cell].is_finite () && values[cell].is_nan () == for_nans) {
                cells += cell;
            }
        }
        for (var i = 0; i < cells.length && cells.length <= MAX_MARKERS; i++) {
            var center = get_cell_area (cells[i]).get_center ();
            scale.draw_marker (cr, values[cells[i]], center.x, center.y);
        }
    }

    /** White within black, to show on any color. */
    void draw_pointer (Cairo.Context cr) {
        var cell = get_cell_area (pointed_cell);
        var room = overview.get_values ()[pointed_cell].is_finite () ? 4 : MARKER_ROOM;
        var frame = cell.inset_r (float.min (-2, cell.size.width / 2 - room),
                                  float.min (-2, cell.size.height / 2 - room));

        cr.rectangle (Math.round (frame.origin.x), Math.round (frame.origin.y),
                      Math.round (frame.size.width), Math.round (frame.size.height));
        cr.set_source_rgb (0, 0, 0);
        cr.set_line_width (4);
        cr.stroke_preserve ();
        cr.set_source_rgb (1, 1, 1);
        cr.set_line_width (2);
        cr.stroke ();
    }

    /** Cells stretch to use the room, but a square slice stays square. */
    Graphene.Rect get_area () {
        unowned var shape = overview.get_memref_type ().get_shape ();
        var is_square = shape.length == 2 && shape[0] == shape[1];
        var width = int.min (get_width (), is_square ? get_height () : n_columns * MAX_CELL_WIDTH);
        return { { (get_width () - width) / 2, 0 }, { width, get_height () } };
    }

    Graphene.Rect get_cell_area (int cell) {
        var area = get_area ();
        var width = area.size.width / n_columns;
        var height = area.size.height / n_rows;
        return { { area.origin.x + cell % n_columns * width, cell / n_columns * height },
                 { width, height } };
    }

    void point_at_cell (int cell) {
        if (cell != pointed_cell) {
            pointed_cell = cell;
            notify_property ("pointed-index");
            queue_draw ();
        }
    }

    void point_at_position (double x, double y) {
        var area = get_area ();
        var column = Math.floor ((x - area.origin.x) / area.size.width * n_columns);
        var row = Math.floor (y / area.size.height * n_rows);
        var is_inside = 0 <= column < n_columns && 0 <= row < n_rows;

        point_at_cell (is_inside ? (int) row * n_columns + (int) column : -1);
    }

    bool on_key_pressed (uint key, uint code, Gdk.ModifierType modifiers) {
        var down = (int) (key == Gdk.Key.Down) - (int) (key == Gdk.Key.Up);
        var right = (int) (key == Gdk.Key.Right) - (int) (key == Gdk.Key.Left);

        if ((down == 0 && right == 0) || Gdk.ModifierType.ALT_MASK in modifiers) {
            return Gdk.EVENT_PROPAGATE;
        }

        var row = (pointed_cell / n_columns + down).clamp (0, n_rows - 1);
        var column = (pointed_cell % n_columns + right).clamp (0, n_columns - 1);
        point_at_cell (pointed_cell >= 0 ? row * n_columns + column : 0);
        return Gdk.EVENT_STOP;
    }
}
