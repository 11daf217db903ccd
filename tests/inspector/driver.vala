// SPDX-License-Identifier: LGPL-2.1-or-later

using Inspector;

/** Stands in for the file dialog. */
class ScriptedPicker : FilePicker {
    public File? answer;
    public string? suggestion;

    protected override async File run (Gtk.FileChooserNative chooser, string? name) throws Error {
        suggestion = name;
        if (answer == null) {
            throw new IOError.CANCELLED ("Declined");
        }
        return (owned) answer;
    }
}

delegate bool Condition ();

/** Runs the main loop until the condition holds. The deadline only turns a hang into a message. */
void wait_until (string what, Condition condition) {
    var deadline = get_monotonic_time () + 60 * TimeSpan.SECOND;
    var heartbeat = Timeout.add (10, () => Source.CONTINUE);

    while (!condition ()) {
        if (get_monotonic_time () > deadline) {
            error ("Gave up waiting for %s", what);
        }
        MainContext.default ().iteration (true);
    }
    Source.remove (heartbeat);
}

delegate bool Match (Gtk.Widget widget);

Gtk.Widget? find_widget (Gtk.Widget root, Match match) {
    if (match (root)) {
        return root;
    }
    for (var child = root.get_first_child (); child != null; child = child.get_next_sibling ()) {
        var found = find_widget (child, match);
        if (found != null) {
            return found;
        }
    }
    return null;
}

bool shows_text (Gtk.Widget root, string text) {
    return find_widget (root, (widget) => {
        return widget.get_mapped () && (widget as Gtk.Label)?.get_text () == text;
    }) != null;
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
            return widget.get_id () == id && widget.get_ancestor (typeof (Gtk.DropDown)) == null;
        });
        assert_nonnull (found);
        return found;
    }

    public void expect (string text) {
        wait_until (@"“$text”", () => shows_text (window, text));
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
        wait_until ("the list", () => rows.get_n_items () > 0);
        for (uint i = 0; i < rows.get_n_items (); i++) {
            if (get_name (i) == name) {
                this["list_view"].activate_action ("list.activate-item", "u", i);
            }
        }
        wait_until (name, () => shows_text (this["name_label"], name));
    }

    public void search (string text) {
        ((Gtk.SearchEntry) this["search_entry"]).text = text;
    }

    public void sort (string order) {
        assert_true (this["sidebar"].activate_action ("sidebar.order", "s", order));
    }

    /** Activates an action as soon as it is enabled, with the answer to its file dialog. */
    public void act (string action, File? answer = null) {
        wait_until (action, () => window.get_action_enabled (action));
        picker.answer = answer;
        ((ActionGroup) window).activate_action (action, null);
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

    public void wait_until_idle () {
        wait_until ("the command to end", () => window.get_action_enabled ("open"));
    }

    public Object get_controller (string id, Type type) {
        var controllers = this[id].observe_controllers ();
        for (uint i = 0; i < controllers.get_n_items (); i++) {
            if (controllers.get_item (i).get_type () == type) {
                return controllers.get_item (i);
            }
        }
        assert_not_reached ();
    }

    /** Moves the pointer to a place on the heat map, given in shares of its size. */
    public void hover (double x, double y) {
        var map = get_laid_out_map ();
        Signal.emit_by_name (get_controller ("heat_map", typeof (Gtk.EventControllerMotion)),
                             "motion", x * map.get_width (), y * map.get_height ());
    }

    public void press (uint key) {
        bool handled;
        Signal.emit_by_name (get_controller ("heat_map", typeof (Gtk.EventControllerKey)),
                             "key-pressed", key, 0, 0, out handled);
        assert_true (handled);
    }

    /** Draws the heat map and counts its pixels of a color, given as 0xRRGGBB. */
    public int count_pixels (uint32 color) {
        var map = get_laid_out_map ();
        var surface = new Cairo.ImageSurface (RGB24, map.get_width (), map.get_height ());
        var snapshot = new Gtk.Snapshot ();
        var count = 0;

        map.snapshot (snapshot);
        snapshot.to_node ().draw (new Cairo.Context (surface));
        surface.flush ();
        for (var i = 0; i < map.get_width () * map.get_height (); i++) {
            count += (int) ((((uint32*) surface.get_data ())[i] & 0xffffff) == color);
        }
        return count;
    }

    public void close () {
        wait_until_idle ();
        window.close ();
        assert_false (is_open);
    }

    Gtk.Widget get_laid_out_map () {
        var map = this["heat_map"];
        wait_until ("the layout", () => {
            return map.get_mapped () && map.get_height () == map.height_request;
        });
        return map;
    }
}
