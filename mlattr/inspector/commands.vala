// SPDX-License-Identifier: LGPL-2.1-or-later

/** What the user can do with a window's file, from the first question to the last message. */
class Inspector.Commands : Object {
    unowned Gtk.Window window;
    unowned ActivityBar activity_bar;
    bool wants_to_close;
    bool may_discard;
    bool wants_check;

    public ModelFile? model { get; private set; }
    public File? loading { get; private set; }

    /** The model that this one is compared with. */
    public ModelFile? other { get; set; }

    /** Why the window does not show what the file now holds, or null if it does. */
    public string? staleness { get; private set; }

    /** Commands run one at a time. This covers their dialogs too. */
    public bool is_busy { get; private set; }

    Application app { get { return (Application) window.application; } }
    string file_name { owned get { return Format.file_name (model.file); } }

    public signal void load_failed (string message);
    public signal void notice (string text);

    public Commands (Gtk.Window window, ActivityBar activity_bar) {
        this.window = window;
        this.activity_bar = activity_bar;
    }

    public async void load (File file) requires (model == null && !is_busy) {
        is_busy = true;
        loading = file;
        try {
            yield read (file);
            app.recent_files.add (file);
        } catch (IOError.CANCELLED error) {
            // The window is empty again.
        } catch (Error error) {
            load_failed (Mlattr.escape_text (error.message));
        }
        loading = null;
        finish ();
    }

    /** Reloads a file that another program has changed, unless that would lose an edit. */
    public async void check_file () {
        var checked = model;

        wants_check = is_busy;
        if (checked == null || is_busy || !(yield checked.has_changed_on_disk ())) {
            return;
        }
        if (is_busy || checked != model) {
            check_file.begin ();
            return;
        }
        if (model.is_modified) {
            staleness = _("Another program has changed this file.");
            return;
        }

        is_busy = true;
        try {
            yield reload ();
        } catch (IOError.CANCELLED error) {
            staleness = _("Another program has changed this file.");
        } catch (Error error) {
            staleness = _("The file has changed, and could not be reloaded: %s")
                        .printf (Mlattr.escape_text (error.message));
        }
        finish ();
    }

    public bool can_perform (Command command, Mlattr.Constant? constant) {
        if (is_busy || model == null) {
            return !is_busy && command == OPEN;
        }

        switch (command) {
        case SAVE:
            return model.is_modified;
        case EXPORT_NPY:
        case EXPORT_SAFETENSORS:
            return constant != null && ModelFile.is_exportable (constant);
        case REPLACE:
            return constant != null && ModelFile.is_replaceable (constant);
        case EXPORT_ALL:
        case REPLACE_ALL:
            return model.document.get_n_constants () > 0;
        default:
            return true;
        }
    }

    public async void perform (Command command, Mlattr.Constant? constant) requires (!is_busy) {
        File? to_open = null;

        is_busy = true;
        try {
            switch (command) {
            case OPEN:
                to_open = yield app.picker.pick_model (window, _("Open Model"));
                wants_to_close = false;
                break;
            case RELOAD:
                yield reload ();
                break;
            case SAVE:
                yield save ();
                break;
            case SAVE_AS:
                yield save_as ();
                break;
            case COMPARE:
                yield compare ();
                break;
            case REPLACE_ALL:
                yield replace_all ();
                break;
            case EXPORT_NPY:
                yield export (constant, NPY);
                break;
            case EXPORT_SAFETENSORS:
                yield export (constant, SAFETENSORS);
                break;
            case EXPORT_ALL:
                yield export_all ();
                break;
            case REPLACE:
                yield replace (constant);
                break;
            case CLOSE:
                yield settle_changes ();
                break;
            }
        } catch (Error error) {
            activity_bar.stop ();
            if (!(error is IOError.CANCELLED)) {
                yield Dialogs.tell (window, command.describe_failure (),
                                    Mlattr.escape_text (error.message));
            }
            wants_to_close = false;
        }

        // Only once it is idle can this window take the file.
        finish ();
        if (to_open != null) {
            app.open_file (to_open);
        }
    }

    /** Returns whether the window may close now. If not, it closes once all has gone well. */
    public bool request_close () {
        if (!is_busy && (model == null || !model.is_modified || may_discard)) {
            return true;
        }

        wants_to_close = true;
        if (loading != null) {
            activity_bar.cancel ();
        } else if (!is_busy) {
            perform.begin (CLOSE, null);
        }
        return false;
    }

    void finish () {
        activity_bar.stop ();
        is_busy = false;
        if (wants_to_close) {
            window.close ();
        } else if (wants_check) {
            check_file.begin ();
        }
    }

    async void read (File file) throws Error {
        model = yield new ModelFile.load (file, activity_bar.start (_("Opening")));
        model.touched.connect (() => check_file.begin ());
        staleness = null;
    }

