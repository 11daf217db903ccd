// SPDX-License-Identifier: LGPL-2.1-or-later

/** Where a constant stands in the program. It looks only while it is on the screen. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/context-view.ui")]
class Inspector.ContextView : Adw.Bin {
    const uint N_LINES_AROUND = 4;

    [GtkChild] unowned EntryList context_facts;
    [GtkChild] unowned EntryList users;
    [GtkChild] unowned Adw.PreferencesGroup excerpt_group;
    [GtkChild] unowned Gtk.Label excerpt;

    LatestJob job = new LatestJob ();
    ModelFile? model;
    Mlattr.Constant? constant;

    construct {
        map.connect (() => refresh.begin ());
    }

    public void show_constant (ModelFile? model, Mlattr.Constant? constant) {
        job.cancel ();
        this.model = model;
        this.constant = constant;
        if (get_mapped ()) {
            refresh.begin ();
        }
    }

    async void refresh () {
        var source = model;
        var shown = constant;
        string[]? lines = null;
        uint64 first_line = 0, own_line = 0;

        if (shown == null) {
            return;
        }

        context_facts.show_entries (list_facts (shown));
        users.show_entries (list_users (shown));
        excerpt.label = "";
        excerpt_group.visible = source.document.format != WEIGHTS;
        if (!excerpt_group.visible) {
            return;
        }

        try {
            yield job.run ((cancellable) => {
                lines = source.get_program_text (cancellable).quote (shown, N_LINES_AROUND,
                                                                     out first_line, out own_line);
            });
            show_lines (lines, first_line, own_line);
        } catch (IOError.CANCELLED error) {
            // Another constant has the view now.
        } catch (Error error) {
            excerpt.label = Markup.escape_text (Mlattr.escape_text (error.message));
        }
    }

    static GenericArray<Entry> list_facts (Mlattr.Constant constant) {
        var facts = new GenericArray<Entry> ();

        add_fact (facts, _("Role"), constant.is_weight ? _("Weight") : _("Structure"));
        add_fact (facts, _("Owner"), constant.owner);
        add_fact (facts, _("Attribute"), constant.get_attribute ());
        add_fact (facts, _("Function"), constant.function);
        add_fact (facts, _("Scope"), constant.dup_scope ());
        add_fact (facts, _("Key"), constant.dup_key ());
        if (constant.get_line () > 0) {
            add_fact (facts, _("Line"), Format.integer (constant.get_line ()));
        }
        if (constant.get_quant_type () != null) {
            facts.add (new Entry (_("Quantization"), constant.get_quant_type ().to_string ()));
        }
        return facts;
    }

    static void add_fact (GenericArray<Entry> facts, string title, string? value) {
        if (value != null && value != "") {
            facts.add (new Entry (title, null, value));
        }
    }

    static GenericArray<Entry> list_users (Mlattr.Constant constant) {
        var entries = new GenericArray<Entry> ();

        foreach (var user in constant.get_reaches ()) {
            entries.add (new Entry (user.operator_name, user.location));
        }
        return entries;
    }

    void show_lines (string[] lines, uint64 first_line, uint64 own_line) {
        var width = (first_line + lines.length - 1).to_string ().length;
        var has_numbers = constant.get_line () > 0;
        string[] marked = {};

        for (var i = 0; i < lines.length; i++) {
            var number = has_numbers ? "%*s  ".printf (width, (first_line + i).to_string ()) : "";
            var line = Markup.printf_escaped ("<span alpha='55%%'>%s</span>%s", number, lines[i]);

            marked += first_line + i == own_line ? @"<b>$line</b>" : line;
        }
        excerpt.label = string.joinv ("\n", marked);
        excerpt_group.description = has_numbers ? null : _("Printed from the bytecode");
    }
}
