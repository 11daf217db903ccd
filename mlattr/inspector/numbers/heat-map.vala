// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows a sheet as a picture, at any zoom from the whole of it down to single values. */
class Inspector.HeatMap : SheetView {
    const double MAX_ZOOM = 80;
    const double ZOOM_STEP = 2;
    const double WHEEL_ZOOM_STEP = 1.25;

    /**
     * If the whole sheet would be thinner than this many pixels, it opens zoomed in on its start.
     */
    const double MIN_THICKNESS = 48;

    /**
     * This is a little below the size limit of an overview, to leave room for partial cells at the
     * edges.
     */
    const int MAX_CELLS = 4000;

    LatestJob job = new LatestJob ();
    Mlattr.Distribution? distribution;
    MapImage? image;
    bool is_image_stale;

    /**
     * The pixels per element, or 0 until the user zooms. It is clamped so that the sheet never gets
     * smaller than the view.
     */
    double chosen_zoom;

    double scroll_x_at_grab;
    double scroll_y_at_grab;
    double zoom_at_pinch;

    /** How many rows and columns of elements each cell of the picture covers. */
    public int64 block { get; private set; default = 1; }

    static construct {
        set_css_name ("heatmap");
        set_accessible_role (IMG);
    }

    construct {
        var drag = new Gtk.GestureDrag ();
        drag.drag_begin.connect (on_grabbed);
        drag.drag_update.connect (on_dragged);
        add_controller (drag);

        var wheel = new Gtk.EventControllerScroll (VERTICAL);
        wheel.scroll.connect (on_wheel);
        add_controller (wheel);

        var pinch = new Gtk.GestureZoom ();
        pinch.begin.connect (on_pinch_begun);
        pinch.scale_changed.connect (on_pinched);
        add_controller (pinch);

        Adw.StyleManager.get_default ().notify["dark"].connect (on_style_changed);
    }

    public void show_sheet (Mlattr.Sheet? sheet, Mlattr.Distribution? distribution) {
        job.cancel ();
        this.distribution = distribution;
        is_image_stale = true;

        // A picture of the same size stays until the new one is ready, to avoid flicker.
        if (!set_sheet (sheet)) {
            image = null;
            chosen_zoom = 0;
        }
    }

    public void zoom_in () {
        zoom_at_cursor (cell_width * ZOOM_STEP);
    }

    public void zoom_out () {
        zoom_at_cursor (cell_width / ZOOM_STEP);
    }

    public void zoom_to_fit () {
        chosen_zoom = double.MIN;
        queue_resize ();
        queue_draw ();
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        if (image == null) {
            return;
        }

        var cr = snapshot.append_cairo ({ { 0, 0 }, { get_width (), get_height () } });
        int64 tile_height, tile_width;

        cr.save ();
        cr.rectangle (0, 0, double.min (get_x (sheet.get_n_columns ()), get_width ()),
                      double.min (get_y (sheet.get_n_rows ()), get_height ()));
        cr.clip ();
        image.draw_cells (cr, get_x (image.left), get_y (image.top), cell_width);
        cr.restore ();

        sheet.get_tile_size (out tile_height, out tile_width);
        if (int64.min (tile_height, tile_width) * cell_width >= 8) {
            Gdk.cairo_set_source_rgba (cr, get_named_color ("view_bg_color"));
            stroke_tile_borders (cr);
        }
        image.draw_details (cr, create_pango_layout (null), get_x (image.left), get_y (image.top),
                            cell_width);
        draw_pointer (cr);
    }

    protected override void lay_out (int width, int height) {
        double n_rows = sheet.get_n_rows (), n_columns = sheet.get_n_columns ();
        var whole = double.min (double.min (width / n_columns, height / n_rows), MAX_ZOOM);
        var zoom = chosen_zoom.clamp (whole, MAX_ZOOM);

        if (chosen_zoom == 0 && whole * double.min (n_rows, n_columns) < MIN_THICKNESS) {
            zoom = double.min (double.max (width / n_columns, height / n_rows), MAX_ZOOM);
        }

        cell_width = cell_height = zoom > 0 ? zoom : 1;
        left_margin = Math.floor (double.max (width - n_columns * zoom, 0) / 2);
        top_margin = Math.floor (double.max (height - n_rows * zoom, 0) / 2);
    }

