// SPDX-License-Identifier: LGPL-2.1-or-later

using Inspector;

/** Stands in for the file dialog. */
class ScriptedPicker : FilePicker {
    public Queue<File> answers = new Queue<File> ();
    public string? suggestion;

    protected override async File run (Gtk.FileChooserNative chooser, string? name) throws Error {
        suggestion = name;
        if (answers.is_empty ()) {
            throw new IOError.CANCELLED ("Declined");
        }
        return answers.pop_head ();
    }
}

/** Works a window through its widgets and actions, and reads what is on the screen. */
class Driver {
    public static Inspector.Application app;
    public static ScriptedPicker picker;

    public Inspector.Window window;

    /** Takes the window that has the file, or a new empty one. */
    public Driver (File? file) {
        if (file != null) {
            app.open ({ file }, "");
        } else {
            app.activate ();
        }
        foreach (var each in app.get_windows ()) {
            var shown = ((Inspector.Window) each).file;
            if (file != null ? shown != null && shown.equal (file) : shown == null) {
                window = (Inspector.Window) each;
            }
        }
        assert_nonnull (window);
    }

    public bool is_open { get { return app.get_windows ().find (window) != null; } }

    /** Finds a widget of the app's templates. GTK's drop-down uses some of the same IDs. */
    public Gtk.Widget get (string id) {
        var found = find_widget (window, (widget) => {
            return widget.get_id () == id
                && widget.parent.get_ancestor (typeof (Gtk.DropDown)) == null;
        });
        assert_nonnull (found);
        return found;
    }

    public void expect (string text) {
        wait_until (@"“$text”", () => shows_text (window, text));
    }

    public void expect_part (string text) {
        wait_until (@"“$text”", () => text in read_text (window));
    }

    /** The labels of a list, with bars between them. */
    public void expect_list (string id, string text) {
        wait_until (@"“$text”", () => read_text (this[id]) == text);
    }

    public void activate_row (string id, string title) {
        wait_until (title, () => shows_text (this[id], title));
        find_text (this[id], title).get_ancestor (typeof (Gtk.ListBoxRow)).activate ();
    }

    public void expect_drawn (string id, string text) {
        wait_until (@"“$text” in the $id", () => draws_text (this[id], text));
    }

    public Gtk.Widget wait_for_control (string title) {
        wait_until (title, () => get_control (title) != null);
        return get_control (title);
    }

    /** A figure is the label below its title. */
    public void expect_figure (string title, string value) {
        wait_until (@"$title to be $value", () => get_control (title) is Gtk.Label
                                                  && shows_text (get_control (title), value));
    }

    public Gtk.Widget? get_control (string title) {
        return find_widget (window, (widget) => {
            return widget.get_mapped () && (widget as Gtk.Label)?.label == title;
        })?.get_next_sibling ();
    }

    public Gtk.SelectionModel rows { get { return ((Gtk.ListView) this["list_view"]).model; } }

    public string get_name (uint row) {
        return ((Mlattr.Constant) rows.get_item (row)).get_name ();
    }

    public void expect_rows (string expected) {
        wait_until (@"the rows $expected", () => {
            string[] names = {};
            for (uint i = 0; i < uint.min (rows.get_n_items (), 100); i++) {
                names += get_name (i);
            }
            return string.joinv (" ", names) == expected;
        });
    }

    public void select (string name) {
        uint row = 0;

        wait_until ("the list", () => rows.get_n_items () > 0);
        ((Gtk.CheckButton) this["structure_button"]).active = true;
        wait_until (@"the row $name", () => {
            for (row = 0; row < rows.get_n_items (); row++) {
                if (get_name (row) == name) {
                    return true;
                }
            }
            return false;
        });
        this["list_view"].activate_action ("list.activate-item", "u", row);
        wait_until (name, () => shows_text (this["name_label"], name));
    }

    public void search (string text) {
        ((Gtk.SearchEntry) this["search_entry"]).text = text;
    }

    public void sort (string order) {
        assert_true (this["sidebar"].activate_action ("sidebar.order", "s", order));
    }

