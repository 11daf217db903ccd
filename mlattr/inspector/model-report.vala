// SPDX-License-Identifier: LGPL-2.1-or-later

/** What the overview says of a model without reading its data. Make it in a thread. */
class Inspector.ModelReport {
    /** An importer may rename a layer's largest weights, and the layer would then look tiny. */
    const double MIN_SHARE_IN_LAYERS = 0.9;

    /** One way to divide the weights. */
    public class Grouping {
        public string title;
        public GenericArray<Entry> entries;
    }

    delegate string? FindGroup (Mlattr.Constant weight);

    class Part {
        public string? name;
        public uint n_weights;
        public uint64 size;
    }

    public GenericArray<Entry> facts = new GenericArray<Entry> ();
    public GenericArray<Grouping> groupings = new GenericArray<Grouping> ();
    public GenericArray<Entry> functions = new GenericArray<Entry> ();
    public GenericArray<Entry> operations = new GenericArray<Entry> ();

    public ModelReport (Mlattr.Document document, Cancellable cancellable) throws Error {
        var info = document.get_info ();

        list_facts (info);
        list_program (info);

        var layers = split (document, (weight) => weight.guess_layer (), cancellable);
        if (count_named (layers) > 1 && measure_named (layers) >= MIN_SHARE_IN_LAYERS) {
            add_grouping (_("By Layer"), layers, _("Unknown Layer"));
        }

        var operators = split (document, find_operator, cancellable);
        if (count_named (operators) > 0) {
            add_grouping (_("By Operation"), operators, _("Not Used"));
        }
        add_grouping (_("By Element Type"), split_by_type (info), null);
    }

    static string? find_operator (Mlattr.Constant weight) {
        uint n_all;
        var reaches = weight.get_first_reaches (1, out n_all);

        return reaches.length > 0 ? reaches[0].operator_name : null;
    }

    static uint count_named (GenericArray<Part> parts) {
        uint count = 0;

        foreach (var part in parts) {
            count += (uint) (part.name != null);
        }
        return count;
    }

    /** Gives the share of all bytes that is in parts with a name. */
    static double measure_named (GenericArray<Part> parts) {
        double named = 0, total = 0;

        foreach (var part in parts) {
            named += part.name != null ? part.size : 0;
            total += part.size;
        }
        return named / total;
    }

    void list_facts (Mlattr.Info info) {
        var format = Format.file_format (info.get_format ());

        if (info.get_version () >= 0) {
            // TRANSLATORS: “Bytecode, version 6”
            format = _("%s, version %d").printf (format, info.get_version ());
        }
        facts.add (new Entry (_("Format"), null, format));
        if (info.get_producer () != null) {
            facts.add (new Entry (_("Producer"), null, info.get_producer ()));
        }
        if (info.list_dialects ().length > 0) {
            facts.add (new Entry (_("Dialects"), null, string.joinv (", ", info.list_dialects ())));
        }
        facts.add (new Entry (_("Weights"), null, Format.integer (info.count_weights (null))));
        facts.add (new Entry (_("Their Elements"), null,
                              Format.integer (info.count_elements (null))));
        facts.add (new Entry (_("Their Size"), null, Format.bytes (info.count_bytes (null))));
    }

    void list_program (Mlattr.Info info) {
        for (uint i = 0; i < info.get_n_functions (); i++) {
            functions.add (new Entry (info.get_function_name (i),
                                      info.get_function_type (i)?.to_string ()));
        }
        foreach (var name in info.list_operations ()) {
            operations.add (new Entry (name, null, Format.integer (info.count_operations (name))));
        }
    }

    static GenericArray<Part> split_by_type (Mlattr.Info info) {
        var parts = new GenericArray<Part> ();

        foreach (var type in info.get_element_types ()) {
            parts.add (new Part () {
                name = type.describe (),
                n_weights = info.count_weights (type),
                size = info.count_bytes (type),
            });
        }
        return parts;
    }

    static GenericArray<Part> split (Mlattr.Document document, FindGroup find_group,
                                     Cancellable cancellable) throws Error {
        var parts = new GenericArray<Part> ();
        var by_name = new HashTable<string, Part> (str_hash, str_equal);

        foreach (var constant in document) {
            cancellable.set_error_if_cancelled ();
            if (!constant.is_weight) {
                continue;
            }

            var name = find_group (constant);
            var part = by_name[name ?? ""];
            if (part == null) {
                part = new Part () { name = name };
                by_name[name ?? ""] = part;
                parts.add (part);
            }
            part.n_weights++;
            part.size += constant.size;
        }
        return parts;
    }

    /** Lists the largest part first, each with its share of all bytes. */
    void add_grouping (string title, GenericArray<Part> parts, string? rest_title) {
        var entries = new GenericArray<Entry> ();
        var total = 0.0;

        parts.sort ((a, b) => (int) (a.size < b.size) - (int) (a.size > b.size));
        foreach (var part in parts) {
            total += part.size;
        }
        foreach (var part in parts) {
            var detail = "%s · %s"
                .printf (Format.weights (part.n_weights), Format.bytes (part.size));

            entries.add (new Entry (part.name ?? rest_title, null, detail) {
                share = total > 0 ? part.size / total : 0,
                search_text = part.name,
            });
        }
        groupings.add (new Grouping () { title = title, entries = entries });
    }
}
