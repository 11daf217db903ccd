// SPDX-License-Identifier: LGPL-2.1-or-later

/** A document and the file that it belongs in. Each operation happens whole or not at all. */
class Inspector.ModelFile : Object {
    delegate void Writer (OutputStream stream) throws Error;

    /** A smaller file is copied in no time. */
    const int64 MIN_MAPPED_SIZE = 16 << 20;

    FileWatch watch;

    public Mlattr.Document document { get; private set; }
    public File file { get { return watch.file; } }
    public bool is_modified { get; private set; }

    /** The file may have changed. */
    public signal void touched ();

    public async ModelFile.load (File file, Activity activity) throws Error {
        Mlattr.Document? mapped = null;

        yield start_watching (file);
        yield run_in_thread (() => {
            var bytes = try_to_map (file);
            if (bytes != null) {
                mapped = new Mlattr.Document.from_bytes (bytes);
            }
        });
        activity.set_error_if_cancelled ();
        document = mapped;
        if (document == null) {
            document = yield Mlattr.Document.load_async (file, activity, activity.report);
        }
    }

    public async bool has_changed_on_disk () {
        return yield watch.has_changed ();
    }

    public async void save (File target, Activity activity) throws Error {
        yield document.save_async (target, activity, activity.report);
        yield start_watching (target);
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
                throw new Mlattr.DataError.NO_DATA (_("No constant in this file has numbers."));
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

    /** Returns null if the file had better be copied, which also tells what is wrong with it. */
    static Bytes? try_to_map (File file) {
        try {
            if (file.is_native ()
                && file.query_info (FileAttribute.STANDARD_SIZE, NONE).get_size () >= MIN_MAPPED_SIZE) {
                return Mlattr.lease_file (file.get_path ());
            }
        } catch (Error error) {
            debug ("Copying instead of mapping: %s", error.message);
        }
        return null;
    }

    async void start_watching (File watched) {
        watch = yield new FileWatch (watched);
        watch.touched.connect (() => touched ());
    }
}
