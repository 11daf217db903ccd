// SPDX-License-Identifier: LGPL-2.1-or-later

class Inspector.Application : Adw.Application {
    const ActionEntry[] ACTIONS = {
        { "about", show_about },
        { "quit", close_windows },
    };

    public FilePicker picker { get; set; default = new FilePicker (); }

    public Application () {
        Object (application_id: APP_ID, flags: ApplicationFlags.HANDLES_OPEN);
    }

    construct {
        set_option_context_parameter_string ("[FILE…]");
        set_option_context_summary ("Look at the weights in MLIR files.");
    }

    public override void startup () {
        base.startup ();
        Gtk.Window.set_default_icon_name (APP_ID);

        add_action_entries (ACTIONS, this);
        set_accels_for_action ("app.quit", { "<Control>q" });
        set_accels_for_action ("window.close", { "<Control>w" });
        set_accels_for_action ("win.open", { "<Control>o" });
        set_accels_for_action ("win.save", { "<Control>s" });
        set_accels_for_action ("win.save-as", { "<Control><Shift>s" });
        set_accels_for_action ("win.export", { "<Control>e" });
        set_accels_for_action ("win.export-all", { "<Control><Shift>e" });
        set_accels_for_action ("win.replace", { "<Control>r" });
        set_accels_for_action ("win.search", { "<Control>f" });
        set_accels_for_action ("win.find-peak", { "<Control>g" });
    }

    public override void activate () {
        new Window (this).present ();
    }

    public override void open (File[] files, string hint) {
        foreach (var file in files) {
            open_file (file);
        }
    }

    /** A file never takes the place of another, so opening one cannot lose an edit. */
    public void open_file (File file) {
        Window? vacant = null;

        foreach (var each in get_windows ()) {
            var window = each as Window;
            if (window == null) {
                continue;
            }
            if (window.file != null && window.file.equal (file)) {
                window.present ();
                return;
            }
            if (vacant == null && window.is_vacant) {
                vacant = window;
            }
        }

        var target = vacant ?? new Window (this);
        target.load (file);
        target.present ();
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
            application_name = APP_NAME,
            application_icon = APP_ID,
            version = VERSION,
            license_type = Gtk.License.LGPL_2_1,
        }.present ();
    }
}
