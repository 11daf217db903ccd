// SPDX-License-Identifier: LGPL-2.1-or-later

/* These functions format values for display. They return plain text, never markup. */
namespace Inspector.Format {
    const int MAX_TEXT = 300;
    const int MAX_FILE_NAME = 100;

    /**
     * Formats a number, with extra digits if they are needed to tell apart values within `span`.
     */
    string number (double value, double span = 0, int digits = 4) {
        var buffer = new char[double.DTOSTR_BUF_SIZE];
        var precision = (double) digits;

        if (value.is_nan ()) {
            return "nan";
        }
        if (span > 0 && value.abs () > span) {
            precision += Math.floor (Math.log10 (value.abs () / span));
        }
        if (1 <= value.abs () < 1e7) {
            precision = double.max (precision, Math.floor (Math.log10 (value.abs ())) + 1);
        }
        return value.format (buffer, "%%.%dg".printf ((int) double.min (precision, 17)));
    }

    string percent (double share) {
        return number (100 * share, 0, 3) + (share.is_finite () ? "%" : "");
    }

    /** Formats a minimum or a maximum as an element of its type. */
    string extreme (double value, Mlattr.Type element_type) {
        if (element_type is Mlattr.ComplexType) {
            return number (value, 0, 9);
        }
        try {
            return Mlattr.format_element (new Mlattr.FloatAttr (element_type, value));
        } catch (Error not_a_float) {
            return number (value, 0, 16);
        }
    }

    /** A locale that does not group digits, such as C, gets commas. */
    string integer (uint64 value) {
        var text = new StringBuilder (("%'" + uint64.FORMAT).printf (value));

        if (text.str == value.to_string ()) {
            for (var position = text.len - 3; position > 0; position -= 3) {
                text.insert (position, ",");
            }
        }
        return text.str;
    }

    /**
     * Adds digit separators to the counts in a phrase from the library, such as
     * `3 of 4096 elements`.
     */
    string counts_in (string phrase) {
        var words = phrase.split (" ");
        uint64 count;

        for (var i = 0; i + 1 < words.length; i++) {
            if (uint64.try_parse (words[i], out count, null, 10) && words[i][0].isdigit ()) {
                words[i] = integer (count);
            }
        }
        return string.joinv (" ", words);
    }

    string more (uint n) {
        return ngettext ("%s More", "%s More", n).printf (integer (n));
    }

    string area (int64 height, int64 width) {
        return "%s × %s".printf (integer (height), integer (width));
    }

    string elements (uint64 n) {
        return ngettext ("%s element", "%s elements", (ulong) n).printf (integer (n));
    }

    string constants (uint n) {
        return ngettext ("%s constant", "%s constants", n).printf (integer (n));
    }

    string weights (uint n) {
        return ngettext ("%s weight", "%s weights", n).printf (integer (n));
    }

    string bytes (uint64 n) {
        return format_size (n, IEC_UNITS);
    }

    /** Text from a file may be any length, and laying out megabytes would freeze the window. */
    string shorten (string text) {
        return text.char_count () > MAX_TEXT
            ? text.substring (0, text.index_of_nth_char (MAX_TEXT)) + "…"
            : text;
    }

    string name (Mlattr.Constant constant) {
        return shorten (constant.name);
    }

    /**
     * Returns the location of a constant whose name is generated, and so tells nothing; or else
     * null.
     */
    string? origin (Mlattr.Constant constant) {
        var location = constant.has_generated_name () ? constant.find_location () : null;
        return location != null ? shorten (location) : null;
    }

    string size (Mlattr.Constant constant) {
        return constant.has_data () ? bytes (constant.size) : _("no data");
    }

    string file_format (Mlattr.FileFormat format) {
        switch (format) {
        case TEXT:
            return _("Text");
        case BYTECODE:
            return _("Bytecode");
        default:
            return _("Weights");
        }
    }

    string value_type (Mlattr.Constant constant) {
        return constant.get_value_type ()?.describe () ?? _("unknown type");
    }

    /** Returns a title such as `op12 stablehlo.add`. */
    string operation (Mlattr.ListingLine line) {
        return "op%u %s".printf (line.get_id (), shorten (line.get_operator ()));
    }

    /**
     * Returns a shape such as `2×?×8` for a builtin or a torch type. A type without dimensions is
     * returned as it is.
     */
    string shape (string? type) {
        var dimensions = /^(?|\w+<([\d?x]+)x|!torch\.v?tensor<\[([\d?,]+)\])/;
        MatchInfo match;

        if (type == null) {
            return "?";
        }
        if (dimensions.match (type, 0, out match)) {
            return match.fetch (1).replace ("x", "×").replace (",", "×");
        }
        return type;
    }

    /** Returns text such as `[2, 0, 5]`, or `[2, 0, :]` for a whole axis. */
    string coordinates (Mlattr.ElementsAttr value, int64 index, int whole_axis = -1) {
        string[] parts = {};
        foreach (var coordinate in coordinates_of (index, value.get_shaped_type ().get_shape ())) {
            parts += parts.length == whole_axis ? ":" : coordinate.to_string ();
        }
        return "[%s]".printf (string.joinv (", ", parts));
    }

    /** Returns text such as `[2, 0, 5] = 0.25`. */
    string element (Mlattr.ElementsAttr value, int64 index) throws Error {
        return "%s = %s".printf (coordinates (value, index),
                                 Mlattr.format_element (value.get_element (index)));
    }

    string file_name (File file) {
        return Mlattr.escape_text (file.get_basename () ?? file.get_uri ());
    }

    string with_suffix (File file, string suffix) {
        var name = file_name (file);
        return name.substring (0, name.last_index_of_char ('.')) + suffix;
    }

    /** A constant's name comes from the file, so it must not name a folder or a hidden file. */
    string suggested_file_name (Mlattr.Constant constant, string suffix) {
        var name = new StringBuilder ();
        unowned var text = constant.get_name ();
        unichar c = 0;

        for (var i = 0; name.len < MAX_FILE_NAME && text.get_next_char (ref i, out c);) {
            var is_harmless = c.isalnum () || (name.len > 0 && (c == '.' || c == '-'));
            name.append_unichar (is_harmless ? c : '_');
        }
        return name.str + suffix;
    }
}
