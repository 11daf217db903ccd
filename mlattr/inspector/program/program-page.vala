// SPDX-License-Identifier: LGPL-2.1-or-later

/** The lines of the program, above the neighbors of the first one that is selected. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/program-page.ui")]
class Inspector.ProgramPage : Gtk.Box {
    [GtkChild] unowned Gtk.SearchEntry line_search_entry;
    [GtkChild] unowned Gtk.DropDown function_chooser;
    [GtkChild] unowned Gtk.ListView line_view;
    [GtkChild] unowned Adw.StatusPage no_lines;
    [GtkChild] unowned OperationView operation_view;

    Program? program;
    LineList? list;
    LineSearch? search;
    Gtk.MultiSelection selection = new Gtk.MultiSelection (null);
    string search_text = "";
    Array<uint>? matches;

    /** The first selected line. It stays chosen while a search or a fold hides it. */
    public Mlattr.ListingLine? line { get; private set; }

    public bool has_selection { get; private set; }

    public signal void followed (Destination destination);

    construct {
        line_view.model = selection;
        selection.selection_changed.connect (on_selection_changed);
        selection.items_changed.connect (on_selection_changed);
        function_chooser.expression =
            new Gtk.PropertyExpression (typeof (Gtk.StringObject), null, "string");
        function_chooser.notify["selected"].connect (narrow);
        line_search_entry.set_key_capture_widget (line_view);
    }

    public void show_model (ModelFile model) {
        string[] names = { _("All Functions") };

        list = null;
        selection.model = null;
        program = model.program;
        choose (null);
        forget_search ();
        search = new LineSearch (model.document);
        model.edited.connect (on_edited);

        foreach (var function in program.functions) {
            names += "@" + Format.shorten (function.get_symbol () ?? "");
        }
        function_chooser.model = new Gtk.StringList (names);
        function_chooser.visible = program.functions.length > 1;

        list = new LineList (program);
        selection.model = list;
        no_lines.visible = false;
    }

    public void cancel () {
        search?.cancel ();
    }

    public void start_search () {
        line_search_entry.grab_focus ();
    }

    /** Selects a line, and undoes whatever hides it. */
    public void go_to (Mlattr.ListingLine target) {
        if (matches != null && list.find (target) == Gtk.INVALID_LIST_POSITION) {
            forget_search ();
            narrow ();
        }
        if (get_function () != null && !Program.is_within (target, get_function ())) {
            function_chooser.selected = 0;
        }
        list.reveal (target);
        select (target);
        focus_line ();
    }

    public Selection get_selection () {
        return new Selection (program, new Gtk.SelectionFilterModel (selection));
    }

    Mlattr.ListingLine? get_function () {
        var index = function_chooser.selected;

        return 0 < index <= program.functions.length ? program.functions[index - 1] : null;
    }

    void forget_search () {
        cancel ();
        matches = null;
        line_search_entry.text = search_text = "";
    }

    void narrow () {
        if (list == null) {
            return;
        }

        list.narrow (get_function (), matches);
        no_lines.visible = list.get_n_items () == 0;
        if (line != null) {
            list.reveal (line);
            select (line);
        }
    }

    void select (Mlattr.ListingLine target) {
        var index = list.find (target);

        if (index != Gtk.INVALID_LIST_POSITION) {
            line_view.activate_action ("list.select-item", "(ubb)", index, false, false);
        }
        scroll_to (index);
    }

    void scroll_to (uint index) {
        if (index != Gtk.INVALID_LIST_POSITION) {
            line_view.activate_action ("list.scroll-to-item", "u", index);
        }
    }

    /** The list cannot scroll before its first layout, and a row is in place a frame later. */
    void focus_line () {
        var frame = 0;

        add_tick_callback ((page) => ((ProgramPage) page).continue_focusing (frame++));
    }

    bool continue_focusing (int frame) {
        if (line == null || !get_mapped ()) {
            return Source.REMOVE;
        }
        if (frame == 1) {
            scroll_to (list.find (line));
        } else if (frame == 2 && find_row () != null) {
            focus_row (find_row ());
        }
        return frame < 2;
    }

    Gtk.Widget? find_row () {
        for (var row = line_view.get_first_child (); row != null; row = row.get_next_sibling ()) {
            var shown = (row.get_first_child () as LineRow)?.line;

            if (row.get_mapped () && shown != null && shown.get_id () == line.get_id ()) {
                return row;
            }
        }
        return null;
    }

    /** A row at the edge moves to the middle, so that the lines on both sides of it show. */
    void focus_row (Gtk.Widget row) {
        Graphene.Rect bounds;

        row.compute_bounds (line_view, out bounds);
        row.grab_focus ();

        var offset = bounds.get_center ().y - line_view.get_height () / 2;
        if (offset.abs () + bounds.get_height () > line_view.get_height () / 2) {
            line_view.vadjustment.value += offset;
        }
    }

    void choose (Mlattr.ListingLine? chosen) {
        if (chosen == null || line == null || line.get_id () != chosen.get_id ()) {
            line = chosen;
            operation_view.show_line (program, line);
        }
    }

    /**
     * The search starts anew, because a line shows the value of a small constant, which may have
     * changed.
     */
    void on_edited (ModelFile model) {
        forget_search ();
        search = new LineSearch (model.document);
        narrow ();
    }

    void on_selection_changed () {
        var selected = selection.get_selection ();

        has_selection = !selected.is_empty ();
        if (has_selection) {
            choose ((Mlattr.ListingLine) list.get_item (selected.get_minimum ()));
        }
    }

    async void find (string text) {
        try {
            matches = yield search.find (text);
            narrow ();
        } catch (Error error) {
            // The program was listed once already, so only a newer search can end this one.
        }
    }

    [GtkCallback]
    void on_search_changed () {
        var text = line_search_entry.text.strip ();

        if (text == search_text) {
            return;
        }

        search_text = text;
        if (text != "") {
            find.begin (text);
        } else {
            cancel ();
            matches = null;
            narrow ();
        }
    }

    [GtkCallback]
    void on_search_stopped () {
        line_search_entry.text = "";
        line_view.grab_focus ();
    }

    [GtkCallback]
    void on_line_activated (uint index) {
        var activated = (Mlattr.ListingLine) list.get_item (index);

        if (list.shows_matches) {
            forget_search ();
            narrow ();
            focus_line ();
        } else {
            list.toggle_fold (activated);
        }
    }

    [GtkCallback]
    void on_followed (Destination destination) {
        followed (destination);
    }

    /** The link's own line is selected first, so that Back returns to it. */
    void on_link_followed (Mlattr.ListingLine from, Destination destination) {
        select (from);
        followed (destination);
    }

    void on_users_wanted (Mlattr.ListingLine from) {
        select (from);
        operation_view.show_users ();
    }

    /** The usual label would make the window as wide as the function's name. */
    [GtkCallback]
    void on_bind_function (Object object) {
        var item = (Gtk.ListItem) object;

        item.child = new Gtk.Label (((Gtk.StringObject) item.item).string) {
            xalign = 0,
            ellipsize = MIDDLE,
            max_width_chars = 40,
        };
    }

    [GtkCallback]
    void on_setup_row (Object item) {
        var row = new LineRow ();

        row.followed.connect (on_link_followed);
        row.users_wanted.connect (on_users_wanted);
        ((Gtk.ListItem) item).child = row;
    }

    [GtkCallback]
    void on_bind_row (Object object) {
        var item = (Gtk.ListItem) object;

        ((LineRow) item.child).show_line (program, list, (Mlattr.ListingLine) item.item);
    }
}
