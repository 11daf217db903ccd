// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Draws the definitions of an operation's operands above it and its users below it, as two small
 * trees.
 */
class Inspector.FlowView : Gtk.Box {
    const int N_STEPS = 2;
    const int MAX_BRANCHES = 4;
    const int GAP = 18;
    const int ARROW_SIZE = 4;

    /** An edge runs from the bottom of one widget to the top of another. */
    struct Edge {
        unowned Gtk.Widget from;
        unowned Gtk.Widget to;
    }

    Program program;
    Edge[] edges;

    public signal void followed (Destination destination);

    static construct {
        set_css_name ("flowview");
    }

    construct {
        orientation = VERTICAL;
        halign = valign = CENTER;
    }

    public void show_line (Program program, Mlattr.ListingLine line) {
        var center = new Gtk.Label (abbreviate (line)) {
            halign = CENTER,
            ellipsize = MIDDLE,
            css_classes = { "center" },
        };

        this.program = program;
        edges = {};
        remove_children (this);
        append (make_branches (line, center, true, N_STEPS));
        append (center);
        append (make_branches (line, center, false, N_STEPS));
    }

    public override void snapshot (Gtk.Snapshot snapshot) {
        var cr = snapshot.append_cairo ({ { 0, 0 }, { get_width (), get_height () } });
        var color = get_style_context ().get_color ();

        cr.set_source_rgba (color.red, color.green, color.blue, 0.45);
        cr.set_line_width (1);
        foreach (var edge in edges) {
            draw_edge (cr, edge);
        }
        base.snapshot (snapshot);
    }

    void draw_edge (Cairo.Context cr, Edge edge) {
        Graphene.Rect from, to;

        edge.from.compute_bounds (this, out from);
        edge.to.compute_bounds (this, out to);

        var x = Math.floor (from.get_center ().x) + 0.5, y = from.get_bottom_left ().y;
        var end_x = Math.floor (to.get_center ().x) + 0.5, end_y = to.get_y () - ARROW_SIZE;
        if ((end_x - x).abs () <= 1) {
            end_x = x;
        }
        cr.move_to (x, y);
        cr.curve_to (x, end_y, end_x, y, end_x, end_y);
        cr.stroke ();
        cr.move_to (end_x - ARROW_SIZE, end_y);
        cr.line_to (end_x + ARROW_SIZE, end_y);
        cr.line_to (end_x, end_y + ARROW_SIZE);
        cr.fill ();
    }

    /** Literal operands are left out, since they would only crowd the drawing. */
    GenericArray<Neighbor> list_neighbors (Mlattr.ListingLine line, bool is_above) {
        var neighbors = new GenericArray<Neighbor> ();
        var seen = new GenericSet<string> (str_hash, str_equal);

        foreach (var neighbor in is_above ? Neighbor.list_all_sources (program, line)
                                          : Neighbor.list_users (program, line)) {
            if (neighbor.destination != null && !(neighbor.title in seen)) {
                seen.add (neighbor.title);
                neighbors.add (neighbor);
            }
        }
        return neighbors;
    }

    Gtk.Widget make_branches (Mlattr.ListingLine line, Gtk.Widget node, bool is_above,
                              int n_steps) {
        var neighbors = list_neighbors (line, is_above);
        var n_shown = neighbors.length > MAX_BRANCHES ? MAX_BRANCHES - 1 : neighbors.length;
        var row = new Gtk.Box (HORIZONTAL, 12) {
            halign = CENTER,
            visible = n_shown > 0,
            margin_bottom = is_above ? GAP : 0,
            margin_top = is_above ? 0 : GAP,
        };

        for (var i = 0; i < n_shown; i++) {
            row.append (make_branch (neighbors[i], node, is_above, n_steps - 1));
        }
        if (n_shown < neighbors.length) {
            var rest = new Gtk.Label (Format.more (neighbors.length - n_shown)) {
                valign = is_above ? Gtk.Align.END : Gtk.Align.START,
                css_classes = { "dim-label" },
            };

            row.append (rest);
            join (rest, node, is_above);
        }
        return row;
    }

    /**
     * Going outward from the center, a branch has the value's shape, the neighbor, and the
     * neighbor's own branches.
     */
    Gtk.Widget make_branch (Neighbor neighbor, Gtk.Widget inner_node, bool is_above, int n_steps) {
        var branch = new Gtk.Box (VERTICAL, 0) {
            valign = is_above ? Gtk.Align.END : Gtk.Align.START,
        };
        var shape = new Gtk.Label (Format.shape (neighbor.value_type)) {
            ellipsize = END,
            tooltip_text = neighbor.value_type,
            css_classes = { "dim-label", "numeric" },
        };
        var node = make_node (neighbor);
        Gtk.Widget[] parts = { shape, node };

        if (n_steps > 0 && neighbor.line != null) {
            parts += make_branches (neighbor.line, node, is_above, n_steps);
        }
        foreach (var part in parts) {
            branch.insert_child_after (part, is_above ? null : branch.get_last_child ());
        }
        join (shape, inner_node, is_above);
        return branch;
    }

    Gtk.Widget make_node (Neighbor neighbor) {
        var title = neighbor.line != null ? abbreviate (neighbor.line)
                                          : Format.shorten (neighbor.title);
        var node = new Gtk.Button () {
            halign = CENTER,
            tooltip_text = Format.shorten (neighbor.title),
            child = new Gtk.Label (title) {
                ellipsize = MIDDLE,
                width_chars = int.min (title.length * 3 / 4, 16),
                max_width_chars = 40,
            },
        };

        if (neighbor.destination.page == CONSTANT) {
            node.add_css_class ("constant");
        }
        node.set_data<Destination> ("destination", neighbor.destination);
        node.clicked.connect (on_node_clicked);
        return node;
    }

    /** The dialect is left out, since it would take half of a node's width. */
    static string abbreviate (Mlattr.ListingLine line) {
        if (line.get_symbol () != null) {
            return "op%u @%s".printf (line.get_id (), Format.shorten (line.get_symbol ()));
        }

        var name = Format.shorten (line.get_operator ());
        return "op%u %s".printf (line.get_id (), name.substring (name.index_of_char ('.') + 1));
    }

    void join (Gtk.Widget outer, Gtk.Widget inner, bool is_above) {
        edges += Edge () { from = is_above ? outer : inner, to = is_above ? inner : outer };
    }

    void on_node_clicked (Gtk.Button node) {
        followed (node.get_data<Destination> ("destination"));
    }
}
