// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Command {
    OPEN,
    RELOAD,
    SAVE,
    SAVE_AS,
    EXPORT,
    EXPORT_ALL,
    REPLACE,
    CLOSE;

    public string describe_failure () {
        switch (this) {
        case OPEN:
        case RELOAD:
            return _("Could Not Open File");
        case EXPORT:
        case EXPORT_ALL:
            return _("Could Not Export");
        case REPLACE:
            return _("Could Not Replace Constant");
        default:
            return _("Could Not Save");
        }
    }
}

/** What the user can do with a window's file, from the first question to the last message. */
class Inspector.Commands : Object {
    unowned Gtk.Window window;
    unowned ActivityBar activity_bar;
    bool wants_to_close;
    bool may_discard;
    bool wants_check;

    public ModelFile? model { get; private set; }
    public File? loading { get; private set; }

    /** Why the window does not show what the file now holds, or null if it does. */
    public string? staleness { get; private set; }

    /** Commands run one at a time. This covers their dialogs too. */
    public bool is_busy { get; private set; }

    Application app { get { return (Application) window.application; } }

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

    public async void perform (Command command, Mlattr.Constant? constant) requires (!is_busy) {
        File? to_open = null;

        is_busy = true;
        try {
            switch (command) {
            case OPEN:
                to_open = yield app.picker.pick_model (window);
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
            case EXPORT:
                yield export (constant);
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
            yield Dialogs.confirm_reload (window, model.file);
        }
        yield read (model.file);
        notice (_("Reloaded “%s”").printf (Format.file_name (model.file)));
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
            yield Dialogs.confirm_overwrite (window, model.file);
        }
        yield save_to (model.file);
    }

    async void save_as () throws Error {
        yield save_to (yield app.picker.pick_target (window, _("Save Model"), model.file,
                                                     Format.file_name (model.file)));
    }

    async void save_to (File target) throws Error {
        yield model.save (target, activity_bar.start (_("Saving")));
        activity_bar.stop ();
        staleness = null;
        app.recent_files.add (target);

        var n_leftovers = model.document.list_leftovers ().length;
        if (n_leftovers > 0) {
            yield Dialogs.tell (window, _("Saved With Old Data"), ngettext (
                "The old data of %d constant is still in the file. A part that cannot be read may use it.",
                "The old data of %d constants is still in the file. A part that cannot be read may use it.",
                n_leftovers).printf (n_leftovers));
        } else {
            notice (_("Saved “%s”").printf (Format.file_name (target)));
        }
    }

    async void export (Mlattr.Constant constant) throws Error {
        var target = yield app.picker.pick_target (window, _("Export Constant"), model.file,
                                                   Format.suggested_file_name (constant, ".npy"));
        yield model.export (constant, target, activity_bar.start (_("Exporting")));
        notice (_("Exported “%s”").printf (Format.file_name (target)));
    }

    async void export_all () throws Error {
        var name = Format.file_name (model.file);
        var stem = name.substring (0, name.last_index_of_char ('.'));
        var target = yield app.picker.pick_target (window, _("Export All Constants"), model.file,
                                                   stem + ".safetensors");
        var n_left_out = yield model.export_all (target, activity_bar.start (_("Exporting")));
        var exported = Format.constants (model.document.get_n_constants () - n_left_out);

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
        yield model.replace (constant, source, activity_bar.start (_("Replacing")));
        notice (_("Replaced “%s”").printf (Format.name (constant)));
    }
}
