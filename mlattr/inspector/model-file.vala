// SPDX-License-Identifier: LGPL-2.1-or-later

/** A document and the file that it belongs in. Each operation happens whole or not at all. */
class Inspector.ModelFile : Object {
    /** A smaller file is read into memory, which is quick enough. */
    const int64 MIN_MAPPED_SIZE = 16 << 20;

    const uint MAX_UNDO_LEVELS = 32;

    FileWatch watch;
    GenericArray<FileWatch> parameter_watches = new GenericArray<FileWatch> ();
    Mlattr.ProgramText? program_text;

    public Mlattr.Document document { get; private set; }
    public Program program { get; private set; }
    public File file { get { return watch.file; } }
    public bool is_modified { get { return document.modified; } }
    public bool is_editable { get { return document.format != WEIGHTS; } }

    /** How many parameters have no data yet. */
    public uint n_unbound { get; private set; }

    /** The number of weights when the file was opened. */
    public uint n_weights { get; private set; }

    /** Emitted when the file, or one of its parameter files, may have changed. */
    public signal void touched ();

    /** Emitted when constants have got new values. */
    public signal void edited ();

    public async ModelFile.load (File file, Activity activity) throws Error {
        Mlattr.Document? mapped = null;
        Program? listed = null;
        uint count = 0;

        watch = yield make_watch (file);
        yield run_in_thread (() => {
            var bytes = try_to_map (file);
            if (bytes != null) {
                mapped = new Mlattr.Document.from_bytes (bytes);
            }
        });
        document = mapped;
        if (document == null) {
            document = yield Mlattr.Document.load_async (file, activity, activity.report);
        }
        document.set_max_undo_levels (MAX_UNDO_LEVELS);

        // The first query for users reads the whole program, so it is made here, off the main
        // thread.
        yield run_in_thread (() => {
            document[0]?.get_users ();
            count = document.get_info ().count_weights (null);
            listed = new Program (document);
        });
        program = listed;
        n_weights = count;
        n_unbound = count_unbound ();
        activity.set_error_if_cancelled ();
    }

    public async bool has_changed_on_disk () {
        return yield watch.has_changed ();
    }

    /** Whether the file or one with its parameters has changed. */
    public async bool is_stale () {
        foreach (var each in parameter_watches) {
            if (yield each.has_changed ()) {
                return true;
            }
        }
        return yield has_changed_on_disk ();
    }

    public File[] list_parameter_files () {
        File[] files = {};

        foreach (var each in parameter_watches) {
            files += each.file;
        }
        return files;
    }

    /** Returns how many parameters got their data. */
    public async uint attach (File source, Activity activity) throws Error {
        var source_watch = yield make_watch (source);
        var n_before = n_unbound;
        Mlattr.Weights? weights = null;

        yield run_in_thread (() => weights = read_weights (source, activity));
        activity.set_error_if_cancelled ();
        document.bind_parameters (null, weights);
        n_unbound = count_unbound ();
        if (n_unbound < n_before) {
            parameter_watches.add (source_watch);
            edited ();
        }
        return n_before - n_unbound;
    }

    /** Only one worker thread at a time may call this. */
    public Mlattr.ProgramText get_program_text (Cancellable cancellable) throws Error {
        if (program_text == null) {
            program_text = new Mlattr.ProgramText (document, cancellable);
        }
        return program_text;
    }

    public async void save (File target, Activity activity) throws Error {
        yield document.save_async (target, activity, activity.report);
        watch = yield make_watch (target);
    }

    /** From now on, the archive is the first place to look for a parameter. */
    public async void save_with_archive (File target, File archive, Mlattr.SaveFlags flags,
                                         Activity activity) throws Error {
        yield run_in_thread (() => {
            document.save_with_archive_full (target, archive, flags, activity, activity.report);
        });
        watch = yield make_watch (target);

        var watches = new GenericArray<FileWatch> ();
        watches.add (yield make_watch (archive));
        foreach (var each in parameter_watches) {
            if (!each.file.equal (archive)) {
                watches.add (each);
            }
        }
        parameter_watches = watches;
    }

