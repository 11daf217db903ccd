// SPDX-License-Identifier: LGPL-2.1-or-later

/** The numbers of a constant as a map or a table, with what is needed to find and to read them. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/numbers-view.ui")]
class Inspector.NumbersView : Adw.Bin {
    const ActionEntry[] ACTIONS = {
        { "find-next", on_find_next },
        { "find-peak", on_find_peak },
        { "zoom-in", on_zoom_in },
        { "zoom-out", on_zoom_out },
        { "zoom-to-fit", on_zoom_to_fit },
        { "copy", on_copy },
    };

    [GtkChild] unowned AxisChooser axis_chooser;
    [GtkChild] unowned Gtk.Label readout;
    [GtkChild] unowned Gtk.Widget zoom_buttons;
    [GtkChild] unowned Gtk.Widget copy_button;
    [GtkChild] unowned Gtk.Stack sheet_views;
    [GtkChild] unowned HeatMap heat_map;
    [GtkChild] unowned NumberTable table;
    [GtkChild] unowned Gtk.Label range_label;
    [GtkChild] unowned Gtk.Label note;
    [GtkChild] unowned Legend legend;
    [GtkChild] unowned StatisticsView statistics_view;

    LatestJob rescaling = new LatestJob ();
    LatestJob finding = new LatestJob ();
    LatestJob reading = new LatestJob ();
    Numbers? numbers;
    Mlattr.Sheet? sheet;

    /** The window holds these, so that their shortcuts work wherever the focus is. */
    public SimpleActionGroup actions { get; private set; default = new SimpleActionGroup (); }

    public bool shows_table { get; set; }
    public bool clips_outliers { get; set; default = true; }
    public bool shows_axes { get; set; }

    SheetView sheet_view { get { return shows_table ? (SheetView) table : heat_map; } }

    public signal void notice (string text);

    construct {
        actions.add_action_entries (ACTIONS, this);
        actions.add_action (new PropertyAction ("logarithmic", legend, "is-logarithmic"));
        add_property_action (actions, "clip", this, "clips-outliers");
        add_property_action (actions, "axes", this, "shows-axes");

        notify["shows-table"].connect (on_view_switched);
        notify["clips-outliers"].connect (() => rescale.begin ());
        notify["shows-axes"].connect (lay_out);
        axis_chooser.changed.connect (lay_out);
        heat_map.notify["block"].connect (update);
        heat_map.moved.connect (on_map_moved);
        foreach (var view in new SheetView[] { heat_map, table }) {
            view.notify["pointed-index"].connect (() => show_readout.begin ());
            view.failed.connect (show_error);
        }
        map.connect_after (update);
        unmap.connect_after (update);
        update ();
    }

    public void show_numbers (Numbers? numbers) {
        cancel ();
        this.numbers = numbers;
        legend.show_distribution (numbers?.distribution);
        if (numbers != null) {
            statistics_view.show_statistics (numbers.distribution.get_statistics (),
                                             numbers.element_type);
        }
        lay_out ();
    }

    public void cancel () {
        rescaling.cancel ();
        finding.cancel ();
        reading.cancel ();
    }

    void lay_out () {
        sheet = null;
        try {
            axis_chooser.set_value (numbers?.value);
            if (numbers != null && shows_axes && axis_chooser.has_choice) {
                sheet = axis_chooser.make_sheet ();
            } else if (numbers != null) {
                sheet = new Mlattr.Sheet (numbers.value);
            }
        } catch (Error error) {
            show_error (error);
        }
        heat_map.show_sheet (sheet, numbers?.distribution);
        table.show_sheet (sheet, numbers?.value);
        show_readout.begin ();
        update ();
    }

    async void rescale () {
        var old = numbers;
        var clips = clips_outliers;
        Numbers? rescaled = null;

        if (old == null) {
            return;
        }
        try {
            yield rescaling.run ((cancellable) => {
                rescaled = new Numbers (old.value, old.stored, clips, cancellable);
            });
            show_numbers (rescaled);
        } catch (Error error) {
            show_error (error);
        }
    }

    /** Goes to the next unusual element, or to the peak, in whichever slice it is. */
    async void find (bool wants_peak) {
        var searched = numbers;
        var start = sheet_view.cursor_index + 1;
        int64 index = 0;

        try {
            yield finding.run ((cancellable) => {
                index = wants_peak ? searched.value.find_peak (cancellable)
                                   : searched.distribution.find_unusual (start, cancellable);
            });
            if (shows_axes && axis_chooser.has_choice) {
                axis_chooser.move_to (index);
                lay_out ();
            }
            sheet_view.point_at (index);
            sheet_view.grab_focus ();
        } catch (Error error) {
            show_error (error);
        }
    }

    async void copy () {
        try {
            var count = yield table.copy ();
            notice (ngettext ("Copied %s value", "Copied %s values", count)
                    .printf (Format.integer (count)));
        } catch (Error error) {
            notice (Mlattr.escape_text (error.message));
        }
    }

    void on_find_next () {
        find.begin (false);
    }

    void on_find_peak () {
        find.begin (true);
    }

    void on_zoom_in () {
        heat_map.zoom_in ();
    }

    void on_zoom_out () {
        heat_map.zoom_out ();
    }

    void on_zoom_to_fit () {
        heat_map.zoom_to_fit ();
    }

    void on_copy () {
        copy.begin ();
    }

    /** The view that appears takes over the cursor of the other. */
    void on_view_switched () {
        var index = shows_table ? heat_map.cursor_index : table.cursor_index;

        sheet_views.visible_child = sheet_view.parent;
        if (index >= 0) {
            sheet_view.point_at (index);
        }
        show_readout.begin ();
        update ();
    }

    void update () {
        var is_ready = sheet != null && get_mapped ();

        enable_action (actions, "find-next", is_ready && numbers.distribution.get_n_unusual () > 0);
        enable_action (actions, "find-peak", is_ready);
        enable_action (actions, "copy", is_ready && shows_table);
        enable_action (actions, "axes", is_ready && axis_chooser.has_choice);
        foreach (var name in new string[] { "zoom-in", "zoom-out", "zoom-to-fit" }) {
            enable_action (actions, name, is_ready && !shows_table);
        }
        zoom_buttons.visible = !shows_table;
        copy_button.visible = shows_table;
        axis_chooser.visible = shows_axes && axis_chooser.has_choice;
        show_range ();
        note.label = sheet != null ? describe_layout () : "";
    }

    /** The map also moves during layout, which is too late to change a label. */
    void on_map_moved () {
        add_tick_callback ((view) => {
            ((NumbersView) view).show_range ();
            return Source.REMOVE;
        });
    }

    void show_range () {
        range_label.label = sheet != null && !shows_table ? describe_range () : "";
        range_label.visible = range_label.label != "";
    }

    /** Returns an empty string if the whole sheet is in view. */
    string describe_range () {
        int64 n_rows = sheet.get_n_rows (), n_columns = sheet.get_n_columns ();
        string[] ranges = {};
        Place first, last;

        heat_map.get_visible_places (out first, out last);
        if (last.row - first.row + 1 < n_rows) {
            ranges += _("Rows %s–%s of %s").printf (Format.integer (first.row),
                                                    Format.integer (last.row),
                                                    Format.integer (n_rows));
        }
        if (last.column - first.column + 1 < n_columns) {
            ranges += _("Columns %s–%s of %s").printf (Format.integer (first.column),
                                                       Format.integer (last.column),
                                                       Format.integer (n_columns));
        }
        return string.joinv (" · ", ranges);
    }

    string describe_layout () {
        string[] notes = {};
        uint64 row_axis, column_axis;
        int64 height, width;

        sheet.get_tile_size (out height, out width);
        if (sheet.get_n_tiles () > 1) {
            notes += ngettext ("%s tile of %s.", "%s tiles of %s.", (ulong) sheet.get_n_tiles ())
                     .printf (Format.integer (sheet.get_n_tiles ()), Format.area (height, width));
        } else if (!sheet.get_axes (out row_axis, out column_axis) && height > 1) {
            notes += _("Wrapped into rows of %s.").printf (Format.integer (width));
        }
        if (!shows_table && heat_map.block > 1) {
            notes += _("Each cell stands for %s elements.")
                     .printf (Format.area (heat_map.block, heat_map.block));
        }
        if (numbers.stored != null) {
            notes += _("These are the real values of quantized integers.");
        }
        if (numbers.element_type is Mlattr.ComplexType) {
            notes += _("Complex numbers count by their magnitude.");
        }
        return string.joinv (" ", notes);
    }

    async void show_readout () {
        var read = numbers;
        var index = sheet_view.pointed_index;
        string? text = null;

        if (read == null || index < 0) {
            reading.cancel ();
            readout.label = _("Point at a cell to read it");
            readout.css_classes = { "dim-label" };
            return;
        }

        try {
            yield reading.run (() => text = read.describe_element (index));
            readout.label = text;
            readout.css_classes = { "heading", "numeric" };
            sheet_view.update_property (Gtk.AccessibleProperty.DESCRIPTION, readout.label, -1);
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
