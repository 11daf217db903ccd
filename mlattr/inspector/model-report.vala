// SPDX-License-Identifier: LGPL-2.1-or-later

/** Collects what the overview shows without reading tensor data. Create it in a thread. */
class Inspector.ModelReport {
    /** One way to divide the weights. */
    public class Grouping {
        public string title;
        public GenericArray<Entry> entries;
    }

    delegate string? FindGroup (Mlattr.Constant weight);

    class Part {
        public string? name;
        public GenericSet<Mlattr.Constant> weights =
            new GenericSet<Mlattr.Constant> (direct_hash, direct_equal);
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

        if (document.has_layers ()) {
            add_grouping (_("By Layer"),
                          split (document, (weight) => weight.guess_layer (), cancellable),
                          _("Unknown Layer"));
        }

        var operators = split (document, find_operator, cancellable);
        if (operators.length > 1 || (operators.length == 1 && operators[0].name != null)) {
            add_grouping (_("By Operation"), operators, _("Not Used"));
        }
        add_grouping (_("By Element Type"), split (document, find_element_type, cancellable),
                      _("Unknown Type"));
    }

    static string? find_element_type (Mlattr.Constant weight) {
        if (weight.get_value_type () == null) {
            return null;
        }

        var type = weight.get_value_type ().get_element_type ();
        var quantized = type as Mlattr.QuantizedType;
        return quantized != null ? quantized.get_storage_type ().describe () : type.describe ();
    }

    static string? find_operator (Mlattr.Constant weight) {
        uint n_all;
        var reaches = weight.get_first_reaches (1, out n_all);

        return reaches.length > 0 ? reaches[0].operator_name : null;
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
        facts.add (new Entry (_("Their Size"), null,
                              describe_size (info.count_weights (null), info.count_bytes (null))));
    }

    /** Weights that were elided take no bytes, which says nothing of their size. */
    static string describe_size (uint n_weights, uint64 size) {
        return n_weights > 0 && size == 0 ? _("no data") : Format.bytes (size);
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
            part.weights.add (constant);
            part.size += constant.size;
        }
        return parts;
    }

    /** Lists the largest part first, each with its share of all bytes. */
    void add_grouping (string title, GenericArray<Part> parts, string rest_title) {
        var entries = new GenericArray<Entry> ();
        var total = 0.0;

        parts.sort ((a, b) => (int) (a.size < b.size) - (int) (a.size > b.size));
        foreach (var part in parts) {
            total += part.size;
        }
        foreach (var part in parts) {
            var detail = "%s · %s".printf (Format.weights (part.weights.length),
                                           describe_size (part.weights.length, part.size));

            entries.add (new Entry (part.name ?? rest_title, null, detail) {
                share = total > 0 ? part.size / total : -1,
                members = part.weights,
            });
        }
        groupings.add (new Grouping () { title = title, entries = entries });
    }
}
