// SPDX-License-Identifier: LGPL-2.1-or-later

/** A sheet as a table of exact values, of which a rectangle can be selected and copied. */
class Inspector.NumberTable : SheetView {
    const int PADDING = 8;
    const int MAX_COLUMN_CHARS = 48;
    const int MAX_COPIED = 250000;

    /** The text of a rectangle of elements. An empty place has an empty string. */
    class Page {
        public Place first;
        public Place last;
        public string[] texts;
        public int longest;

        public Page (Mlattr.Sheet sheet, Mlattr.ElementsAttr value, Place first, Place last,
                     Cancellable? cancellable) throws Error {
            string[] formatted = {};

            for (var row = first.row; row <= last.row; row++) {
                for (var column = first.column; column <= last.column; column++) {
                    var index = sheet.get_index (row, column);

                    cancellable?.set_error_if_cancelled ();
                    formatted += index < 0 ? "" : Mlattr.format_element (value.get_element (index));
                    longest = int.max (longest, formatted[formatted.length - 1].length);
                }
            }
            this.first = first;
            this.last = last;
            texts = (owned) formatted;
        }

        public unowned string? get_text (int64 row, int64 column) {
            if (row < first.row || row > last.row || column < first.column
                || column > last.column) {
                return null;
            }
            return texts[(row - first.row) * (last.column - first.column + 1)
                         + column - first.column];
        }

        /** Joins the texts with tabs between the columns, as spreadsheets expect. */
        public string join () {
            var joined = new StringBuilder ();
            var width = (int) (last.column - first.column + 1);

            for (var i = 0; i < texts.length; i += width) {
                joined.append (i > 0 ? "\n" : "");
                joined.append (string.joinv ("\t", texts[i:i + width]).chomp ());
            }
            return joined.str;
        }
    }

    LatestJob job = new LatestJob ();
    Mlattr.ElementsAttr? value;
    Page? page;
    int column_chars;

    /** The corner of the selection that is opposite the cursor. */
    Place anchor;
    bool has_selection;

    static construct {
        set_css_name ("numbertable");
        set_accessible_role (GRID);
    }

    construct {
        var drag = new Gtk.GestureDrag ();
        drag.drag_begin.connect (on_grabbed);
        drag.drag_update.connect (on_dragged);
        add_controller (drag);
        add_css_class ("monospace");
    }

    public void show_sheet (Mlattr.Sheet? sheet, Mlattr.ElementsAttr? value) {
        job.cancel ();
        this.value = value;
        page = null;
        has_selection = false;
        if (!set_sheet (sheet?.stack ())) {
            column_chars = 1;
        }
    }

    public override void point_at (int64 index) {
        base.point_at (index);
        anchor = cursor_place;
        has_selection = cursor_index >= 0;
    }

    /** Copies the selection, or without one the whole table. Returns the number of values. */
    public async int copy () throws Error {
        var source = sheet;
        var copied = value;
        Place first, last;
        string? text = null;
        var count = 0;

        get_selection (out first, out last);
        if ((double) (last.row - first.row + 1) * (last.column - first.column + 1) > MAX_COPIED) {
            throw new IOError.NO_SPACE (_("Select at most %s values, or export the constant"),
                                        Format.integer (MAX_COPIED));
        }

        yield run_in_thread (() => {
            var all = new Page (source, copied, first, last, null);

            text = all.join ();
            foreach (unowned var each in all.texts) {
                count += (int) (each != "");
            }
        });
        get_clipboard ().set_text (text);
        return count;
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        if (page == null) {
            return;
        }

        var layout = create_pango_layout (null);
        var color = get_style_context ().get_color ();
        var faint = color;
        Place first, last;

        faint.alpha *= 0.55f;
        layout.set_ellipsize (END);
        layout.set_alignment (RIGHT);
        get_visible_places (out first, out last);

        snapshot.push_clip (get_area (left_margin, 0, get_width (), top_margin));
        for (var column = first.column; column <= last.column; column++) {
            draw_text (snapshot, layout, name_column (column), get_x (column), 0, cell_width,
                       faint);
        }
        snapshot.pop ();

        snapshot.push_clip (get_area (0, top_margin, left_margin, get_height ()));
        for (var row = first.row; row <= last.row; row++) {
            draw_text (snapshot, layout, name_row (row), 0, get_y (row), left_margin, faint);
        }
        snapshot.pop ();

        var body = get_area (left_margin, top_margin, get_width (), get_height ());
        snapshot.push_clip (body);
        draw_background (snapshot.append_cairo (body), first, last);
        for (var row = first.row; row <= last.row; row++) {
            for (var column = first.column; column <= last.column; column++) {
                unowned var text = page.get_text (row, column) ?? "";
                var is_broken = "nan" in text || "inf" in text;

                draw_text (snapshot, layout, text, get_x (column), get_y (row), cell_width,
                           is_broken ? get_named_color ("error_color") : color);
            }
        }
        snapshot.pop ();
    }

    protected override void lay_out (int width, int height) {
        int char_width, char_height;
        var n_chars = int.max (column_chars, name_column (sheet.get_n_columns () - 1).length);

        create_pango_layout ("0").get_pixel_size (out char_width, out char_height);
        cell_width = n_chars * char_width + 2 * PADDING;
        cell_height = top_margin = char_height + PADDING;
        left_margin = name_row (sheet.get_n_rows () - 1).length * char_width + 2 * PADDING;
    }

