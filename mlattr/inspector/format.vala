// SPDX-License-Identifier: LGPL-2.1-or-later

/* How facts are spelled. All of it is plain text, never markup. */
namespace Inspector.Format {
    const int MAX_NAME = 300;
    const int MAX_FILE_NAME = 100;

    string number (double value) {
        var buffer = new char[double.DTOSTR_BUF_SIZE];
        return value.is_nan () ? "—" : value.format (buffer, "%.4g");
    }

    string integer (uint64 value) {
        return ("%'" + uint64.FORMAT).printf (value);
    }

    string count (uint64 n, string noun) {
        return "%s %s%s".printf (integer (n), noun, n == 1 ? "" : "s");
    }

    /** A name may be any length, and laying out megabytes of text would freeze the window. */
    string name (Mlattr.Constant constant) {
        unowned var text = constant.get_name ();
        return text.char_count () > MAX_NAME
            ? text.substring (0, text.index_of_nth_char (MAX_NAME)) + "…"
            : text;
    }

    string size (Mlattr.Constant constant) {
        return constant.get_storage () == NO_DATA
            ? "no data"
            : format_size (constant.get_size (), IEC_UNITS);
    }

    string value_type (Mlattr.Constant constant) {
        return constant.get_value_type ()?.describe () ?? "unknown type";
    }

    /** Such as `[2, 0, 5] = 0.25`. */
    string element (Mlattr.ElementsAttr value, int64 index) throws Error {
        string[] parts = {};
        foreach (var coordinate in coordinates_of (index, value.get_shaped_type ().get_shape ())) {
            parts += coordinate.to_string ();
        }
        return "[%s] = %s".printf (string.joinv (", ", parts),
                                   Mlattr.format_element (value.get_element (index)));
    }

    string file_name (File file) {
        return Mlattr.escape_text (file.get_basename () ?? file.get_uri ());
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
