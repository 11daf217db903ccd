// SPDX-License-Identifier: LGPL-2.1-or-later

/** Lays out one model, and keeps the header bar and the actions in step with it. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/window.ui")]
class Inspector.Window : Adw.ApplicationWindow {
    const ActionEntry[] ACTIONS = {
        { "open", on_open },
        { "reload", on_reload },
        { "save", on_save },
        { "save-as", on_save_as },
        { "export", on_export },
        { "export-all", on_export_all },
        { "replace", on_replace },
        { "search", on_search },
        { "back", show_sidebar },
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
    [GtkChild] unowned Adw.Leaflet leaflet;
    [GtkChild] unowned Sidebar sidebar;
    [GtkChild] unowned ConstantPage constant_page;
    [GtkChild] unowned ActivityBar activity_bar;

    Commands commands;
    Adw.Toast? toast;
    uint logout_inhibitor;

    ModelFile? model { get { return commands.model; } }

    public File? file { get { return model != null ? model.file : commands.loading; } }
    public bool is_vacant { get { return model == null && !commands.is_busy; } }

    public Window (Application application) {
        Object (application: application);
        open_button.menu_model = application.recent_files.menu;
        WindowState.restore (this);
        update ();
    }

    construct {
        add_action_entries (ACTIONS, this);

        commands = new Commands (this, activity_bar);
        commands.notify["model"].connect (() => sidebar.show_document (model.document));
        commands.notify.connect (update);
        commands.load_failed.connect (show_load_error);
        commands.notice.connect (show_notice);

        sidebar.notify["constant"].connect (() => {
            constant_page.show_constant.begin (sidebar.constant);
            update ();
        });
        sidebar.activated.connect (show_constant);
        constant_page.numbers_view.notice.connect (show_notice);
        insert_action_group ("numbers", constant_page.numbers_view.actions);
        notify["is-active"].connect (check_file);
        leaflet.notify["folded"].connect (on_folded);
        leaflet.notify["visible-child"].connect (update);

        var drop = new Gtk.DropTarget (typeof (Gdk.FileList), COPY);
        drop.on_drop.connect (on_drop);
        toasts.add_controller (drop);
    }

    public void load (File file) {
        commands.load.begin (file);
    }

    /** Some changes cause no event, such as those behind a link or on a server. */
    public void check_file () {
        commands.check_file.begin ();
    }

    public override bool close_request () {
        if (!commands.request_close ()) {
            return Gdk.EVENT_STOP;
        }
        inhibit_logout (false);
        constant_page.cancel ();
        WindowState.save (this);
        return base.close_request ();
    }

    void on_open () {
        commands.perform.begin (OPEN, null);
    }

    void on_reload () {
        commands.perform.begin (RELOAD, null);
    }

    void on_save () {
        commands.perform.begin (SAVE, null);
    }

    void on_save_as () {
        commands.perform.begin (SAVE_AS, null);
    }

    void on_export () {
        commands.perform.begin (EXPORT, sidebar.constant);
    }

    void on_export_all () {
        commands.perform.begin (EXPORT_ALL, null);
    }

    void on_replace () {
        commands.perform.begin (REPLACE, sidebar.constant);
    }

    void on_search () {
        show_sidebar ();
        sidebar.start_search ();
    }

    bool on_drop (Value value, double x, double y) {
        foreach (var dropped in ((Gdk.FileList) value.get_boxed ()).get_files ()) {
            ((Application) application).open_file (dropped);
        }
        return true;
    }

    /** The leaflet folds during layout, which is too late to change the header bar. */
    void on_folded () {
        add_tick_callback ((window) => {
            ((Window) window).update ();
            return Source.REMOVE;
        });
    }

    void show_sidebar () {
        leaflet.visible_child = sidebar;
    }

    /** The leaflet hands the focus to its visible child, even while it shows both. */
    void show_constant () {
        var focused = get_focus ();

        leaflet.visible_child = constant_page;
        if (!leaflet.folded) {
            set_focus (focused);
        }
    }

    void show_load_error (string message) {
        start_page.icon_name = "dialog-error-symbolic";
        start_page.title = Command.OPEN.describe_failure ();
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
        var constant = sidebar.constant;

        if (file != null) {
            title = (is_modified ? "• " : "") + Format.file_name (file);
        } else {
            title = Environment.get_application_name ();
        }
        banner.revealed = commands.staleness != null;
        banner_label.label = commands.staleness ?? "";
        window_title.subtitle = model != null ? describe (model.document) : "";
        pages.visible_child_name = choose_page ();
        back_button.visible = leaflet.folded && leaflet.visible_child != sidebar;
        open_button.visible = !back_button.visible;
        save_button.visible = is_modified && !leaflet.folded;

        enable_action (this, "open", !commands.is_busy);
        enable_action (this, "reload", is_ready);
        enable_action (this, "save", is_ready && is_modified);
        enable_action (this, "save-as", is_ready);
        enable_action (this, "export", is_ready && constant != null && ModelFile.is_exportable (constant));
        enable_action (this, "export-all", is_ready && constant != null);
        enable_action (this, "replace", is_ready && constant != null && ModelFile.is_replaceable (constant));
        enable_action (this, "search", constant != null);
        inhibit_logout (is_modified);
    }

    string choose_page () {
        if (model == null) {
            return commands.loading != null ? "loading" : "start";
        }
        return model.document.get_n_constants () > 0 ? "model" : "no-constants";
    }

    static string describe (Mlattr.Document document) {
        return "%s · %s".printf (document.get_format () == TEXT ? _("Text") : _("Bytecode"),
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
