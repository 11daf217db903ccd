// SPDX-License-Identifier: LGPL-2.1-or-later

/** An operation, an argument or a constant at the other end of an operand or a result. */
class Inspector.Neighbor {
    /** The title is like `op12 stablehlo.add`, `arg0` or `fc.weight`. */
    public string title;

    /** The type of the value in between, or null if the file does not settle it. */
    public string? value_type;

    /** For a user of one of several results, this names the result, as in `op12#1`. */
    public string? result;

    /** This is null for a literal operand, which leads nowhere. */
    public Destination? destination;

    /** This is set only for an operation, which has neighbors of its own. */
    public Mlattr.ListingLine? line;

    Neighbor (string title, string? value_type, Destination? destination) {
        this.title = title;
        this.value_type = value_type;
        this.destination = destination;
    }

    Neighbor.operation (Mlattr.ListingLine line, string? value_type) {
        this (Format.operation (line), value_type, new Destination.of_line (line));
        this.line = line;
    }

    /** Returns the one neighbor of an operand, or for a list the definition of each member. */
    public static GenericArray<Neighbor> list_sources (Program program, Mlattr.ListingLine line,
                                                       uint operand) {
        var sources = new GenericArray<Neighbor> ();
        var operand_text = line.dup_operand (operand);
        var value_type = line.dup_operand_type (operand);
        var constant = line.dup_operand_constant (operand);
        var positions = line.list_definitions (operand);

        if (constant != null && constant.name == operand_text) {
            sources.add (new Neighbor (operand_text, value_type,
                                       new Destination.of_constant (constant)));
            return sources;
        }
        foreach (var position in positions) {
            var source = program[position];

            if (Program.is_within (line, source)) {
                sources.add (new Neighbor (operand_text, value_type,
                                           new Destination.of_line (source)));
            } else if (source.get_n_results () == 1) {
                sources.add (new Neighbor.operation (source, source.dup_result_type (0)));
            } else {
                sources.add (new Neighbor.operation (source, value_type));
            }
        }
        if (sources.length == 0) {
            sources.add (new Neighbor (operand_text, value_type, null));
        }
        return sources;
    }

    public static GenericArray<Neighbor> list_all_sources (Program program,
                                                           Mlattr.ListingLine line) {
        var sources = new GenericArray<Neighbor> ();

        for (uint i = 0; i < line.get_n_operands (); i++) {
            sources.extend_and_steal (list_sources (program, line, i));
        }
        return sources;
    }

    /** Returns the users of each result in turn, or the callers of a function. */
    public static GenericArray<Neighbor> list_users (Program program, Mlattr.ListingLine line) {
        var users = new GenericArray<Neighbor> ();
        var callers = program.list_callers (line);

        for (uint i = 0; i < line.get_n_results (); i++) {
            var value_type = line.dup_result_type (i);
            var result = line.get_n_results () > 1 ? "op%u#%u".printf (line.get_id (), i) : null;

            foreach (var position in line.list_result_users (i)) {
                users.add (new Neighbor.operation (program[position], value_type) {
                    result = result,
                });
            }
        }
        foreach (var position in callers.data) {
            // TRANSLATORS: this stands on the edge from a function to an operation that calls it
            users.add (new Neighbor.operation (program[position], _("called by")));
        }
        return users;
    }
}
