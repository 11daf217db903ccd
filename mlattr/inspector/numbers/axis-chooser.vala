// SPDX-License-Identifier: LGPL-2.1-or-later

/** Picks the two axes that span a tile, and whether to show all tiles or which one. */
class Inspector.AxisChooser : Adw.Bin {
    Mlattr.ElementsAttr? value;
    int64[] shape = {};
    uint64 row_axis;
    uint64 column_axis;
    bool is_syncing;

    Gtk.DropDown rows;
    Gtk.DropDown columns;
    Gtk.DropDown extent;
    Gtk.SpinButton[] steppers;

    /** This is false for a vector, which has no axes to choose. */
    public bool has_choice { get; private set; }

    bool shows_slice { get { return extent.selected == 1; } }

    /** Emitted for the user's changes only. */
    public signal void changed ();

    /**
     * Keeps the chosen axes if the shape is the same, so that similar constants can be compared.
     */
    public void set_value (Mlattr.ElementsAttr? new_value) throws Error {
        value = new_value;
        if (value == null) {
            return;
        }

        unowned var new_shape = value.get_shaped_type ().get_shape ();
        if (new_shape.length == shape.length
            && Memory.cmp (new_shape, shape, shape.length * sizeof (int64)) == 0) {
            return;
        }

        shape = new_shape;
        has_choice = new Mlattr.Sheet (value).get_axes (out row_axis, out column_axis);
        if (has_choice) {
            build ();
            sync ();
        }
    }

    public Mlattr.Sheet make_sheet () throws Error requires (has_choice) {
        if (!shows_slice) {
            return new Mlattr.Sheet.tiled (value, row_axis, column_axis);
        }

        var coordinates = new int64[shape.length];
        for (var axis = 0; axis < shape.length; axis++) {
            coordinates[axis] = int64.min ((int64) steppers[axis].value, shape[axis] - 1);
        }
        return new Mlattr.Sheet.slice (value, row_axis, column_axis, index_of (coordinates, shape));
    }

    public void move_to (int64 index) {
        var coordinates = coordinates_of (index, shape);

        is_syncing = true;
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis].value = coordinates[axis];
        }
        is_syncing = false;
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
            names += _("Axis %d (%s)").printf (axis, Format.integer (shape[axis]));
        }
        rows = new Gtk.DropDown.from_strings (names);
        columns = new Gtk.DropDown.from_strings (names);
        rows.notify["selected"].connect (on_axis_chosen);
        columns.notify["selected"].connect (on_axis_chosen);
        add_control (box, _("Rows"), rows);
        add_control (box, _("Columns"), columns);

        extent = new Gtk.DropDown.from_strings ({ _("All Slices"), _("One Slice") });
        extent.notify["selected"].connect (on_extent_chosen);
        add_control (box, _("Show"), extent);

        steppers = new Gtk.SpinButton[shape.length];
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis] = new Gtk.SpinButton.with_range (0, shape[axis] - 1, 1);
            steppers[axis].value_changed.connect (on_stepped);
            add_control (box, _("Axis %d").printf (axis), steppers[axis]);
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
        rows.selected = (uint) row_axis;
        columns.selected = (uint) column_axis;
        for (var axis = 0; axis < shape.length; axis++) {
            steppers[axis].get_ancestor (typeof (Gtk.FlowBoxChild)).visible =
                shows_slice && axis != row_axis && axis != column_axis && shape[axis] > 1;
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
            row_axis = rows.selected;
            column_axis = columns.selected;
        }
        sync ();
        changed ();
    }

    void on_extent_chosen () {
        sync ();
        changed ();
    }

    void on_stepped () {
        if (!is_syncing) {
            changed ();
        }
    }
}
