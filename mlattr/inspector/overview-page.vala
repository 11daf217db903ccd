// SPDX-License-Identifier: LGPL-2.1-or-later

/** The first page of a model: what it is, what looks wrong, and where its bytes go. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/overview-page.ui")]
class Inspector.OverviewPage : Adw.Bin {
    [GtkChild] unowned EntryList facts;
    [GtkChild] unowned ActivityBar check_bar;
    [GtkChild] unowned Gtk.Label check_summary;
    [GtkChild] unowned Gtk.Widget overview_attach_button;
    [GtkChild] unowned EntryList flaws;
    [GtkChild] unowned EntryList parts;
    [GtkChild] unowned Gtk.DropDown parts_kind;
    [GtkChild] unowned EntryList functions;
    [GtkChild] unowned EntryList operations;

    LatestJob job = new LatestJob ();
    ModelReport? report;

    public signal void chosen (Entry entry);

    /** Fills the page. It must be called again after an edit. */
    public async void show_model (ModelFile model) {
        var document = model.document;
        ModelReport? made = null;
        FlawReport? found = null;

        check_bar.stop ();
        flaws.show_entries (null);
        overview_attach_button.visible = model.n_unbound > 0;
        check_summary.label = _("Looking for NaNs, infinities and constants that are all zero…");
        try {
            yield job.run ((cancellable) => made = new ModelReport (document, cancellable));
            report = made;
            facts.show_entries (report.facts);
            foreach (var entry in report.functions) {
                var line = model.program.find_function (entry.title);

                entry.destination = line != null ? new Destination.of_line (line) : null;
            }
            functions.show_entries (report.functions);
            operations.show_entries (report.operations);
            offer_groupings ();

            var activity = check_bar.start (_("Checking Values"));
            activity.cancelled.connect (on_check_cancelled);
            yield job.run ((cancellable) => {
                found = new FlawReport (document, activity, cancellable);
            });
            flaws.show_entries (found.entries);
            check_summary.label = describe_check (found);
        } catch (IOError.CANCELLED error) {
            return;
        } catch (Error error) {
            check_summary.label = Mlattr.escape_text (error.message);
        }
        check_bar.stop ();
    }

    public void cancel () {
        job.cancel ();
        check_bar.stop ();
    }

    /** The chosen grouping is kept across an edit or a reload. */
    void offer_groupings () {
        string? before = (parts_kind.selected_item as Gtk.StringObject)?.string;
        var titles = new Gtk.StringList (null);

        parts_kind.model = titles;
        foreach (var grouping in report.groupings) {
            titles.append (grouping.title);
            if (grouping.title == before) {
                parts_kind.selected = titles.get_n_items () - 1;
            }
        }
        show_parts ();
    }

    static string describe_check (FlawReport found) {
        var n_flawed = found.entries.length;
        string[] sentences = {};

        if (n_flawed > 0) {
            sentences += ngettext ("%s constant deserves a look.", "%s constants deserve a look.",
                                   n_flawed).printf (Format.integer (n_flawed));
        } else if (found.n_without_data == 0) {
            sentences += _("No NaNs, no infinities, and nothing that is all zero.");
        }
        if (found.n_without_data > 0) {
            sentences += ngettext ("%s constant has no data to check.",
                                   "%s constants have no data to check.", found.n_without_data)
                         .printf (Format.integer (found.n_without_data));
            if (n_flawed == 0 && found.n_with_data > 0) {
                sentences += _("The rest have no NaNs or infinities, and none is all zero.");
            }
        }
        return string.joinv (" ", sentences);
    }

    void on_check_cancelled () {
        cancel ();
        check_summary.label = _("The values were not checked.");
    }

    [GtkCallback]
    void show_parts () {
        if (report != null && parts_kind.selected < report.groupings.length) {
            parts.show_entries (report.groupings[parts_kind.selected].entries);
        }
    }

    [GtkCallback]
    void on_chosen (Entry entry) {
        chosen (entry);
    }
}
