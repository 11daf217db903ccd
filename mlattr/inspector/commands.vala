// SPDX-License-Identifier: LGPL-2.1-or-later

/** Runs the commands on a window's file, with their dialogs and messages. */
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
    public string? stale_message { get; private set; }

    /** Commands run one at a time. This covers their dialogs too. */
    public bool is_busy { get; private set; }

    Application app { get { return (Application) window.application; } }
    string file_name { owned get { return Format.file_name (model.file); } }

    public signal void load_failed (File file, string message);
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
            load_failed (file, Mlattr.escape_text (error.message));
        }
        loading = null;
        finish ();
    }

    /** Reloads a file that another program has changed, unless that would lose an edit. */
    public async void check_file () {
        var checked = model;

        wants_check = is_busy;
        if (checked == null || is_busy || !(yield checked.is_stale ())) {
            return;
        }
        if (is_busy || checked != model) {
            check_file.begin ();
            return;
        }
        if (model.is_modified) {
            stale_message = _("Another program has changed this file.");
            return;
        }

        is_busy = true;
        try {
            yield reload ();
        } catch (IOError.CANCELLED error) {
            stale_message = _("Another program has changed this file.");
        } catch (Error error) {
            stale_message = _("The file has changed, and could not be reloaded: %s")
                        .printf (Mlattr.escape_text (error.message));
        }
        finish ();
    }

    public bool can_perform (Command command, Mlattr.Constant? constant, bool has_selection) {
        if (is_busy || model == null) {
            return !is_busy && command == OPEN;
        }

        switch (command) {
        case SAVE:
            return model.is_modified;
        case SAVE_AS:
            return model.is_editable;
        case SAVE_SELECTION:
        case SAVE_SELECTION_STRIPPED:
            return has_selection;
        case ATTACH:
            return model.n_unbound > 0;
        case EXPORT_NPY:
        case EXPORT_SAFETENSORS:
            return constant != null && ModelFile.is_exportable (constant);
        case REPLACE:
            return model.is_editable && constant != null && ModelFile.is_replaceable (constant);
        case REPLACE_ALL:
            return model.is_editable && model.document.get_n_constants () > 0;
        case EXPORT_ALL:
        case EXPORT_ALL_IRPA:
            return model.document.get_n_constants () > 0;
        default:
            return true;
        }
    }

    public async void perform (Command command, Mlattr.Constant? constant, Selection? selection)
            requires (!is_busy) {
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
            case SAVE_SELECTION:
            case SAVE_SELECTION_STRIPPED:
                yield save_selection (selection, command == SAVE_SELECTION);
                break;
            case COMPARE:
                yield compare ();
                break;
            case REPLACE_ALL:
                yield make_transfers ().replace_all ();
                break;
            case EXPORT_NPY:
                yield make_transfers ().export (constant, NPY);
                break;
            case EXPORT_SAFETENSORS:
                yield make_transfers ().export (constant, SAFETENSORS);
                break;
            case EXPORT_ALL:
                yield make_transfers ().export_all (SAFETENSORS);
                break;
            case EXPORT_ALL_IRPA:
                yield make_transfers ().export_all (IRPA);
                break;
            case ATTACH:
                yield make_transfers ().attach ();
                break;
            case REPLACE:
                yield make_transfers ().replace (constant);
                break;
            case CLOSE:
                yield save_or_discard ();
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

        // This window can take the file only once it is no longer busy.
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
            perform.begin (CLOSE, null, null);
        }
        return false;
    }

    Transfers make_transfers () {
        var transfers = new Transfers (window, activity_bar, model);

        transfers.notice.connect ((text) => notice (text));
        return transfers;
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
        var activity = activity_bar.start (_("Opening"));
        var loaded = yield new ModelFile.load (file, activity);

        if (model != null) {
            foreach (var source in model.list_parameter_files ()) {
                yield loaded.attach (source, activity);
            }
        }
        model = loaded;
        model.touched.connect (() => check_file.begin ());
        stale_message = null;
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

    async void save_or_discard () throws Error {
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

    async void save_selection (Selection selection, bool keeps_weights) throws Error {
        var suffix = model.document.format == TEXT ? "-part.mlir" : "-part.mlirbc";
        var target = yield app.picker.pick_target (window, _("Save Selection"), model.file,
                                                   Format.with_suffix (model.file, suffix));

        yield model.save_cut (selection, keeps_weights, target, activity_bar.start (_("Saving")));
        app.recent_files.add (target);
        notice (_("Saved “%s”").printf (Format.file_name (target)));
    }

    async void save_with_archive (File target, File archive) throws Error {
        try {
            yield model.save_with_archive (target, archive, DEFAULT,
                                           activity_bar.start (_("Saving")));
            return;
        } catch (Mlattr.DataError.WOULD_LOSE error) {
            activity_bar.stop ();
        }

        yield Dialogs.confirm_overwrite (window, archive);
        yield model.save_with_archive (target, archive, FORCE, activity_bar.start (_("Saving")));
    }

    async void save_to (File target) throws Error {
        if (model.document.needs_archive ()) {
            var archive = yield app.picker.pick_target (window, _("Save Parameters"), target,
                                                        Format.with_suffix (target, ".irpa"), IRPA);

            ExportFormat.choose (archive, { IRPA });
            yield save_with_archive (target, archive);
        } else {
            yield model.save (target, activity_bar.start (_("Saving")));
        }
        activity_bar.stop ();
        stale_message = null;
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
}
