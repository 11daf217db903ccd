// SPDX-License-Identifier: LGPL-2.1-or-later

enum Inspector.Command {
    OPEN,
    SAVE,
    SAVE_AS,
    EXPORT,
    EXPORT_ALL,
    REPLACE,
    CLOSE;

    public string describe_failure () {
        switch (this) {
        case OPEN:
            return "Could Not Open File";
        case EXPORT:
        case EXPORT_ALL:
            return "Could Not Export";
        case REPLACE:
            return "Could Not Replace Constant";
        default:
            return "Could Not Save";
        }
    }
}

/** What the user can do with a window's file, from the first question to the last message. */
class Inspector.Commands : Object {
    unowned Gtk.Window window;
    unowned ActivityBar activity_bar;
    bool wants_to_close;
    bool may_discard;

    public ModelFile? model { get; private set; }
    public File? loading { get; private set; }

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
            model = yield new ModelFile.load (file, activity_bar.start ("Opening"));
        } catch (IOError.CANCELLED error) {
            // The window is empty again.
        } catch (Error error) {
            load_failed (Mlattr.escape_text (error.message));
        }
        loading = null;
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
        }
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
        yield save_to (yield app.picker.pick_target (window, "Save Model", model.file,
                                                     Format.file_name (model.file)));
    }

    async void save_to (File target) throws Error {
        yield model.save (target, activity_bar.start ("Saving"));
        activity_bar.stop ();

        var n_leftovers = model.document.list_leftovers ().length;
        if (n_leftovers > 0) {
            yield Dialogs.tell (window, "Saved With Old Data",
                                @"The old data of $(Format.count (n_leftovers, "constant")) is "
                                + "still in the file. A part that cannot be read may use it.");
        } else {
            notice (@"Saved “$(Format.file_name (target))”");
        }
    }

    async void export (Mlattr.Constant constant) throws Error {
        var target = yield app.picker.pick_target (window, "Export Constant", model.file,
                                                   Format.suggested_file_name (constant, ".npy"));
        yield model.export (constant, target, activity_bar.start ("Exporting"));
        notice (@"Exported “$(Format.file_name (target))”");
    }

    async void export_all () throws Error {
        var name = Format.file_name (model.file);
        var stem = name.substring (0, name.last_index_of_char ('.'));
        var target = yield app.picker.pick_target (window, "Export All Constants", model.file,
                                                   stem + ".safetensors");
        var n_left_out = yield model.export_all (target, activity_bar.start ("Exporting"));
        var exported = Format.count (model.document.get_n_constants () - n_left_out, "constant");

        notice (n_left_out > 0
            ? @"Exported $exported; left out $(Format.integer (n_left_out)) without numbers"
            : @"Exported $exported");
    }

    async void replace (Mlattr.Constant constant) throws Error {
        var source = yield app.picker.pick_array (window);
        yield model.replace (constant, source, activity_bar.start ("Replacing"));
        notice (@"Replaced “$(Format.name (constant))”");
    }
}
