// SPDX-License-Identifier: LGPL-2.1-or-later

/** A row and a column of a sheet. */
struct Inspector.Place {
    int64 row;
    int64 column;
}

/** Scrolls over a sheet, and lets the pointer or the keyboard point at an element. */
abstract class Inspector.SheetView : Gtk.Widget, Gtk.Scrollable {
    Gtk.Adjustment across = new Gtk.Adjustment (0, 0, 0, 0, 0, 0);
    Gtk.Adjustment down = new Gtk.Adjustment (0, 0, 0, 0, 0, 0);
    int64 hovered_index = -1;
    bool wants_cursor_in_view;

    protected Mlattr.Sheet? sheet;
    protected Place cursor_place;

    // These are in pixels. The margins hold headers, or center a small sheet.
    protected double cell_width = 1;
    protected double cell_height = 1;
    protected double left_margin;
    protected double top_margin;
    protected double pointer_x;
    protected double pointer_y;

    public Gtk.ScrollablePolicy hscroll_policy { get; set; }
    public Gtk.ScrollablePolicy vscroll_policy { get; set; }

    public Gtk.Adjustment hadjustment {
        get { return across; }
        set construct { replace_adjustment (ref across, value); }
    }

    public Gtk.Adjustment vadjustment {
        get { return down; }
        set construct { replace_adjustment (ref down, value); }
    }

    /** The row-major index of the element that was clicked, found or moved to; or -1. */
    public int64 cursor_index { get; private set; default = -1; }

    /** The index of the element under the pointer, or else `cursor_index`. */
    public int64 pointed_index { get; private set; default = -1; }

    /** Emitted when other cells may have come into view. */
    public signal void moved ();

    public signal void failed (Error error);

    /** Sets the size of the cells and the margins. */
    protected abstract void lay_out (int width, int height);

    /** Reads what has come into view. */
    protected abstract async void fetch () throws Error;

    construct {
        var motion = new Gtk.EventControllerMotion ();
        motion.motion.connect (on_motion);
        motion.leave.connect (on_leave);
        add_controller (motion);

        var keys = new Gtk.EventControllerKey ();
        keys.key_pressed.connect (on_key_pressed);
        add_controller (keys);

        focusable = true;
        overflow = HIDDEN;
    }

    public bool get_border (out Gtk.Border border) {
        border = {};
        return false;
    }

    /** Goes to an element, if it is on the sheet. */
    public virtual void point_at (int64 index) {
        Place place = {};

        if (sheet.locate (index, out place.row, out place.column)) {
            hovered_index = -1;
            set_cursor_place (place, index);
            reveal_cursor ();
        }
    }

    public override void size_allocate (int width, int height, int baseline) {
        if (sheet == null) {
            return;
        }

        configure (width, height);
        if (wants_cursor_in_view) {
            wants_cursor_in_view = false;
            across.clamp_page (cursor_place.column * cell_width,
                               (cursor_place.column + 1) * cell_width);
            down.clamp_page (cursor_place.row * cell_height, (cursor_place.row + 1) * cell_height);
        }
        refresh.begin ();
    }

    /**
     * Returns whether the new sheet has the same size. If so, the scroll position is kept, so that
     * slices can be compared.
     */
    protected bool set_sheet (Mlattr.Sheet? new_sheet) {
        var is_alike = sheet != null && new_sheet != null
            && sheet.get_n_rows () == new_sheet.get_n_rows ()
            && sheet.get_n_columns () == new_sheet.get_n_columns ();

        sheet = new_sheet;
        cursor_place = { 0, 0 };
        cursor_index = pointed_index = hovered_index = -1;
        if (!is_alike) {
            across.value = down.value = 0;
        }
        queue_resize ();
        queue_draw ();
        return is_alike;
    }

    protected void configure (int width, int height) {
        lay_out (width, height);
        fit_adjustment (across, sheet.get_n_columns () * cell_width, width - left_margin);
        fit_adjustment (down, sheet.get_n_rows () * cell_height, height - top_margin);
    }

    protected double get_x (int64 column) {
        return left_margin + column * cell_width - Math.round (across.value);
    }

    protected double get_y (int64 row) {
        return top_margin + row * cell_height - Math.round (down.value);
    }

    /** The place at a position, which may be off the sheet. */
    protected Place get_place (double x, double y) {
        return { (int64) Math.floor ((y - get_y (0)) / cell_height),
                 (int64) Math.floor ((x - get_x (0)) / cell_width) };
    }

    protected Place clamp_place (Place place) {
        return { place.row.clamp (0, sheet.get_n_rows () - 1),
                 place.column.clamp (0, sheet.get_n_columns () - 1) };
    }

    /**
     * Gets the corners of the visible cells. A cell that begins exactly at the far edge is not
     * included.
     */
    public void get_visible_places (out Place first, out Place last) {
        first = clamp_place (get_place (left_margin, top_margin));
        last = clamp_place (get_place (get_width () - 0.001, get_height () - 0.001));
    }

    /** Scrolls to the cursor at the next allocation, since a hidden view has no size yet. */
    protected void reveal_cursor () {
        wants_cursor_in_view = true;
        queue_resize ();
    }

