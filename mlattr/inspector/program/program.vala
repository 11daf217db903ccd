// SPDX-License-Identifier: LGPL-2.1-or-later

/** A model's listing, and where its functions and regions are. Make it in a thread. */
class Inspector.Program {
    public Mlattr.Listing listing { get; private set; }
    public uint n_lines { get { return listing.get_n_lines (); } }

    /** The lines on which functions start. */
    public GenericArray<Mlattr.ListingLine> functions = new GenericArray<Mlattr.ListingLine> ();

    /** The positions of the lines that have a region and are inside a function. */
    public Array<uint> inner_regions = new Array<uint> ();

    HashTable<string, Mlattr.ListingLine> functions_by_name =
        new HashTable<string, Mlattr.ListingLine> (str_hash, str_equal);

    public Program (Mlattr.Document document) throws Error {
        listing = document.list_operations (null, null, DEFAULT);
        foreach (var position in listing.list_functions ()) {
            var line = this[position];

            functions.add (line);
            functions_by_name[line.get_symbol () ?? ""] = line;
        }
        for (uint position = 0; position < n_lines; position++) {
            var line = this[position];

            if (line.get_n_nested () > 0 && line.get_function () != null) {
                inner_regions.append_val (position);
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

    /** Whether one line is the other, or is in one of its regions. */
    public static bool is_within (Mlattr.ListingLine inner, Mlattr.ListingLine outer) {
        return outer.get_position () <= inner.get_position ()
            && inner.get_position () <= outer.get_position () + outer.get_n_nested ();
    }
}
