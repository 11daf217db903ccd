// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows the facts of a constant at once, and a view that fits its data when that is decoded. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/constant-page.ui")]
class Inspector.ConstantPage : Gtk.Box {
    const uint SPINNER_DELAY_MS = 200;

    /** So few numbers are read more easily than their colors. */
    const int MAX_SMALL = 64;

    [GtkChild] unowned Gtk.Label name_label;
    [GtkChild] unowned Gtk.Label type_label;
    [GtkChild] unowned Gtk.Label facts_label;
    [GtkChild] unowned Gtk.ToggleButton map_tab;
    [GtkChild] unowned Gtk.ToggleButton values_tab;
    [GtkChild] unowned Gtk.Stack views;
    [GtkChild] unowned Gtk.Spinner spinner;
    [GtkChild] unowned Adw.StatusPage status;
    [GtkChild] unowned StringView string_view;
    [GtkChild] public unowned NumbersView numbers_view;

    LatestJob job = new LatestJob ();
    uint spinner_timer;

    // The user's choice of tab holds for constants of a like size.
    bool is_small;
    bool wants_small_as_table = true;
    bool wants_large_as_table;

    public async void show_constant (Mlattr.Constant constant) {
        var clips = numbers_view.clips_outliers;
        Mlattr.ElementsAttr? value = null;
        Numbers? numbers = null;

        show_facts (constant);
        wait ();
        try {
            yield job.run ((cancellable) => {
                value = constant.get_value ();
                if (ModelFile.is_exportable (constant) && value.get_n_elements () > 1
                    && !value.is_splat ()) {
                    numbers = new Numbers (value, null, clips, cancellable);
                }
            });
            if (numbers != null) {
                show_numbers (numbers);
            } else {
                show_value (constant, value);
            }
        } catch (IOError.CANCELLED error) {
            // Another constant has the page now.
        } catch (Error error) {
            show_status ("dialog-error-symbolic", _("Could Not Read Constant"),
                         Mlattr.escape_text (error.message));
        }
    }

    public void cancel () {
        job.cancel ();
        numbers_view.show_numbers (null);
        stop_spinner_timer ();
    }

    void show_facts (Mlattr.Constant constant) {
        string[] facts = { constant.get_storage ().to_string () };

        if (constant.get_storage () != NO_DATA) {
            facts += Format.size (constant);
        }
        try {
            if (constant.get_value_type () != null) {
                facts += Format.elements (constant.get_value_type ().get_n_elements ());
            }
        } catch (Error error) {
            // A dynamic shape has no count.
        }

        name_label.label = Format.name (constant);
        type_label.label = Format.value_type (constant);
        facts_label.label = string.joinv (" · ", facts);
    }

    void show_numbers (Numbers numbers) {
        is_small = numbers.value.get_n_elements () <= MAX_SMALL;
        numbers_view.shows_table = is_small ? wants_small_as_table : wants_large_as_table;
        numbers_view.show_numbers (numbers);
        show_view (numbers_view);
    }

    void show_value (Mlattr.Constant constant, Mlattr.ElementsAttr value) throws Error {
        if (constant.get_storage () == NO_DATA) {
            show_status ("action-unavailable-symbolic", _("No Data"),
                         _("The file declares this constant, but its data was left out"));
        } else if (value.get_n_elements () == 0) {
            show_status ("view-grid-symbolic", _("No Elements"), _("One of the dimensions is zero"));
        } else if (value.get_n_elements () == 1) {
            show_status (null, Mlattr.format_element (value.get_element (0)),
                         _("The only element"));
        } else if (value.is_splat ()) {
            show_status (null, Mlattr.format_element (value.get_element (0)),
                         _("Every element has this value"));
        } else {
            string_view.show_value (value);
            show_view (string_view);
        }
    }

    void show_status (string? icon, string title, string description) {
        status.icon_name = icon;
        status.title = title;
        status.description = Markup.escape_text (description);
        show_view (status);
    }

    /** Most constants decode within a frame or two, and a spinner for those would only flicker. */
    void wait () {
        numbers_view.cancel ();
        views.can_target = false;
        if (spinner_timer == 0) {
            spinner_timer = Timeout.add (SPINNER_DELAY_MS, () => {
                spinner_timer = 0;
                show_view (spinner);
                return Source.REMOVE;
            });
        }
    }

    void show_view (Gtk.Widget view) {
        stop_spinner_timer ();
        views.visible_child = view;
        views.can_target = true;
        spinner.spinning = view == spinner;
        if (view != numbers_view) {
            numbers_view.show_numbers (null);
        }

        map_tab.sensitive = view == numbers_view;
        (map_tab.sensitive && !numbers_view.shows_table ? map_tab : values_tab).active = true;
    }

    [GtkCallback]
    void on_tab_clicked (Gtk.Button tab) {
        if (views.visible_child != numbers_view) {
            return;
        }

        numbers_view.shows_table = tab == values_tab;
        if (is_small) {
            wants_small_as_table = numbers_view.shows_table;
        } else {
            wants_large_as_table = numbers_view.shows_table;
        }
    }

    void stop_spinner_timer () {
        if (spinner_timer != 0) {
            Source.remove (spinner_timer);
            spinner_timer = 0;
        }
    }
}
