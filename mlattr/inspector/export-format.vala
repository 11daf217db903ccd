// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.ExportFormat {
    NPY,
    SAFETENSORS;

    public unowned string get_suffix () {
        return this == NPY ? ".npy" : ".safetensors";
    }

    public unowned string get_title () {
        return this == NPY ? _("NumPy Arrays") : _("Safetensors Files");
    }

    /** The name decides, so that no file's suffix belies what it holds. */
    public static ExportFormat choose (File target, ExportFormat[] offered) throws IOError {
        string[] suffixes = {};

        foreach (var format in offered) {
            if (target.get_basename ().has_suffix (format.get_suffix ())) {
                return format;
            }
            suffixes += format.get_suffix ();
        }
        // TRANSLATORS: “.npy or .safetensors”
        var expected = string.joinv (_(" or "), suffixes);
        throw new IOError.INVALID_FILENAME (_("The name “%s” must end in %s."),
                                            Format.file_name (target), expected);
    }
}