    /** Call this before the cells change their size. */
    protected void keep_cursor_in_view () {
        if (cursor_index >= 0 && contains (get_x (cursor_place.column), get_y (cursor_place.row))) {
            reveal_cursor ();
        }
    }

    /** The element that is shown at a place, or -1. */
    protected virtual int64 get_shown_index (Place place) {
        return sheet.get_index (place.row, place.column);
    }

    /** How many rows or columns an arrow key moves. */
    protected virtual int64 get_step () {
        return 1;
    }

    /** With `extends`, a selection keeps its other corner. */
    protected virtual void move_cursor (Place place, bool extends) {
        var clamped = clamp_place (place);

        set_cursor_place (clamped, get_shown_index (clamped));
    }

    protected virtual bool handle_key (uint key, Gdk.ModifierType modifiers) {
        var target = cursor_place;
        var page = int64.max ((int64) (down.page_size / cell_height), 1);

        switch (key) {
        case Gdk.Key.Up:
        case Gdk.Key.Down:
            target.row += key == Gdk.Key.Up ? -get_step () : get_step ();
            break;
        case Gdk.Key.Left:
        case Gdk.Key.Right:
            target.column += key == Gdk.Key.Left ? -get_step () : get_step ();
            break;
        case Gdk.Key.Page_Up:
        case Gdk.Key.Page_Down:
            target.row += key == Gdk.Key.Page_Up ? -page : page;
            break;
        case Gdk.Key.Home:
        case Gdk.Key.End:
            target.column = key == Gdk.Key.Home ? 0 : sheet.get_n_columns ();
            if (Gdk.ModifierType.CONTROL_MASK in modifiers) {
                target.row = key == Gdk.Key.Home ? 0 : sheet.get_n_rows ();
            }
            break;
        default:
            return Gdk.EVENT_PROPAGATE;
        }

        hovered_index = -1;
        move_cursor (target, Gdk.ModifierType.SHIFT_MASK in modifiers);
        reveal_cursor ();
        return Gdk.EVENT_STOP;
    }

    /** Draws a line between tiles, in the current color. */
    protected void stroke_tile_borders (Cairo.Context cr) {
        Place first, last;
        int64 height, width;

        get_visible_places (out first, out last);
        sheet.get_tile_size (out height, out width);
        for (var row = (first.row / height + 1) * height; row <= last.row; row += height) {
            cr.move_to (get_x (first.column), Math.round (get_y (row)) - 0.5);
            cr.line_to (get_x (last.column + 1), Math.round (get_y (row)) - 0.5);
        }
        for (var column = (first.column / width + 1) * width; column <= last.column;
             column += width) {
            cr.move_to (Math.round (get_x (column)) - 0.5, get_y (first.row));
            cr.line_to (Math.round (get_x (column)) - 0.5, get_y (last.row + 1));
        }
        cr.set_line_width (1);
        cr.stroke ();
    }

    protected Gdk.RGBA get_named_color (string name) {
        Gdk.RGBA color;

        get_style_context ().lookup_color (name, out color);
        return color;
    }

    void replace_adjustment (ref Gtk.Adjustment current, Gtk.Adjustment? given) {
        current.value_changed.disconnect (on_scrolled);
        current = given ?? new Gtk.Adjustment (0, 0, 0, 0, 0, 0);
        current.value_changed.connect (on_scrolled);
    }

    static void fit_adjustment (Gtk.Adjustment adjustment, double size, double room) {
        var page = double.max (room, 1);

        adjustment.configure (adjustment.value, 0, double.max (Math.floor (size), page),
                              page / 10, page * 0.9, page);
    }

    void set_cursor_place (Place place, int64 index) {
        cursor_place = place;
        cursor_index = index;
        update_pointed ();
    }

    void update_pointed () {
        pointed_index = hovered_index >= 0 ? hovered_index : cursor_index;
        queue_draw ();
    }

    async void refresh () {
        moved ();
        try {
            yield fetch ();
            queue_draw ();
        } catch (Error error) {
            failed (error);
        }
    }

    void on_scrolled () {
        if (sheet != null && get_mapped ()) {
            refresh.begin ();
        }
        queue_draw ();
    }

    void on_motion (double x, double y) {
        // GTK repeats the last motion after each layout, which must not undo a key press.
        if (x == pointer_x && y == pointer_y) {
            return;
        }
        pointer_x = x;
        pointer_y = y;

        var is_inside = sheet != null && x >= left_margin && y >= top_margin;
        var index = is_inside ? get_shown_index (get_place (x, y)) : -1;

        if (index != hovered_index) {
            hovered_index = index;
            update_pointed ();
        }
    }

    void on_leave () {
        hovered_index = -1;
        update_pointed ();
    }

    bool on_key_pressed (uint key, uint code, Gdk.ModifierType modifiers) {
        if (sheet == null || Gdk.ModifierType.ALT_MASK in modifiers) {
            return Gdk.EVENT_PROPAGATE;
        }
        return handle_key (key, modifiers);
    }
}
