// SPDX-License-Identifier: LGPL-2.1-or-later

/** A heat map of one slice of a constant, with what is needed to choose and to read it. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/slice-view.ui")]
class Inspector.SliceView : Gtk.Box {
    [GtkChild] unowned AxisChooser axis_chooser;
    [GtkChild] unowned HeatMap heat_map;
    [GtkChild] unowned Legend legend;
    [GtkChild] unowned Gtk.Label readout;
    [GtkChild] unowned Gtk.Label slice_type;

    LatestJob reducing = new LatestJob ();
    LatestJob reading = new LatestJob ();
    Mlattr.ElementsAttr? value;
    double limit;

    construct {
        axis_chooser.changed.connect (() => refresh.begin ());
        heat_map.notify["pointed-index"].connect (() => show_readout.begin ());
    }

    public async void show_value (Mlattr.ElementsAttr value, Mlattr.Statistics statistics)
            throws Error {
        // The scale is the whole constant's, so that slices can be compared.
        this.value = value;
        limit = Math.fmax (statistics.get_minimum ().abs (), statistics.get_maximum ().abs ());
        axis_chooser.set_shape (value.get_shaped_type ().get_shape ());
        try {
            yield reduce ();
        } catch (IOError.CANCELLED error) {
            // If the user only moved on to another slice, the constant is still to be shown.
            if (this.value != value) {
                throw error;
            }
        }
    }

    /** Goes to the slice with the first NaN or the largest magnitude, and points at that. */
    public async void find_peak () {
        var searched = value;
        int64 peak = 0;

        try {
            yield reducing.run ((cancellable) => peak = searched.find_peak (cancellable));
            axis_chooser.move_to (peak);
            yield reduce ();
            heat_map.point_at (peak);
        } catch (Error error) {
            show_error (error);
        }
    }

    public void cancel () {
        reducing.cancel ();
        reading.cancel ();
        value = null;
    }

    async void refresh () {
        try {
            if (value != null) {
                yield reduce ();
            }
        } catch (Error error) {
            show_error (error);
        }
    }

    async void reduce () throws Error {
        var reduced = value;
        var axes = axis_chooser.get_axes ();
        var through = axis_chooser.get_index ();
        Mlattr.Overview? overview = null;

        yield reducing.run ((cancellable) => {
            overview = reduced.get_overview (axes, through, HeatMap.MAX_SIDE, cancellable);
        });
        heat_map.show_overview (overview, limit);
        legend.show_scale (limit, describe_cells (overview));
        slice_type.label = overview.get_memref_type ().describe ();
    }

    string describe_cells (Mlattr.Overview overview) {
        string[] notes = {};
        uint64 height, width;

        overview.get_block_size (out height, out width);
        if (height * width > 1) {
            notes += @"Each cell shows the peak of $height × $width elements.";
        }
        if (value.get_shaped_type ().get_element_type () is Mlattr.ComplexType) {
            notes += "Complex numbers count by their magnitude.";
        }
        return string.joinv (" ", notes);
    }

    async void show_readout () {
        var read = value;
        var index = heat_map.pointed_index;
        string? text = null;

        if (read == null || index < 0) {
            reading.cancel ();
            readout.label = "Point at a cell to read it";
            readout.css_classes = { "dim-label" };
            return;
        }

        try {
            // Finding an element of a sparse constant means searching all its entries.
            yield reading.run (() => text = Format.element (read, index));
            readout.label = text;
            readout.css_classes = { "heading", "numeric" };
            heat_map.update_property (Gtk.AccessibleProperty.DESCRIPTION, readout.label, -1);
        } catch (Error error) {
            show_error (error);
        }
    }

    void show_error (Error error) {
        if (!(error is IOError.CANCELLED)) {
            readout.label = Mlattr.escape_text (error.message);
            readout.css_classes = { "error" };
        }
    }
}
