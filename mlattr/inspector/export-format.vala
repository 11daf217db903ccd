// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.ExportFormat {
    NPY,
    SAFETENSORS,
    IRPA;

    public unowned string get_suffix () {
        switch (this) {
        case NPY:
            return ".npy";
        case SAFETENSORS:
            return ".safetensors";
        default:
            return ".irpa";
        }
    }

    public Mlattr.ExtractFormat to_library () {
        switch (this) {
        case NPY:
            return Mlattr.ExtractFormat.NPY;
        case SAFETENSORS:
            return Mlattr.ExtractFormat.SAFETENSORS;
        default:
            return Mlattr.ExtractFormat.IRPA;
        }
    }

    public unowned string get_title () {
        switch (this) {
        case NPY:
            return _("NumPy Arrays");
        case SAFETENSORS:
            return _("Safetensors Files");
        default:
            return _("IREE Parameter Archives");
        }
    }

    /** Chooses the format by the file's name, so that the suffix always matches the contents. */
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
