// SPDX-License-Identifier: LGPL-2.1-or-later

/** Selected lines, as the arguments of a cut. */
class Inspector.Selection {
    public string[] selectors = {};
    public string? function;

    /** The lines are in the order of the program. */
    public Selection (Program program, ListModel lines) {
        var n_lines = lines.get_n_items ();
        var first = (Mlattr.ListingLine?) lines.get_item (0);

        // A cut by selectors returns every unused result, so a whole function must go without them.
        if (first != null
            && Program.is_within ((Mlattr.ListingLine) lines.get_item (n_lines - 1), first)) {
            if (program.is_function (first)) {
                function = first.get_symbol ();
                return;
            }
            if (first.get_n_nested () + 1 == program.n_lines) {
                return;
            }
        }

        string[] listed = {};
        for (uint i = 0; i < n_lines; i++) {
            var line = (Mlattr.ListingLine) lines.get_item (i);
            var last = program[line.get_position () + line.get_n_nested ()];

            listed += line.get_symbol () != null
                ? "op%u..op%u".printf (line.get_id (), last.get_id ())
                : "op%u".printf (line.get_id ());
        }
        selectors = listed;
    }
}
