// SPDX-License-Identifier: LGPL-2.1-or-later

class Inspector.Application : Adw.Application {
    const ActionEntry[] ACTIONS = {
        { "about", show_about },
        { "open-uri", on_open_uri, "s" },
        { "quit", close_windows },
    };

    public FilePicker picker { get; set; default = new FilePicker (); }
    public RecentFiles recent_files { get; private set; }

    public Application () {
        Object (application_id: APP_ID, flags: ApplicationFlags.HANDLES_OPEN);
    }

    construct {
        set_option_context_parameter_string (_("[FILE…]"));
        set_option_context_summary (_("Look at the weights in a model."));
        add_main_option ("version", 0, NONE, NONE, _("Print the version and exit"), null);
    }

    public static void bind_translations (string folder) {
        Intl.bindtextdomain (GETTEXT_DOMAIN, folder);
        Intl.bind_textdomain_codeset (GETTEXT_DOMAIN, "UTF-8");
        Intl.textdomain (GETTEXT_DOMAIN);
    }

    public override int handle_local_options (VariantDict options) {
        if (options.contains ("version")) {
            print ("mlattr-inspector %s\n", VERSION);
            return 0;
        }
        return -1;
    }

    public override void startup () {
        base.startup ();
        Gtk.Window.set_default_icon_name (APP_ID);
        Environment.set_application_name (_("MLIR Inspector"));
        recent_files = new RecentFiles ();

        add_action_entries (ACTIONS, this);
        set_accels_for_action ("app.quit", { "<Control>q" });
        set_accels_for_action ("window.close", { "<Control>w" });
        set_accels_for_action ("win.open", { "<Control>o" });
        set_accels_for_action ("win.save", { "<Control>s" });
        set_accels_for_action ("win.save-as", { "<Control><Shift>s" });
        set_accels_for_action ("win.export-npy", { "<Control>e" });
        set_accels_for_action ("win.export-all", { "<Control><Shift>e" });
        set_accels_for_action ("win.replace", { "<Control>r" });
        set_accels_for_action ("win.search", { "<Control>f" });
        set_accels_for_action ("win.back", { "<Alt>Left" });
        set_accels_for_action ("win.compare", { "<Control>d" });
        set_accels_for_action ("win.reload", { "F5" });
        set_accels_for_action ("numbers.find-next", { "<Control>g" });
        set_accels_for_action ("numbers.find-peak", { "<Control>k" });
        set_accels_for_action ("numbers.zoom-in", { "<Control>plus", "<Control>equal" });
        set_accels_for_action ("numbers.zoom-out", { "<Control>minus" });
        set_accels_for_action ("numbers.zoom-to-fit", { "<Control>0" });
    }

    public override void activate () {
        new Window (this).present ();
    }

    public override void open (File[] files, string hint) {
        foreach (var file in files) {
            open_file (file);
        }
    }

    /** Opens a file in a window that has none, so that opening can never lose an edit. */
    public void open_file (File file) {
        Window? empty = null;

        foreach (var each in get_windows ()) {
            var window = each as Window;
            if (window == null) {
                continue;
            }
            if (window.file != null && window.file.equal (file)) {
                window.check_file ();
                window.present ();
                return;
            }
            if (empty == null && window.is_empty) {
                empty = window;
            }
        }

        var target = empty ?? new Window (this);
        target.load (file);
        target.present ();
    }

    void on_open_uri (SimpleAction action, Variant? uri) {
        open_file (File.new_for_uri (uri.get_string ()));
    }

    /** Unlike quit(), this lets each window ask about its changes. */
    void close_windows () {
        foreach (var window in get_windows ().copy_deep ((CopyFunc<Gtk.Window>) Object.ref)) {
            window.close ();
        }
    }

    void show_about () {
        new Adw.AboutWindow () {
            transient_for = active_window,
            application_name = Environment.get_application_name (),
            application_icon = APP_ID,
            version = VERSION,
            license_type = Gtk.License.LGPL_2_1,
            // TRANSLATORS: your name, as the About window is to show it
            translator_credits = _("translator-credits"),
        }.present ();
    }
}