    protected override async void fetch () throws Error {
        Place first, last;
        var least_pixels = double.max (1, double.max (get_width (), get_height ()) / MAX_CELLS);
        var side = (int64) Math.ceil (least_pixels / cell_width);

        // Blocks start at multiples of their size, so that scrolling does not change the cells.
        get_visible_places (out first, out last);
        var top = first.row / side * side;
        var left = first.column / side * side;
        var height = (last.row / side + 1) * side - top;
        var width = (last.column / side + 1) * side - left;
        if (!is_image_stale && image.block == side && image.covers (first.row, first.column)
            && image.covers (last.row, last.column)) {
            job.cancel ();
            return;
        }

        var source = sheet;
        var range = distribution;
        Mlattr.Overview? overview = null;
        yield job.run ((cancellable) => {
            overview = source.get_overview (top, left, height, width, side, range, cancellable);
        });
        image = new MapImage (overview, top, left, range);
        is_image_stale = false;
        block = side;
    }

    protected override int64 get_shown_index (Place place) {
        var index = base.get_shown_index (place);

        if (index >= 0 && !is_image_stale && image.covers (place.row, place.column)) {
            return image.get_index (place.row, place.column);
        }
        return index;
    }

    protected override int64 get_step () {
        return block;
    }

    /**
     * The frame is white within black, to show on any color, and is wide enough to go around a
     * marker.
     */
    void draw_pointer (Cairo.Context cr) {
        int64 row = 0, column = 0;

        if (pointed_index < 0 || !sheet.locate (pointed_index, out row, out column)) {
            return;
        }

        var side = Math.round (double.max (cell_width, 18));
        cr.rectangle (Math.round (get_x (column) + (cell_width - side) / 2),
                      Math.round (get_y (row) + (cell_height - side) / 2), side, side);
        cr.set_source_rgb (0, 0, 0);
        cr.set_line_width (4);
        cr.stroke_preserve ();
        cr.set_source_rgb (1, 1, 1);
        cr.set_line_width (2);
        cr.stroke ();
    }

    void zoom_at_cursor (double zoom) {
        var x = get_x (cursor_place.column) + cell_width / 2;
        var y = get_y (cursor_place.row) + cell_height / 2;

        if (cursor_index >= 0 && contains (x, y)) {
            zoom_at (zoom, x, y);
            reveal_cursor ();
        } else {
            zoom_at (zoom, get_width () / 2.0, get_height () / 2.0);
        }
    }

    /** Zooms so that the point under (x, y) stays in place. */
    void zoom_at (double zoom, double x, double y) {
        if (sheet == null) {
            return;
        }

        var column = (x - get_x (0)) / cell_width;
        var row = (y - get_y (0)) / cell_height;
        chosen_zoom = zoom;
        configure (get_width (), get_height ());
        hadjustment.value = column * cell_width + left_margin - x;
        vadjustment.value = row * cell_height + top_margin - y;
        queue_resize ();
        queue_draw ();
    }

    void on_style_changed () {
        image?.forget_colors ();
        queue_draw ();
    }

    bool on_wheel (Gtk.EventControllerScroll wheel, double dx, double dy) {
        if (!(Gdk.ModifierType.CONTROL_MASK in wheel.get_current_event_state ())) {
            return Gdk.EVENT_PROPAGATE;
        }

        // A touchpad counts pixels, of which a wheel's click is worth about twenty.
        var clicks = wheel.get_unit () == WHEEL ? dy : dy / 20;
        zoom_at (cell_width * Math.pow (WHEEL_ZOOM_STEP, -clicks), pointer_x, pointer_y);
        return Gdk.EVENT_STOP;
    }

    void on_grabbed (double x, double y) {
        scroll_x_at_grab = hadjustment.value;
        scroll_y_at_grab = vadjustment.value;
        if (sheet != null) {
            move_cursor (get_place (x, y), false);
        }
        grab_focus ();
    }

    void on_dragged (double dx, double dy) {
        hadjustment.value = scroll_x_at_grab - dx;
        vadjustment.value = scroll_y_at_grab - dy;
    }

    void on_pinch_begun () {
        zoom_at_pinch = cell_width;
    }

    void on_pinched (Gtk.GestureZoom pinch, double scale) {
        double x, y;

        if (pinch.get_bounding_box_center (out x, out y)) {
            zoom_at (zoom_at_pinch * scale, x, y);
        }
    }
}