    /** Floats for a quantized constant are real values. Returns how many were out of its range. */
    public async uint64 replace (Mlattr.Constant constant, File npy, Activity activity)
            throws Error {
        var batch = new Mlattr.Batch (document);

        yield run_in_thread (() => {
            var view = new Mlattr.View.from_npy (Mlattr.read_file (npy, activity));

            batch.set_quantize (view.get_element_type () is Mlattr.FloatType);
            batch.replace_from_view (constant.name, view);
        });

        uint64 n_values, n_clamped;
        batch.count_quantized (out n_values, out n_clamped);
        commit (batch, activity);
        return n_clamped;
    }

    /**
     * Prepares the replacements. Tensors are matched by name or, given the `original` checkpoint
     * that the model was exported from, by the values that they have in it.
     */
    public async Mlattr.Batch plan_import (File checkpoint, File? original, Activity activity)
            throws Error {
        var batch = new Mlattr.Batch (document);

        yield run_in_thread (() => {
            if (original != null) {
                batch.set_name_map (document.match (read_weights (original, activity), activity,
                                                    activity.report));
            }
            batch.import_weights (read_weights (checkpoint, activity), IGNORE_EXTRA, activity);
        });
        return batch;
    }

    /** Call this in the main thread, since an edit notifies widgets in the thread that makes it. */
    public void commit (Mlattr.Batch batch, Cancellable? cancellable) throws Error {
        cancellable?.set_error_if_cancelled ();
        batch.commit ();
        edited ();
    }

    public void undo () {
        document.undo ();
        edited ();
    }

    public void redo () {
        document.redo ();
        edited ();
    }

    public async void export (Mlattr.Extraction extraction, File target, ExportFormat format,
                              Activity activity) throws Error {
        yield run_in_thread (() => {
            var stream = new Mlattr.SaveStream (target);

            extraction.write (format.to_library (), stream, activity, activity.report);
            stream.commit (activity);
        });
    }

    /** Cuts out some operations, and saves them as a model of their own. */
    public async void save_cut (Selection selection, bool keeps_weights, File target,
                                Activity activity) throws Error {
        yield run_in_thread (() => {
            var root = document.cut_root (selection.selectors, null, null, selection.function,
                                          DEFAULT);

            if (!keeps_weights) {
                var part = new Mlattr.Document.from_operation (root);
                var batch = new Mlattr.Batch (part);

                batch.strip_weights (DEFAULT, 0, 0, null, activity);
                batch.commit ();
                root = part.get_root ();
            }
            root.save (target, root.choose_format (target.get_basename ()), activity);
        });
    }

    public static bool is_exportable (Mlattr.Constant constant) {
        try {
            return constant.check_exportable ();
        } catch (Error error) {
            return false;
        }
    }

    /** A constant without data is replaceable too, since it can be given some. */
    public static bool is_replaceable (Mlattr.Constant constant) {
        var type = constant.get_value_type ();
        return type != null && type.get_element_type ().get_element_size () > 0;
    }

    static Mlattr.Weights read_weights (File file, Cancellable cancellable) throws Error {
        var bytes = try_to_map (file);

        return bytes != null ? new Mlattr.Weights.from_bytes (bytes)
                             : new Mlattr.Weights.from_file (file, cancellable);
    }

    /** Returns null if the file should be read instead. Reading also reports any error. */
    static Bytes? try_to_map (File file) {
        try {
            var size = file.query_info (FileAttribute.STANDARD_SIZE, NONE).get_size ();

            if (file.is_native () && size >= MIN_MAPPED_SIZE) {
                return Mlattr.lease_file (file.get_path ());
            }
        } catch (Error error) {
            debug ("Copying instead of mapping: %s", error.message);
        }
        return null;
    }

    uint count_unbound () {
        uint count = 0;

        foreach (var constant in document) {
            count += (uint) (constant.storage == PARAMETER && !constant.has_data ());
        }
        return count;
    }

    async FileWatch make_watch (File watched) {
        var made = yield new FileWatch (watched);

        made.touched.connect (() => touched ());
        return made;
    }
}
