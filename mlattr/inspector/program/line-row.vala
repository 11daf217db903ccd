// SPDX-License-Identifier: LGPL-2.1-or-later

/** A line of `mlattr ops`, in which operands, callees and results are links. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/line-row.ui")]
class Inspector.LineRow : Gtk.Box {
    const int INDENT = 12;
    const uint MAX_DEPTH = 8;
    const string AT = "  at ";

    // The address of any other link is the number of an operand.
    const string CALLEE = "callee";
    const string RESULTS = "results";

    [GtkChild] unowned Gtk.Label line_id;
    [GtkChild] unowned Gtk.Button fold_button;
    [GtkChild] unowned Gtk.Label line_call;
    [GtkChild] unowned Gtk.Label line_results;
    [GtkChild] unowned Gtk.Label line_location;

    Program program;
    LineList list;
    Mlattr.ListingLine? callee;

    public Mlattr.ListingLine? line { get; private set; }

    public signal void followed (Mlattr.ListingLine from, Destination destination);
    public signal void users_wanted (Mlattr.ListingLine line);

    public void show_line (Program program, LineList list, Mlattr.ListingLine line) {
        var text = line.to_string ();

        if (this.list != list) {
            list.items_changed.connect (show_fold);
        }
        this.program = program;
        this.list = list;
        this.line = line;

        // The number and the location have labels of their own. The text leaves out a location
        // that repeats the one on the line before.
        var at = line.get_location () != null ? text.last_index_of (AT) : -1;
        show_text (text[text.index_of_char (' '):at >= 0 ? at : text.length].chug ());
        line_id.label = "op%u".printf (line.get_id ());
        line_id.width_chars = "op%u".printf (program[program.n_lines - 1].get_id ()).length;
        line_location.label = at >= 0 ? Format.shorten (text.offset (at + AT.length)) : "";
        line_location.parent.visible = at >= 0 || line.get_n_results () > 0;

        fold_button.margin_start = INDENT * (int) uint.min (line.get_depth (), MAX_DEPTH);
        fold_button.sensitive = line.get_n_nested () > 0 && !list.shows_matches;
        fold_button.opacity = fold_button.sensitive ? 1 : 0;
        show_fold ();
    }

    /** The text is like `func.call @f(op3, w) -> tensor<2xf32>`, and may leave out operands. */
    void show_text (string text) {
        var end = line.get_operator ().length;
        var markup = new StringBuilder (format_markup ("<b>%s</b>", text[0:end]));

        callee = program.find_callee (line);
        if (callee != null) {
            markup.append (" " + link (CALLEE, "@" + callee.get_symbol ()));
            end += " @".length + callee.get_symbol ().length;
        }

        var open = text.index_of_char ('(', end);
        if (open >= 0 && line.get_n_operands () > 0) {
            markup.append (format_markup ("%s", text[end:open]));
            end = open;
            append_operands (markup, text, ref end);
        }

        var arrow = line.get_n_results () > 0 ? text.index_of (" -> ", end) : -1;
        line_call.label = markup.str
                          + format_markup ("%s", text[end:arrow >= 0 ? arrow : text.length]);
        line_results.visible = arrow >= 0;
        line_results.label = arrow >= 0 ? "→ " + link (RESULTS, text.substring (arrow + 4)) : "";
    }

    void append_operands (StringBuilder markup, string text, ref int end) {
        for (uint i = 0; i < line.get_n_operands (); i++) {
            var separator = i == 0 ? "(" : ", ";
            var operand = line.dup_operand (i);

            if (!text.offset (end).has_prefix (separator + operand)) {
                return;
            }
            markup.append (separator);
            markup.append (find_source (i) != null ? link (i.to_string (), operand)
                                                   : format_markup ("%s", operand));
            end += separator.length + operand.length;
        }
    }

    static string format_markup (string format, string text) {
        return Markup.printf_escaped (format, Format.shorten (text));
    }

    static string link (string address, string text) {
        return format_markup (@"<a href='$address'>%s</a>", text);
    }

    Destination? find_source (uint operand) {
        return Neighbor.list_sources (program, line, operand)[0].destination;
    }

    void show_fold () {
        fold_button.icon_name = list.is_folded (line) ? "pan-end-symbolic" : "pan-down-symbolic";
    }

    /**
     * The tooltip is made on demand, because setting one on each row would ask the display for the
     * pointer's position each time.
     */
    [GtkCallback]
    bool on_location_tooltip (int x, int y, bool is_for_keyboard, Gtk.Tooltip tooltip) {
        tooltip.set_text (Format.shorten (line.get_location () ?? ""));
        return line.get_location () != null;
    }

    [GtkCallback]
    void on_fold_clicked () {
        list.toggle_fold (line);
    }

    /**
     * The link is followed on idle, because the label must not get another line while it handles
     * the click.
     */
    [GtkCallback]
    bool on_link (string address) {
        var from = line;
        Destination? destination = null;

        if (address != RESULTS) {
            destination = address == CALLEE ? new Destination.of_line (callee)
                                            : find_source (uint.parse (address));
        }
        Idle.add (() => {
            if (destination != null) {
                followed (from, destination);
            } else {
                users_wanted (from);
            }
            return Source.REMOVE;
        });
        return Gdk.EVENT_STOP;
    }
}
