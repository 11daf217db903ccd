// SPDX-License-Identifier: LGPL-2.1-or-later

/** Searches the lines of a program in a thread, which has a listing of its own. */
class Inspector.LineSearch {
    LatestJob job = new LatestJob ();
    Mlattr.Document document;
    Mlattr.Listing? listing;

    /** The first search formats and case-folds the lines, and later ones reuse them. */
    GenericArray<string> folded_lines = new GenericArray<string> ();

    public LineSearch (Mlattr.Document document) {
        this.document = document;
    }

    /** Returns the positions of the lines that have every word. */
    public async Array<uint> find (string text) throws Error {
        var folded_words = text.casefold ().split (" ");
        var positions = new Array<uint> ();

        yield job.run ((cancellable) => {
            if (listing == null) {
                listing = document.list_operations (null, null, DEFAULT);
            }
            for (uint position = 0; position < listing.get_n_lines (); position++) {
                cancellable.set_error_if_cancelled ();
                if (position == folded_lines.length) {
                    folded_lines.add (listing.get_line (position).to_string ().casefold ());
                }
                if (has_all (folded_lines[position], folded_words)) {
                    positions.append_val (position);
                }
            }
        });
        return positions;
    }

    public void cancel () {
        job.cancel ();
    }

    static bool has_all (string line, string[] words) {
        foreach (unowned var word in words) {
            if (!(word in line)) {
                return false;
            }
        }
        return true;
    }
}
