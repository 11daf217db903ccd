// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows where a constant is in the program. It does that work only while it is mapped. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/context-view.ui")]
class Inspector.ContextView : Adw.Bin {
    [GtkChild] unowned EntryList context_facts;
    [GtkChild] unowned EntryList reaches;
    [GtkChild] unowned Adw.PreferencesGroup excerpt_group;
    [GtkChild] unowned Gtk.Label excerpt;

    LatestJob job = new LatestJob ();
    ModelFile? model;
    Mlattr.Constant? constant;

    public signal void chosen (Entry entry);

    construct {
        reaches.chosen.connect ((entry) => chosen (entry));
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

        if (shown == null) {
            return;
        }

        context_facts.show_entries (list_facts (source.program, shown));
        reaches.show_entries (list_reaches (source.program, shown));
        excerpt.label = "";
        excerpt_group.visible = source.document.format != WEIGHTS;
        if (!excerpt_group.visible) {
            return;
        }

        try {
            yield job.run ((cancellable) => {
                uint64 first_line, own_line;

                lines = source.get_program_text (cancellable).quote (shown, 0, out first_line,
                                                                     out own_line);
            });
            excerpt.label = string.joinv ("\n", lines).strip ();
            excerpt_group.description = shown.get_line () > 0 ? null
                                                              : _("Printed from the bytecode");
        } catch (IOError.CANCELLED error) {
            // The view has moved on to another constant.
        } catch (Error error) {
            excerpt.label = Mlattr.escape_text (error.message);
        }
    }

    static GenericArray<Entry> list_facts (Program program, Mlattr.Constant constant) {
        var facts = new GenericArray<Entry> ();
        var is_in_function = program.find_function (constant.function ?? "") != null;

        add_fact (facts, _("Role"), constant.is_weight ? _("Weight") : _("Structure"));
        add_fact (facts, _("Owner"), constant.get_operator ());
        add_fact (facts, _("Attribute"), constant.get_attribute ());
        add_fact (facts, is_in_function ? _("Function") : _("Module"), constant.function);
        add_fact (facts, _("Scope"), constant.dup_scope ());
        add_fact (facts, _("Key"), constant.dup_key ());
        if (constant.get_line () > 0) {
            add_fact (facts, _("Line"), constant.get_line ().to_string ());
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

    static GenericArray<Entry> list_reaches (Program program, Mlattr.Constant constant) {
        var entries = new GenericArray<Entry> ();

        foreach (var user in constant.get_reaches ()) {
            var line = program.find_operation ((int) user.id);
            var title = "op%u %s".printf (user.id, user.operator_name);

            entries.add (new Entry (title, user.location) {
                destination = line != null ? new Destination.of_line (line) : null,
            });
        }
        return entries;
    }
}
