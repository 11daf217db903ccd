// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Order {
    FILE,
    NAME,
    SIZE
}

/** A document's constants, searched and sorted in small steps so that the window keeps drawing. */
class Inspector.ConstantList : Object {
    class NameFilter : Gtk.Filter {
        public string folded_text = "";

        public override bool match (Object? item) {
            return folded_text in ((Mlattr.Constant) item).get_name ().casefold ();
        }

        public override Gtk.FilterMatch get_strictness () {
            return folded_text == "" ? Gtk.FilterMatch.ALL : Gtk.FilterMatch.SOME;
        }
    }

    static Quark key_quark = Quark.from_string ("inspector-collation-key");

    NameFilter filter = new NameFilter ();
    Gtk.FilterListModel filtered;
    Gtk.SortListModel sorted;

    public ListModel items { get { return sorted; } }
    public Order order { get; set; }

    /** The items may have changed, and nothing more is about to. */
    public signal void settled ();

    construct {
        filtered = new Gtk.FilterListModel (null, filter) { incremental = true };
        sorted = new Gtk.SortListModel (filtered, null) { incremental = true };
        filtered.notify["pending"].connect (check_settled);
        sorted.notify["pending"].connect (check_settled);
        notify["order"].connect (sort);
    }

    public void set_document (Mlattr.Document document) {
        filtered.model = document;
        document.items_changed.connect (check_settled);
    }

    public void search (string text) {
        if (filter.folded_text != text.casefold ()) {
            filter.folded_text = text.casefold ();
            filter.changed (DIFFERENT);
        }
        check_settled ();
    }

    /** The models say that they are done just before they announce their last change. */
    void check_settled () {
        Idle.add (() => {
            if (filtered.pending == 0 && sorted.pending == 0) {
                settled ();
            }
            return Source.REMOVE;
        });
    }

    void sort () {
        switch (order) {
        case FILE:
            sorted.sorter = null;
            break;
        case NAME:
            sorted.sorter = new Gtk.CustomSorter ((CompareDataFunc) compare_names);
            break;
        case SIZE:
            sorted.sorter = new Gtk.CustomSorter ((CompareDataFunc) compare_sizes);
            break;
        }
        check_settled ();
    }

    static int compare_sizes (Mlattr.Constant a, Mlattr.Constant b) {
        return (int) (a.get_size () < b.get_size ()) - (int) (a.get_size () > b.get_size ());
    }

    static int compare_names (Mlattr.Constant a, Mlattr.Constant b) {
        return strcmp (get_key (a), get_key (b));
    }

    /** Puts layer2 before layer10. A key is slow to make, so the constant keeps it. */
    static unowned string get_key (Mlattr.Constant constant) {
        if (constant.get_qdata<unowned string?> (key_quark) == null) {
            var key = constant.get_name ().collate_key_for_filename ();
            constant.set_qdata<string> (key_quark, (owned) key);
        }
        return constant.get_qdata<unowned string> (key_quark);
    }
}
