// SPDX-License-Identifier: LGPL-2.1-or-later

/** Lays out one model, and keeps the header bar and the actions in step with it. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/window.ui")]
class Inspector.Window : Adw.ApplicationWindow {
    const ActionEntry[] ACTIONS = {
        { "undo", on_undo },
        { "redo", on_redo },
        { "stop-comparing", on_stop_comparing },
        { "search", on_search },
        { "back", on_back },
    };

    [GtkChild] unowned Adw.WindowTitle window_title;
    [GtkChild] unowned Gtk.Button back_button;
    [GtkChild] unowned Adw.SplitButton open_button;
    [GtkChild] unowned Gtk.Button save_button;
    [GtkChild] unowned Gtk.InfoBar banner;
    [GtkChild] unowned Gtk.Label banner_label;
    [GtkChild] unowned Adw.ToastOverlay toasts;
    [GtkChild] unowned Gtk.Stack pages;
    [GtkChild] unowned Adw.StatusPage start_page;
    [GtkChild] unowned ModelView model_view;
    [GtkChild] unowned ActivityBar activity_bar;

    Commands commands;
    Adw.Toast? toast;
    uint logout_inhibitor;

    ModelFile? model { get { return commands.model; } }

    public File? file { get { return model != null ? model.file : commands.loading; } }
    public bool is_empty { get { return model == null && !commands.is_busy; } }

    public Window (Application application) {
        Object (application: application);
        open_button.menu_model = application.recent_files.menu;
        WindowState.restore (this);
        update ();
    }

    // These are bindings and not accelerators, so that the search entry keeps its own undo and
    // redo.
    static construct {
        add_binding_action (Gdk.Key.z, CONTROL_MASK, "win.undo", null);
        add_binding_action (Gdk.Key.z, CONTROL_MASK | SHIFT_MASK, "win.redo", null);
    }

    construct {
        add_action_entries (ACTIONS, this);
        foreach (var command in Command.list_actions ()) {
            var action = new SimpleAction (command.get_action_name (), null);

            action.activate.connect (on_command);
            add_action (action);
        }

        commands = new Commands (this, activity_bar);
        commands.notify["model"].connect (() => model_view.show_model (model));
        commands.notify["other"].connect (() => model_view.compare_with (commands.other));
        commands.notify.connect (update);
        commands.load_failed.connect (show_load_error);
        commands.notice.connect (show_notice);

        model_view.changed.connect (update);
        model_view.numbers_view.notice.connect (show_notice);
        insert_action_group ("numbers", model_view.numbers_view.actions);
        notify["is-active"].connect (check_file);

        var drop = new Gtk.DropTarget (typeof (Gdk.FileList), COPY);
        drop.on_drop.connect (on_drop);
        toasts.add_controller (drop);
    }

    public void load (File file) {
        commands.load.begin (file);
    }

    /** Checks the file now, since a change behind a link or on a server causes no event. */
    public void check_file () {
        commands.check_file.begin ();
    }

    public override bool close_request () {
        if (!commands.request_close ()) {
            return Gdk.EVENT_STOP;
        }
        inhibit_logout (false);
        model_view.cancel ();
        WindowState.save (this);
        return base.close_request ();
    }

    void on_command (SimpleAction action, Variant? parameter) {
        commands.perform.begin (Command.from_action_name (action.name), model_view.constant,
                                model_view.has_selection ? model_view.get_selection () : null);
    }

    void on_undo () {
        model.undo ();
    }

    void on_redo () {
        model.redo ();
    }

    void on_stop_comparing () {
        commands.other = null;
    }

    void on_search () {
        model_view.start_search ();
    }

    void on_back () {
        model_view.go_back ();
    }

    bool on_drop (Value value, double x, double y) {
        foreach (var dropped in ((Gdk.FileList) value.get_boxed ()).get_files ()) {
            ((Application) application).open_file (dropped);
        }
        return true;
    }

    void show_load_error (File file, string message) {
        start_page.icon_name = "dialog-error-symbolic";
        start_page.title = _("Could Not Open “%s”").printf (Format.file_name (file));
        start_page.description = Markup.escape_text (message);
    }

    void show_notice (string text) {
        toast?.dismiss ();
        toast = new Adw.Toast (Markup.escape_text (text));
        toast.dismissed.connect (() => toast = null);
        toasts.add_toast (toast);
    }

    void update () {
        var is_modified = model != null && model.is_modified;
        var is_ready = model != null && !commands.is_busy;
        var constant = model_view.constant;

        if (file != null) {
            title = (is_modified ? "• " : "") + Format.file_name (file);
        } else {
            title = Environment.get_application_name ();
        }
        banner.revealed = commands.stale_message != null;
        banner_label.label = commands.stale_message ?? "";
        window_title.subtitle = model != null ? describe (model.document) : "";
        pages.visible_child_name = choose_page ();
        back_button.visible = model != null && model_view.can_go_back;
        open_button.visible = !(back_button.visible && model_view.is_folded);
        save_button.visible = is_modified && !model_view.is_folded;

        foreach (var command in Command.list_actions ()) {
            enable_action (this, command.get_action_name (),
                           commands.can_perform (command, constant, model_view.has_selection));
        }
        enable_action (this, "undo", is_ready && model.document.can_undo);
        enable_action (this, "redo", is_ready && model.document.can_redo);
        enable_action (this, "search", model != null);
        enable_action (this, "back", back_button.visible);
        inhibit_logout (is_modified);
    }

    string choose_page () {
        if (model == null) {
            return commands.loading != null ? "loading" : "start";
        }
        return "model";
    }

    static string describe (Mlattr.Document document) {
        return "%s · %s".printf (Format.file_format (document.format),
                                 Format.constants (document.get_n_constants ()));
    }

    void inhibit_logout (bool inhibit) {
        if (inhibit && logout_inhibitor == 0) {
            logout_inhibitor = application.inhibit (this, LOGOUT, _("A model has unsaved changes"));
        } else if (!inhibit && logout_inhibitor != 0) {
            application.uninhibit (logout_inhibitor);
            logout_inhibitor = 0;
        }
    }
}
