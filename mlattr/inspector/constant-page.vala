// SPDX-License-Identifier: LGPL-2.1-or-later

/** Which numbers to show of a constant that differs in the model that it is compared with. */
enum Inspector.Side {
    THIS,
    OTHER,
    DIFFERENCE
}

/** Shows the facts of a constant at once, and a view that fits its data when that is decoded. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/constant-page.ui")]
class Inspector.ConstantPage : Gtk.Box {
    const uint SPINNER_DELAY_MS = 200;

    /**
     * A constant of up to this many elements opens as a table, which is easier to read than a map.
     */
    const int MAX_SMALL = 64;

    [GtkChild] unowned Gtk.Label name_label;
    [GtkChild] unowned Gtk.Label type_label;
    [GtkChild] unowned Gtk.Label facts_label;
    [GtkChild] unowned Gtk.ToggleButton map_tab;
    [GtkChild] unowned Gtk.ToggleButton values_tab;
    [GtkChild] unowned Gtk.ToggleButton context_tab;
    [GtkChild] unowned Gtk.DropDown side_chooser;
    [GtkChild] unowned Gtk.Stack tabs;
    [GtkChild] public unowned ContextView context_view;
    [GtkChild] unowned Gtk.Stack views;
    [GtkChild] unowned Gtk.Spinner spinner;
    [GtkChild] unowned Adw.StatusPage status;
    [GtkChild] unowned Gtk.Widget attach_button;
    [GtkChild] unowned StringView string_view;
    [GtkChild] public unowned NumbersView numbers_view;

    LatestJob job = new LatestJob ();
    uint spinner_timer;
    Mlattr.Constant? constant;
    Mlattr.Constant? counterpart;

    // The user's choice of tab is remembered separately for small and large constants.
    bool is_small;
    bool wants_small_as_table = true;
    bool wants_large_as_table;

    public Side side {
        get { return (Side) side_chooser.selected; }
        set { side_chooser.selected = value; }
    }

    construct {
        side_chooser.notify["selected"].connect (() => read.begin ());
    }

    public void show_constant (ModelFile model, Mlattr.Constant constant,
                               Mlattr.Constant? counterpart) {
        this.constant = constant;
        this.counterpart = counterpart;
        side_chooser.visible = counterpart != null;
        show_facts (constant);
        context_view.show_constant (model, constant);
        read.begin ();
    }

    public void cancel () {
        job.cancel ();
        constant = counterpart = null;
        context_view.show_constant (null, null);
        show_view (spinner);
        spinner.spinning = false;
    }

    async void read () {
        var shown = counterpart != null && side != THIS ? counterpart : constant;
        var subtracted = counterpart != null && side == DIFFERENCE ? constant : null;
        var clips = numbers_view.clips_outliers;
        Mlattr.ElementsAttr? value = null;
        Numbers? numbers = null;

        if (shown == null) {
            return;
        }

        wait ();
        try {
            yield job.run ((cancellable) => {
                Mlattr.ElementsAttr? stored = null;

                if (!shown.has_data ()) {
                    return;
                }
                value = read_real_values (shown, out stored);
                if (subtracted != null) {
                    value = value.subtract (read_real_values (subtracted, null), cancellable);
                    stored = null;
                }
                if (ModelFile.is_exportable (shown) && value.get_n_elements () > 1
                    && !value.is_splat ()) {
                    numbers = new Numbers (value, stored, clips, cancellable);
                }
            });
            if (numbers != null) {
                show_numbers (numbers);
            } else {
                show_value (shown, value);
            }
        } catch (IOError.CANCELLED error) {
            // The page has moved on to another constant.
        } catch (Error error) {
            var title = subtracted != null ? _("Could Not Subtract") : _("Could Not Read Constant");
            show_status ("dialog-error-symbolic", title, Mlattr.escape_text (error.message));
        }
    }

    /** Returns the real values. For a quantized constant, `stored` gets the integers. */
    static Mlattr.ElementsAttr read_real_values (Mlattr.Constant constant,
                                                 out Mlattr.ElementsAttr? stored) throws Error {
        if (constant.get_quant_type () == null) {
            stored = null;
            return constant.get_value ();
        }

        stored = constant.get_value ();
        return new Mlattr.DenseElementsAttr.from_view (constant.dequantize (), null);
    }

    void show_facts (Mlattr.Constant constant) {
        string[] facts = { constant.get_storage ().to_string () };

        if (constant.get_quant_type () != null) {
            facts += _("quantized");
        }
        if (constant.has_data ()) {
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

    void show_value (Mlattr.Constant constant, Mlattr.ElementsAttr? value) throws Error {
        if (value == null && constant.storage == PARAMETER) {
            show_status ("mail-attachment-symbolic", _("No Data"),
                         _("This is a parameter, whose data is in another file"));
            attach_button.visible = constant == this.constant;
        } else if (value == null) {
            show_status ("action-unavailable-symbolic", _("No Data"),
                         _("The file declares this constant, but its data was left out"));
        } else if (value.get_n_elements () == 0) {
            show_status ("view-grid-symbolic", _("No Elements"),
                         _("One of the dimensions is zero"));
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
        attach_button.visible = false;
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
        if (!context_tab.active) {
            (map_tab.sensitive && !numbers_view.shows_table ? map_tab : values_tab).active = true;
        }
    }

    [GtkCallback]
    void on_tab_clicked (Gtk.Button tab) {
        tabs.visible_child = tab == context_tab ? (Gtk.Widget) context_view : views;
        if (tab == context_tab || views.visible_child != numbers_view) {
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
