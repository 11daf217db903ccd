// SPDX-License-Identifier: LGPL-2.1-or-later

/** Shows the facts of a constant at once, and a view that fits its data when that is decoded. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/constant-page.ui")]
class Inspector.ConstantPage : Gtk.Box {
    const uint SPINNER_DELAY_MS = 200;

    [GtkChild] unowned Gtk.Label name_label;
    [GtkChild] unowned Gtk.Label type_label;
    [GtkChild] unowned Gtk.Label facts_label;
    [GtkChild] unowned Gtk.Stack views;
    [GtkChild] unowned Gtk.Spinner spinner;
    [GtkChild] unowned Adw.StatusPage status;
    [GtkChild] unowned Gtk.Widget numbers;
    [GtkChild] unowned SliceView slice_view;
    [GtkChild] unowned StatisticsView statistics_view;
    [GtkChild] unowned StringView string_view;

    LatestJob job = new LatestJob ();
    uint spinner_timer;

    public bool has_heat_map { get; private set; }

    public async void show_constant (Mlattr.Constant constant) {
        Mlattr.ElementsAttr? value = null;
        Mlattr.Statistics? statistics = null;

        show_facts (constant);
        wait ();
        try {
            yield job.run ((cancellable) => {
                value = constant.get_value ();
                if (ModelFile.is_exportable (constant)) {
                    statistics = value.get_statistics (Histogram.N_BINS, cancellable);
                }
            });
            yield show_value (constant, value, statistics);
        } catch (IOError.CANCELLED error) {
            // Another constant has the page now.
        } catch (Error error) {
            show_status ("dialog-error-symbolic", "Could Not Read Constant",
                         Mlattr.escape_text (error.message));
        }
    }

    public void find_peak () {
        slice_view.find_peak.begin ();
    }

    public void cancel () {
        job.cancel ();
        slice_view.cancel ();
        stop_spinner_timer ();
    }

    void show_facts (Mlattr.Constant constant) {
        string[] facts = { constant.get_storage ().to_string () };

        if (constant.get_storage () != NO_DATA) {
            facts += Format.size (constant);
        }
        try {
            if (constant.get_value_type () != null) {
                facts += Format.count (constant.get_value_type ().get_n_elements (), "element");
            }
        } catch (Error error) {
            // A dynamic shape has no count.
        }

        name_label.label = Format.name (constant);
        type_label.label = Format.value_type (constant);
        facts_label.label = string.joinv (" · ", facts);
    }

    async void show_value (Mlattr.Constant constant, Mlattr.ElementsAttr value,
                           Mlattr.Statistics? statistics) throws Error {
        if (constant.get_storage () == NO_DATA) {
            show_status ("action-unavailable-symbolic", "No Data",
                         "The file declares this constant, but its data was left out");
        } else if (value.get_n_elements () == 0) {
            show_status ("view-grid-symbolic", "No Elements", "One of the dimensions is zero");
        } else if (value.get_n_elements () == 1) {
            show_status (null, Mlattr.format_element (value.get_element (0)), "The only element");
        } else if (value.is_splat ()) {
            show_status (null, Mlattr.format_element (value.get_element (0)),
                         "Every element has this value");
        } else if (statistics == null) {
            string_view.show_value (value);
            show_view (string_view);
        } else {
            yield slice_view.show_value (value, statistics);
            statistics_view.show_statistics (statistics);
            show_view (numbers);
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
        slice_view.cancel ();
        has_heat_map = false;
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
        has_heat_map = view == numbers;
    }

    void stop_spinner_timer () {
        if (spinner_timer != 0) {
            Source.remove (spinner_timer);
            spinner_timer = 0;
        }
    }
}