    /** Activates an action as soon as it is enabled, with the answers to its file dialogs. */
    public void act (string action, File? answer = null, File? second_answer = null) {
        ActionGroup group = window;
        var name = action;

        if (action.has_prefix ("numbers.")) {
            group = ((NumbersView) this["numbers_view"]).actions;
            name = action.substring ("numbers.".length);
        }
        wait_until (action, () => group.get_action_enabled (name));
        picker.answers.clear ();
        foreach (var each in new File?[] { answer, second_answer }) {
            if (each != null) {
                picker.answers.push_tail (each);
            }
        }
        group.activate_action (name, null);
    }

    /** Waits for a dialog, answers it and returns its body. */
    public string answer (string heading, string response) {
        Adw.MessageDialog? dialog = null;

        wait_until (heading, () => {
            foreach (var toplevel in Gtk.Window.list_toplevels ()) {
                if (toplevel.get_mapped () && (toplevel as Adw.MessageDialog)?.heading == heading) {
                    dialog = (Adw.MessageDialog) toplevel;
                }
            }
            return dialog != null;
        });

        var body = dialog.body;
        assert_true (dialog.has_response (response));
        dialog.response (response);
        dialog.destroy ();
        return body;
    }

    /** The window's own progress bar or Cancel button. Pages have such bars too. */
    public Gtk.Widget get_activity_part (string id) {
        return find_widget (this["activity_bar"], (widget) => widget.get_id () == id);
    }

    public void wait_until_idle () {
        wait_until ("the command to end", () => window.get_action_enabled ("open"));
    }

    /** The first that was added. */
    public Object get_controller (string id, Type type) {
        var controllers = this[id].observe_controllers ();
        for (var i = controllers.get_n_items (); i > 0; i--) {
            if (controllers.get_item (i - 1).get_type () == type) {
                return controllers.get_item (i - 1);
            }
        }
        assert_not_reached ();
    }

    public void click_text (string text) {
        expect (text);
        wait_for_frames (window);
        click (find_text (window, text), 4);
    }

    /** Clicks with the real pointer, and parks that outside the window. */
    public void click (Gtk.Widget widget, int offset) {
        double x = 0, y = 0, left, top;

        widget.translate_coordinates (window, offset, widget.get_height () / 2, out x, out y);
        window.get_surface_transform (out left, out top);
        xdotool (@"mousemove $((int) (x + left)) $((int) (y + top)) click 1 mousemove 1279 1023");
    }

    public void type_keys (string keys) {
        xdotool (@"mousemove 200 20 key $keys mousemove 1279 1023");
    }

    public void resize (int width, int height) {
        wait_until ("the window", () => get_drawing (window) != null);
        window.set_default_size (width, height);
        wait_until ("the new size", () => window.get_surface ().width == width
                                          && window.get_surface ().height == height);
    }

    /** Moves the pointer to a place on the heat map, given in shares of its size. */
    public void hover (double x, double y) {
        var map = this["heat_map"];
        Signal.emit_by_name (get_controller ("heat_map", typeof (Gtk.EventControllerMotion)),
                             "motion", x * map.get_width (), y * map.get_height ());
    }

    public void press (string id, uint key, Gdk.ModifierType modifiers = 0) {
        bool handled;
        Signal.emit_by_name (get_controller (id, typeof (Gtk.EventControllerKey)),
                             "key-pressed", key, 0, modifiers, out handled);
        assert_true (handled);
    }

    /** Presses the table's Copy button, and returns what the clipboard then holds. */
    public string copy () {
        var clipboard = window.get_clipboard ();
        var before = clipboard.get_content ();
        string? text = null;

        act ("numbers.copy");
        wait_until ("the copy", () => clipboard.get_content () != before);
        clipboard.read_text_async.begin (null, (source, result) => {
            try {
                text = clipboard.read_text_async.end (result);
            } catch (Error failure) {
                error ("%s", failure.message);
            }
        });
        wait_until ("the clipboard", () => text != null);
        return text;
    }

    public int count_pixels (string id, uint32 color) {
        return find_pixels (this[id], color, null);
    }

    /** Returns the bounds of the color in the heat map. */
    public Gdk.Rectangle wait_for_pixels (uint32 color) {
        Gdk.Rectangle bounds = {};

        wait_until ("the color %06x".printf (color),
                    () => find_pixels (this["heat_map"], color, out bounds) > 0);
        return bounds;
    }

    public void close () {
        wait_until_idle ();
        window.close ();
        assert_false (is_open);
    }
}
