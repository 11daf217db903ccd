// SPDX-License-Identifier: LGPL-2.1-or-later

/** A line of a report. It holds no widget, so any thread may make one. */
class Inspector.Entry {
    public string title;
    public string? subtitle;
    public string? detail;
    public bool is_alarming;

    /** From 0 to 1, for a bar; negative for none. */
    public double share = -1;

    // These say where a click leads, if anywhere.
    public Destination? destination;
    public GenericSet<Mlattr.Constant>? members;

    public Entry (string title, string? subtitle = null, string? detail = null) {
        this.title = title;
        this.subtitle = subtitle != "" ? subtitle : null;
        this.detail = detail;
    }

    public Entry.for_constant (Mlattr.Constant constant, string? subtitle, string? detail) {
        this (Format.name (constant), subtitle, detail);
        destination = new Destination.of_constant (constant);
    }
}

/**
 * A titled list that shows its first few entries, and more on request. It is hidden while empty.
 */
class Inspector.EntryList : Adw.PreferencesGroup {
    const int N_AT_FIRST = 8;
    const int N_MORE = 100;

    Gtk.ListBox rows = new Gtk.ListBox () { selection_mode = NONE, css_classes = { "boxed-list" } };
    Gtk.ListBoxRow? more_row;
    GenericArray<Entry> entries = new GenericArray<Entry> ();
    int n_shown;

    public signal void chosen (Entry entry);

    construct {
        add (rows);
        rows.row_activated.connect (on_row_activated);
        visible = false;
    }

    public void show_entries (GenericArray<Entry>? new_entries) {
        entries = new_entries ?? new GenericArray<Entry> ();
        visible = entries.length > 0;
        while (rows.get_row_at_index (0) != null) {
            rows.remove (rows.get_row_at_index (0));
        }
        n_shown = 0;
        more_row = null;
        show_more (entries.length > N_AT_FIRST + 1 ? N_AT_FIRST : entries.length);
    }

    void show_more (int count) {
        if (more_row != null) {
            rows.remove (more_row);
            more_row = null;
        }
        for (var end = int.min (n_shown + count, entries.length); n_shown < end; n_shown++) {
            rows.append (make_row (entries[n_shown]));
        }

        var n_left = entries.length - n_shown;
        if (n_left > 0) {
            more_row = new Gtk.ListBoxRow () { child = new Gtk.Label (Format.more (n_left)) };
            more_row.add_css_class ("entry-row");
            rows.append (more_row);
        }
    }

    static Gtk.Widget make_row (Entry entry) {
        var leads_somewhere = entry.destination != null || entry.members != null;
        var grid = new Gtk.Grid () { column_spacing = 12, row_spacing = 2 };
        var row = new Gtk.ListBoxRow () { child = grid, activatable = leads_somewhere };

        grid.attach (new Gtk.Label (Format.shorten (entry.title)) {
            hexpand = true,
            xalign = 0,
            ellipsize = MIDDLE,
        }, 0, 0);
        if (entry.subtitle != null) {
            grid.attach (new Gtk.Label (Format.shorten (entry.subtitle)) {
                xalign = 0,
                wrap = true,
                wrap_mode = WORD_CHAR,
                selectable = !leads_somewhere,
                css_classes = { "caption", "dim-label" },
            }, 0, 1);
        }
        if (entry.detail != null) {
            grid.attach (new Gtk.Label (Format.shorten (entry.detail)) {
                xalign = 1,
                ellipsize = entry.detail.length > 20 ? Pango.EllipsizeMode.MIDDLE : 0,
                selectable = !leads_somewhere,
                css_classes = { "numeric", entry.is_alarming ? "error" : "dim-label" },
            }, 1, 0, 1, entry.subtitle != null ? 2 : 1);
        }
        if (entry.destination != null) {
            grid.attach (new Gtk.Image.from_icon_name ("go-next-symbolic"), 2, 0, 1,
                         entry.subtitle != null ? 2 : 1);
        }
        if (entry.share >= 0) {
            grid.attach (new Gtk.LevelBar () { value = entry.share }, 0, 2, 2);
        }
        row.add_css_class ("entry-row");
        return row;
    }

    void on_row_activated (Gtk.ListBoxRow row) {
        var position = row.get_index ();

        if (row == more_row) {
            show_more (N_MORE);
            rows.get_row_at_index (position).grab_focus ();
        } else if (row.activatable) {
            chosen (entries[position]);
        }
    }
}
