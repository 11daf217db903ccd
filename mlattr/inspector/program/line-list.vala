// SPDX-License-Identifier: LGPL-2.1-or-later

/** The lines of a program that are in view: those that match, or those that no fold hides. */
class Inspector.LineList : Object, ListModel {
    Program program;
    Array<uint> positions = new Array<uint> ();

    /** For each position, the number of lines after it that its fold hides. */
    uint[] n_hidden;

    Mlattr.ListingLine? function;
    Array<uint>? matches;

    public bool shows_matches { get { return matches != null; } }

    public LineList (Program program) {
        this.program = program;
        n_hidden = new uint[program.n_lines];
        foreach (var position in program.inner_regions.data) {
            n_hidden[position] = program[position].get_n_nested ();
        }
        positions = list_positions ();
    }

    public Type get_item_type () {
        return typeof (Mlattr.ListingLine);
    }

    public uint get_n_items () {
        return positions.length;
    }

    public Object? get_item (uint index) {
        return index < positions.length ? program[positions.index (index)] : null;
    }

    /**
     * Shows only one function, or only the matches of a search; null means no such limit. The
     * matches are positions, in order.
     */
    public void narrow (Mlattr.ListingLine? new_function, Array<uint>? new_matches) {
        var n_before = positions.length;

        function = new_function;
        matches = new_matches;

        // The items are removed and added in two steps. With one, GTK would search all new items
        // for each of its old rows.
        positions = new Array<uint> ();
        items_changed (0, n_before, 0);
        positions = list_positions ();
        items_changed (0, 0, positions.length);
    }

    public bool is_folded (Mlattr.ListingLine line) {
        return n_hidden[line.get_position ()] > 0;
    }

    /** The line must be in view. */
    public void toggle_fold (Mlattr.ListingLine line) requires (!shows_matches) {
        var n_before = positions.length;

        n_hidden[line.get_position ()] = is_folded (line) ? 0 : line.get_n_nested ();
        positions = list_positions ();

        var n_kept = uint.min (n_before, positions.length);
        items_changed (find (line) + 1, n_before - n_kept, positions.length - n_kept);
    }

    /** Opens the folds around a line. */
    public void reveal (Mlattr.ListingLine line) {
        var parent = program.find_operation (line.get_parent_id ());

        if (parent != null && !shows_matches) {
            reveal (parent);
            if (is_folded (parent) && find (parent) != Gtk.INVALID_LIST_POSITION) {
                toggle_fold (parent);
            }
        }
    }

    /** Returns the index of a line, or Gtk.INVALID_LIST_POSITION if it is not in view. */
    public uint find (Mlattr.ListingLine line) {
        var position = line.get_position ();

        for (uint index = 0; index < positions.length; index++) {
            if (positions.index (index) == position) {
                return index;
            }
        }
        return Gtk.INVALID_LIST_POSITION;
    }

    Array<uint> list_positions () {
        var listed = new Array<uint> ();
        var first = function != null ? function.get_position () : 0;
        var end = function != null ? first + function.get_n_nested () + 1 : program.n_lines;

        if (matches == null) {
            for (var position = first; position < end; position += 1 + n_hidden[position]) {
                listed.append_val (position);
            }
            return listed;
        }
        foreach (var position in matches.data) {
            if (first <= position < end) {
                listed.append_val (position);
            }
        }
        return listed;
    }
}