    protected override async void fetch () throws Error {
        Place first, last;

        get_visible_places (out first, out last);
        if (page != null && page.get_text (first.row, first.column) != null
            && page.get_text (last.row, last.column) != null) {
            job.cancel ();
            return;
        }

        // A margin is fetched too, so that slow scrolling never shows a gap.
        var from = clamp_place ({ first.row - 8, first.column - 2 });
        var to = clamp_place ({ last.row + 8, last.column + 2 });
        var source = sheet;
        var read = value;
        Page? fetched = null;

        yield job.run ((cancellable) => fetched = new Page (source, read, from, to, cancellable));
        page = fetched;
        if (column_chars < int.min (page.longest, MAX_COLUMN_CHARS)) {
            column_chars = int.min (page.longest, MAX_COLUMN_CHARS);
            keep_cursor_in_view ();
            queue_resize ();
        }
    }

    protected override void move_cursor (Place place, bool extends) {
        base.move_cursor (place, extends);
        if (!extends || !has_selection) {
            anchor = cursor_place;
        }
        has_selection = true;
    }

    protected override bool handle_key (uint key, Gdk.ModifierType modifiers) {
        if (Gdk.ModifierType.CONTROL_MASK in modifiers && key == Gdk.Key.c) {
            return activate_action_variant ("numbers.copy", null);
        }
        if (Gdk.ModifierType.CONTROL_MASK in modifiers && key == Gdk.Key.a) {
            move_cursor ({ int64.MAX, int64.MAX }, false);
            move_cursor ({ 0, 0 }, true);
            return Gdk.EVENT_STOP;
        }
        return base.handle_key (key, modifiers);
    }

    void get_selection (out Place first, out Place last) {
        if (has_selection) {
            first = { int64.min (anchor.row, cursor_place.row),
                      int64.min (anchor.column, cursor_place.column) };
            last = { int64.max (anchor.row, cursor_place.row),
                     int64.max (anchor.column, cursor_place.column) };
        } else {
            first = { 0, 0 };
            last = clamp_place ({ int64.MAX, int64.MAX });
        }
    }

    bool is_wrapped_vector () {
        uint64 row_axis, column_axis;

        return !sheet.get_axes (out row_axis, out column_axis);
    }

    /** A row in one of several tiles is named as NumPy would index it. */
    string name_row (int64 row) {
        uint64 row_axis, column_axis;
        var index = sheet.get_index (row, 0);

        if (!sheet.get_axes (out row_axis, out column_axis)) {
            return index.to_string ();
        }
        return sheet.get_n_tiles () > 1 ? Format.coordinates (value, index, (int) column_axis)
                                        : row.to_string ();
    }

    string name_column (int64 column) {
        return (is_wrapped_vector () && sheet.get_n_rows () > 1 ? "+" : "") + column.to_string ();
    }

    static Graphene.Rect get_area (double left, double top, double right, double bottom) {
        return { { (float) left, (float) top },
                 { (float) double.max (right - left, 0), (float) double.max (bottom - top, 0) } };
    }

    void draw_background (Cairo.Context cr, Place first, Place last) {
        var color = get_style_context ().get_color ();
        var right = get_x (last.column + 1);

        cr.set_source_rgba (color.red, color.green, color.blue, 0.04);
        for (var row = first.row / 2 * 2; row <= last.row; row += 2) {
            cr.rectangle (0, get_y (row), right, cell_height);
        }
        cr.fill ();
        cr.set_source_rgba (color.red, color.green, color.blue, 0.3);
        stroke_tile_borders (cr);

        if (has_selection) {
            var accent = get_named_color ("accent_bg_color");
            Place from, to;

            get_selection (out from, out to);
            var left = get_x (from.column).clamp (0, get_width ());
            var top = get_y (from.row).clamp (0, get_height ());
            cr.set_source_rgba (accent.red, accent.green, accent.blue, 0.25);
            cr.rectangle (left, top, get_x (to.column + 1).clamp (0, get_width ()) - left,
                          get_y (to.row + 1).clamp (0, get_height ()) - top);
            cr.fill ();
        }
    }

    static void draw_text (Gtk.Snapshot snapshot, Pango.Layout layout, string text, double x,
                           double y, double width, Gdk.RGBA color) {
        layout.set_text (text, -1);
        layout.set_width ((int) (width - PADDING) * Pango.SCALE);
        snapshot.save ();
        snapshot.translate ({ (float) x, (float) y + PADDING / 2 });
        snapshot.append_layout (layout, color);
        snapshot.restore ();
    }

    void on_grabbed (Gtk.GestureDrag drag, double x, double y) {
        if (sheet != null) {
            move_cursor (get_place (x, y),
                         Gdk.ModifierType.SHIFT_MASK in drag.get_current_event_state ());
        }
        grab_focus ();
    }

    void on_dragged (Gtk.GestureDrag drag, double dx, double dy) {
        double x = 0, y = 0;

        if (sheet != null && drag.get_start_point (out x, out y)) {
            move_cursor (get_place (x + dx, y + dy), true);
            reveal_cursor ();
        }
    }
}
