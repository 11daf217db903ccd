// SPDX-License-Identifier: LGPL-2.1-or-later

/** Picks the two axes that a heat map shows, and a place along each of the others. */
class Inspector.AxisChooser : Adw.Bin {
    int64[] shape = {};
    int row_axis;
    int column_axis;
    bool is_syncing;

    Gtk.DropDown rows;
    Gtk.DropDown columns;
    Gtk.SpinButton[] steppers;

    /** Emitted for the user's changes only. */
    public signal void changed ();

    /** Keeps the choice if the shape is the same, so that like constants can be compared. */
    public void set_shape (int64[] new_shape) {
        if (new_shape.length == shape.length
            && Memory.cmp (new_shape, shape, shape.length * sizeof (int64)) == 0) {
            return;
        }

        shape = new_shape;
        column_axis = find_last_long_axis (-1);
        row_axis = find_last_long_axis (column_axis);
        if (row_axis > column_axis) {
            swap_axes ();
        }
        visible = shape.length > 2;
        build ();
        sync ();
    }

    public int64[] get_axes () {
        return shape.length > 1 ? new int64[] { row_axis, column_axis } : new int64[] { 0 };
    }

    /** The row-major index of an element in the chosen slice. */
    public int64 get_index () {
        var coordinates = new int64[shape.length];
        for (var axis = 0; axis < shape.length; axis++) {
            coordinates[axis] = int64.min ((int64) steppers[axis].value, shape[axis] - 1);
        }
        return index_of (coordinates, shape);
    }

    public void move_to (int64 index) {
        var coordinates = coordinates_of (index, shape);

        is_syncing = true;
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis].value = coordinates[axis];
        }
        is_syncing = false;
    }

    /** An axis of size 1 makes a poor picture, so it is the last resort. */
    int find_last_long_axis (int taken) {
        for (var axis = shape.length - 1; axis >= 0; axis--) {
            if (axis != taken && shape[axis] > 1) {
                return axis;
            }
        }
        return taken > 0 ? taken - 1 : int.min (1, shape.length - 1);
    }

    void swap_axes () {
        var old_row_axis = row_axis;
        row_axis = column_axis;
        column_axis = old_row_axis;
    }

    void build () {
        var box = new Gtk.FlowBox () {
            selection_mode = NONE,
            column_spacing = 12,
            row_spacing = 6,
        };
        string[] names = {};

        for (var axis = 0; axis < shape.length; axis++) {
            names += @"Axis $axis ($(shape[axis]))";
        }
        rows = new Gtk.DropDown.from_strings (names);
        columns = new Gtk.DropDown.from_strings (names);
        rows.notify["selected"].connect (on_axis_chosen);
        columns.notify["selected"].connect (on_axis_chosen);
        add_control (box, "Rows", rows);
        add_control (box, "Columns", columns);

        steppers = new Gtk.SpinButton[shape.length];
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis] = new Gtk.SpinButton.with_range (0, shape[axis] - 1, 1);
            steppers[axis].value_changed.connect (on_stepped);
            add_control (box, @"Axis $axis", steppers[axis]);
        }
        child = box;
    }

    static void add_control (Gtk.FlowBox box, string title, Gtk.Widget control) {
        var column = new Gtk.Box (VERTICAL, 3);

        column.append (new Gtk.Label (title) { xalign = 0, css_classes = { "caption" } });
        column.append (control);
        control.update_property (Gtk.AccessibleProperty.LABEL, title, -1);
        box.append (new Gtk.FlowBoxChild () { child = column, focusable = false });
    }

    void sync () {
        is_syncing = true;
        rows.selected = row_axis;
        columns.selected = column_axis;
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis].get_ancestor (typeof (Gtk.FlowBoxChild)).visible =
                axis != row_axis && axis != column_axis && shape[axis] > 1;
        }
        is_syncing = false;
    }

    void on_axis_chosen () {
        if (is_syncing) {
            return;
        }

        if (rows.selected == columns.selected) {
            swap_axes ();
        } else {
            row_axis = (int) rows.selected;
            column_axis = (int) columns.selected;
        }
        sync ();
        changed ();
    }

    void on_stepped () {
        if (!is_syncing) {
            changed ();
        }
    }
}
