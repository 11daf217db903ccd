// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Order {
    FILE,
    NAME,
    SIZE
}

/** A document's constants, searched and sorted in small steps so that the window keeps drawing. */
class Inspector.ConstantList : Object {
    /**
     * A search looks at every constant. Without a search, those that are no weights may be hidden.
     */
    class Filter : Gtk.Filter {
        public string[] folded_words = {};
        public bool hides_structure;

        /** If this is set, it replaces the search: the words `h.1` would also match `h.10`. */
        public GenericSet<Mlattr.Constant>? group;

        public override bool match (Object? item) {
            var constant = (Mlattr.Constant) item;

            if (group != null) {
                return constant in group;
            }
            if (folded_words.length == 0) {
                return !hides_structure || was_weight (constant);
            }
            foreach (unowned var word in folded_words) {
                if (!(word in get_search_text (constant))) {
                    return false;
                }
            }
            return true;
        }

        public override Gtk.FilterMatch get_strictness () {
            return folded_words.length > 0 || hides_structure ? Gtk.FilterMatch.SOME
                                                              : Gtk.FilterMatch.ALL;
        }
    }

    static Quark role_quark = Quark.from_string ("inspector-role");
    static Quark text_quark = Quark.from_string ("inspector-search-text");
    static Quark key_quark = Quark.from_string ("inspector-collation-key");

    Filter filter = new Filter ();
    Gtk.FilterListModel filtered;
    Gtk.SortListModel sorted;
    string search_text = "";
    bool has_weights;

    public ListModel items { get { return sorted; } }
    public Order order { get; set; }

    /**
     * Whether to list constants that are no weights. For a model without weights they are always
     * listed.
     */
    public bool shows_structure { get; set; }

    /** Emitted when filtering and sorting have finished. */
    public signal void settled ();

    construct {
        filtered = new Gtk.FilterListModel (null, filter) { incremental = true };
        sorted = new Gtk.SortListModel (filtered, null) { incremental = true };
        filtered.notify["pending"].connect (check_settled);
        sorted.notify["pending"].connect (check_settled);
        notify["order"].connect (sort);
        notify["shows-structure"].connect (refilter);
        sort ();
    }

    public void set_document (Mlattr.Document document, bool has_weights) {
        this.has_weights = has_weights;
        filtered.model = null;
        filter.group = null;
        refilter ();
        filtered.model = document;
        document.items_changed.connect (check_settled);
    }

    public bool admits (Mlattr.Constant constant) {
        return filter.match (constant);
    }

    /** Each word must be in the name, the type, or an operation or a location of the constant. */
    public void search (string text) {
        if (search_text != text.strip ()) {
            search_text = text.strip ();
            filter.group = null;
            refilter ();
        }
        check_settled ();
    }

    /** Lists just these constants, until there is a search for something other than the title. */
    public void show_group (string title, GenericSet<Mlattr.Constant> members) {
        search_text = title.strip ();
        filter.group = members;
        refilter ();
    }

    void refilter () {
        filter.folded_words = search_text.casefold ().split (" ");
        filter.hides_structure = has_weights && !shows_structure;
        filter.changed (DIFFERENT);
        check_settled ();
    }

    /**
     * The check waits for idle, because the models clear `pending` just before they announce their
     * last change.
     */
    void check_settled () {
        Idle.add (() => {
            if (filtered.pending == 0 && sorted.pending == 0) {
                settled ();
            }
            return Source.REMOVE;
        });
    }

    void sort () {
        var sorter = new Gtk.MultiSorter ();

        sorter.append (new Gtk.CustomSorter ((CompareDataFunc) compare_roles));
        if (order == NAME) {
            sorter.append (new Gtk.CustomSorter ((CompareDataFunc) compare_names));
        } else if (order == SIZE) {
            sorter.append (new Gtk.CustomSorter ((CompareDataFunc) compare_sizes));
        }
        sorted.sorter = sorter;
        check_settled ();
    }

    static int compare_roles (Mlattr.Constant a, Mlattr.Constant b) {
        return (int) was_weight (b) - (int) was_weight (a);
    }

    static int compare_sizes (Mlattr.Constant a, Mlattr.Constant b) {
        return (int) (a.get_size () < b.get_size ()) - (int) (a.get_size () > b.get_size ());
    }

    static int compare_names (Mlattr.Constant a, Mlattr.Constant b) {
        return strcmp (get_key (a), get_key (b));
    }

    /**
     * Returns a key that sorts layer2 before layer10. It is slow to make, so it is cached on the
     * constant.
     */
    static unowned string get_key (Mlattr.Constant constant) {
        if (constant.get_qdata<unowned string?> (key_quark) == null) {
            var key = constant.get_name ().collate_key_for_filename ();
            constant.set_qdata<string> (key_quark, (owned) key);
        }
        return constant.get_qdata<unowned string> (key_quark);
    }

    /** The first answer is cached, so that an edit never moves or hides a row. */
    static bool was_weight (Mlattr.Constant constant) {
        if (constant.get_qdata<int> (role_quark) == 0) {
            constant.set_qdata<int> (role_quark, constant.is_weight ? 1 : -1);
        }
        return constant.get_qdata<int> (role_quark) > 0;
    }

    /** Returns the text that a search looks in, which is cached on the constant. */
    static unowned string get_search_text (Mlattr.Constant constant) {
        if (constant.get_qdata<unowned string?> (text_quark) == null) {
            var text = new StringBuilder (string.join (
                "\n", constant.name, Format.value_type (constant), constant.owner ?? "",
                constant.get_attribute () ?? "", constant.function ?? ""));

            foreach (var user in constant.get_users ()) {
                text.append_printf ("\n%s\n%s", user.operation, user.location ?? "");
            }
            foreach (var user in constant.get_reaches ()) {
                text.append_printf ("\n%s\n%s", user.operator_name, user.location ?? "");
            }
            constant.set_qdata<string> (text_quark, text.str.casefold ());
        }
        return constant.get_qdata<unowned string> (text_quark);
    }
}
