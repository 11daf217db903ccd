// SPDX-License-Identifier: LGPL-2.1-or-later

/** A document and the file that it belongs in. Each operation happens whole or not at all. */
class Inspector.ModelFile : Object {
    delegate void Writer (OutputStream stream) throws Error;

    /** Tells one version of the file from the next, where the file system can. */
    string? etag;

    public Mlattr.Document document { get; private set; }
    public File file { get; private set; }
    public bool is_modified { get; private set; }

    public async ModelFile.load (File file, Activity activity) throws Error {
        this.file = file;
        etag = yield query_etag (activity);
        document = yield Mlattr.Document.load_async (file, activity, activity.report);
    }

    public async bool has_changed_on_disk () {
        var current = yield query_etag (null);
        return current != null && current != etag;
    }

    public async void save (File target, Activity activity) throws Error {
        yield document.save_async (target, activity, activity.report);
        file = target;
        etag = yield query_etag (null);
        is_modified = false;
    }

    public async void replace (Mlattr.Constant constant, File npy, Activity activity) throws Error {
        Mlattr.ElementsAttr? value = null;

        yield run_in_thread (() => {
            constant.check ();
            var view = new Mlattr.View.from_npy (Mlattr.read_file (npy, activity));
            value = new Mlattr.DenseElementsAttr.from_view (view, constant.get_value_type ());
        });
        activity.set_error_if_cancelled ();

        // The list hears of an edit in the thread that makes it, so this part stays here.
        document.replace (constant.get_name (), value);
        is_modified = true;
    }

    /** Writes safetensors if the target's name asks for that, and otherwise .npy. */
    public async void export (Mlattr.Constant constant, File target, Activity activity)
            throws Error {
        yield write (target, activity, (stream) => {
            if (target.get_basename ().has_suffix (".safetensors")) {
                string[] names = { constant.get_name () };
                document.export_safetensors (names, stream, activity, activity.report);
            } else {
                constant.get_value ().get_view ().write_npy (stream, activity);
            }
        });
    }

    /** Returns how many constants were left out for lack of numbers. */
    public async uint export_all (File target, Activity activity) throws Error {
        uint n_left_out = 0;

        yield write (target, activity, (stream) => {
            string[] names = {};
            for (uint i = 0; i < document.get_n_constants (); i++) {
                var constant = document.get_constant (i);
                if (is_exportable (constant)) {
                    names += constant.get_name ();
                }
            }
            if (names.length == 0) {
                throw new Mlattr.DataError.NO_DATA ("No constant in this file has numbers.");
            }
            n_left_out = document.get_n_constants () - names.length;
            document.export_safetensors (names, stream, activity, activity.report);
        });
        return n_left_out;
    }

    public static bool is_exportable (Mlattr.Constant constant) {
        try {
            return constant.check_exportable ();
        } catch (Error error) {
            return false;
        }
    }

    /** A constant without data qualifies: it can be given some. */
    public static bool is_replaceable (Mlattr.Constant constant) {
        var type = constant.get_value_type ();
        return type != null && type.get_element_type ().get_element_size () > 0;
    }

    static async void write (File target, Activity activity, owned Writer writer) throws Error {
        yield run_in_thread (() => {
            var stream = new Mlattr.SaveStream (target);
            writer (stream);
            stream.commit (activity);
        });
    }

    async string? query_etag (Cancellable? cancellable) {
        try {
            var info = yield file.query_info_async (
                FileAttribute.ETAG_VALUE, NONE, Priority.DEFAULT, cancellable);
            return info.get_attribute_string (FileAttribute.ETAG_VALUE);
        } catch (Error error) {
            return null;
        }
    }
}
