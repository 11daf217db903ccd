// SPDX-License-Identifier: LGPL-2.1-or-later

/** Holds a model's listing, and where its functions and regions are. Create it in a thread. */
class Inspector.Program {
    public Mlattr.Listing listing { get; private set; }
    public uint n_lines { get { return listing.get_n_lines (); } }

    /** The lines on which functions start. */
    public GenericArray<Mlattr.ListingLine> functions = new GenericArray<Mlattr.ListingLine> ();

    /** The positions of the lines that have a region and are inside a function. */
    public Array<uint> inner_regions = new Array<uint> ();

    HashTable<string, Mlattr.ListingLine> functions_by_name =
        new HashTable<string, Mlattr.ListingLine> (str_hash, str_equal);

    /** Maps the position of each function to those of the lines that refer to it. */
    HashTable<uint, Array<uint>> callers =
        new HashTable<uint, Array<uint>> (direct_hash, direct_equal);

    public Program (Mlattr.Document document) throws Error {
        listing = document.list_operations (null, null, DEFAULT);
        foreach (var position in listing.list_functions ()) {
            var line = this[position];

            functions.add (line);
            functions_by_name[line.get_symbol () ?? ""] = line;
            callers[position] = new Array<uint> ();
        }
        for (uint position = 0; position < n_lines; position++) {
            var line = this[position];

            if (line.get_n_nested () > 0 && line.get_function () != null) {
                inner_regions.append_val (position);
            }

            var callee = find_callee (line);
            if (callee != null) {
                callers[callee.get_position ()].append_val (position);
            }
        }
    }

    public Mlattr.ListingLine get (uint position) {
        return (Mlattr.ListingLine) listing.get_item (position);
    }

    public Mlattr.ListingLine? find_operation (int id) {
        var position = id >= 0 ? listing.find_operation (id) : -1;

        return position >= 0 ? this[position] : null;
    }

    public Mlattr.ListingLine? find_function (string name) {
        return functions_by_name[name];
    }

    public bool is_function (Mlattr.ListingLine line) {
        return line.get_position () in callers;
    }

    /** Returns the function that a line names after its operation, as in `func.call @f(op3)`. */
    public Mlattr.ListingLine? find_callee (Mlattr.ListingLine line) {
        if (line.get_symbol () != null) {
            return null;
        }

        var text = line.to_string ();
        var start = line.get_operator () + " @";
        var call = text.substring (text.index_of_char (' ')).chug ();

        if (!call.has_prefix (start)) {
            return null;
        }

        var words = call.offset (start.length).split_set ("( ", 2);
        return words.length > 0 ? find_function (words[0]) : null;
    }

    /** Returns the positions of a function's callers. Any other line has none. */
    public Array<uint> list_callers (Mlattr.ListingLine line) {
        return callers[line.get_position ()] ?? new Array<uint> ();
    }

    /** Whether one line is the other, or is in one of its regions. */
    public static bool is_within (Mlattr.ListingLine inner, Mlattr.ListingLine outer) {
        return outer.get_position () <= inner.get_position ()
            && inner.get_position () <= outer.get_position () + outer.get_n_nested ();
    }
}