    async void reload () throws Error {
        if (model.is_modified) {
            yield Dialogs.confirm (
                window, _("Discard Changes?"),
                _("Reloading “%s” loses the replaced constants.").printf (file_name),
                _("_Discard"));
        }
        yield read (model.file);
        notice (_("Reloaded “%s”").printf (file_name));
    }

    async void settle_changes () throws Error {
        if (yield Dialogs.ask_to_save (window, model.file)) {
            yield save ();
        } else {
            may_discard = true;
        }
    }

    async void save () throws Error {
        if (yield model.has_changed_on_disk ()) {
            yield Dialogs.confirm (
                window, _("File Has Changed"),
                _("Another program changed “%s”. Saving will undo its changes.").printf (file_name),
                _("_Save Anyway"));
        }
        yield save_to (model.file);
    }

    async void save_as () throws Error {
        yield save_to (yield app.picker.pick_target (window, _("Save Model"), model.file,
                                                     file_name));
    }

    async void save_to (File target) throws Error {
        yield model.save (target, activity_bar.start (_("Saving")));
        activity_bar.stop ();
        staleness = null;
        app.recent_files.add (target);

        var n_leftovers = model.document.list_leftovers ().length;
        if (n_leftovers > 0) {
            // TRANSLATORS: %s is like “2 constants”
            var body = _("A part of the file that cannot be read may use the old data of %s.");

            yield Dialogs.tell (window, _("Saved With Old Data"),
                                body.printf (Format.constants (n_leftovers)));
        } else {
            notice (_("Saved “%s”").printf (Format.file_name (target)));
        }
    }

    async void compare () throws Error {
        var file = yield app.picker.pick_model (window, _("Compare With"));

        other = yield new ModelFile.load (file, activity_bar.start (_("Opening")));
    }

    async void export (Mlattr.Constant constant, ExportFormat format) throws Error {
        var name = Format.suggested_file_name (constant, format.get_suffix ());
        var target = yield app.picker.pick_target (window, _("Export Constant"), model.file, name,
                                                   format);

        yield export_to (target, { constant.name },
                         ExportFormat.choose (target, { NPY, SAFETENSORS }));
        notice (_("Exported “%s”").printf (Format.file_name (target)));
    }

    async void export_to (File target, owned string[] names, ExportFormat format) throws Error {
        try {
            if (target.is_native ()) {
                yield run_in_thread (() => {
                    model.document.check_overwrite (names, target.get_path ());
                });
            }
        } catch (Error would_lose) {
            yield Dialogs.confirm (
                window, _("Overwrite Weights?"),
                _("“%s” has weights of this model that the export lacks.")
                .printf (Format.file_name (target)), _("_Overwrite"));
        }
        yield model.export (names, target, format, activity_bar.start (_("Exporting")));
    }

    async void export_all () throws Error {
        var names = model.list_exportable ();
        if (names.length == 0) {
            throw new Mlattr.DataError.NO_DATA (_("No constant in this file has numbers."));
        }

        var stem = file_name.substring (0, file_name.last_index_of_char ('.'));
        var target = yield app.picker.pick_target (window, _("Export All Constants"), model.file,
                                                   stem + ".safetensors", SAFETENSORS);
        yield export_to (target, names, ExportFormat.choose (target, { SAFETENSORS }));

        var n_left_out = model.document.get_n_constants () - names.length;
        var exported = Format.constants (names.length);
        if (n_left_out > 0) {
            // TRANSLATORS: “Exported 5 constants; left out 2 without numbers”
            notice (_("Exported %s; left out %s without numbers")
                    .printf (exported, Format.integer (n_left_out)));
        } else {
            // TRANSLATORS: “Exported 5 constants”
            notice (_("Exported %s").printf (exported));
        }
    }

    async void replace (Mlattr.Constant constant) throws Error {
        var source = yield app.picker.pick_array (window);
        var n_clamped = yield model.replace (constant, source, activity_bar.start (_("Replacing")));

        if (n_clamped > 0) {
            // TRANSLATORS: “Replaced “w”, and clamped 3 elements to its range”
            notice (_("Replaced “%s”, and clamped %s to its range")
                    .printf (Format.name (constant), Format.elements (n_clamped)));
        } else {
            notice (_("Replaced “%s”").printf (Format.name (constant)));
        }
    }

    async void replace_all () throws Error {
        var source = yield app.picker.pick_weights (window, _("Replace From Checkpoint"));
        var activity = activity_bar.start (_("Replacing"));
        var batch = yield model.plan_import (source, activity);
        var notes = batch.list_notes ();
        uint n_reached, n_weights, n_others;

        batch.count (out n_reached, out n_weights, out n_others);
        model.commit (batch, activity);
        activity_bar.stop ();

        // TRANSLATORS: “Replaced 50 of 52 weights”
        var outcome = _("Replaced %s of %s").printf (Format.integer (n_reached),
                                                     Format.weights (n_weights));
        if (notes.length > 0) {
            yield Dialogs.tell (window, outcome, Format.shorten (string.joinv ("\n", notes)));
        } else {
            notice (outcome);
        }
    }
}
