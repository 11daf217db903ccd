// SPDX-License-Identifier: LGPL-2.1-or-later

/** Lists the operations and constants that differ between the window's model and another. */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/comparison-page.ui")]
class Inspector.ComparisonPage : Adw.Bin {
    [GtkChild] unowned Gtk.Label heading;
    [GtkChild] unowned Gtk.Label summary;
    [GtkChild] unowned ActivityBar compare_bar;
    [GtkChild] unowned EntryList constants;
    [GtkChild] unowned EntryList program;

    LatestJob job = new LatestJob ();

    /** Maps each changed constant of the window's model to that of the other model. */
    HashTable<Mlattr.Constant, Mlattr.Constant> counterparts =
        new HashTable<Mlattr.Constant, Mlattr.Constant> (direct_hash, direct_equal);

    public signal void chosen (Entry entry);
    public signal void finished ();

    public Mlattr.Constant? get_counterpart (Mlattr.Constant constant) {
        return counterparts[constant];
    }

    /** Compares the two models. It must be called again after an edit. */
    public async void compare (ModelFile model, ModelFile other) {
        Mlattr.Comparison? comparison = null;

        clear ();
        heading.label = _("Compared With “%s”").printf (Format.file_name (other.file));
        summary.label = _("Comparing…");

        var activity = compare_bar.start (_("Comparing"));
        activity.cancelled.connect (on_cancelled);
        try {
            yield job.run ((cancellable) => {
                comparison = new Mlattr.Comparison (model.document, other.document, 0, 0, false,
                                                    cancellable, activity.report);
            });
            show_comparison (comparison, model.program);
        } catch (IOError.CANCELLED error) {
            return;
        } catch (Error error) {
            summary.label = Mlattr.escape_text (error.message);
        }
        compare_bar.stop ();
        finished ();
    }

    public void clear () {
        job.cancel ();
        compare_bar.stop ();
        counterparts.remove_all ();
        constants.show_entries (null);
        program.show_entries (null);
    }

    void show_comparison (Mlattr.Comparison comparison, Program lines) {
        var changes = new GenericArray<Mlattr.Change> ();
        var of_constants = new GenericArray<Entry> ();
        var of_program = new GenericArray<Entry> ();

        for (uint i = 0; i < comparison.get_n_items (); i++) {
            changes.add ((Mlattr.Change) comparison.get_item (i));
        }
        changes.sort ((a, b) => (int) (get_sort_key (a) < get_sort_key (b))
                                - (int) (get_sort_key (a) > get_sort_key (b)));

        foreach (var change in changes) {
            var before = change.get_before ();
            var after = change.get_after ();

            if (before != null && after != null) {
                counterparts[before] = after;
            }
            (before == null && after == null ? of_program : of_constants)
                .add (make_entry (change, lines));
        }
        summary.label = Format.counts_in (comparison.get_summary ());
        constants.show_entries (of_constants);
        program.show_entries (of_program);
    }

    /**
     * Returns the key to sort by. A NaN counts as the largest error, and changes without an error
     * come last.
     */
    static double get_sort_key (Mlattr.Change change) {
        if (change.get_n_different () == 0) {
            return -1;
        }

        var relative = change.get_relative_error ();
        return relative.is_nan () ? double.INFINITY : double.min (relative, double.MAX);
    }

    static Entry make_entry (Mlattr.Change change, Program lines) {
        var line = lines.find_operation (change.get_operation_id ());
        var entry = new Entry (change.get_subject (), change.get_detail ());

        if (change.get_before () != null) {
            entry.destination = new Destination.of_constant (change.get_before ());
        } else if (line != null) {
            entry.destination = new Destination.of_line (line);
        }
        if (change.get_n_different () > 0) {
            var origin = Format.origin (change.get_before ());
            var relative = change.get_relative_error ();

            entry.subtitle = (origin != null ? origin + "\n" : "")
                             + Format.counts_in (change.get_detail ());
            entry.is_alarming = !change.get_largest_error ().is_finite ();
            entry.detail = relative.is_finite () || entry.is_alarming ? Format.percent (relative)
                                                                      : _("Zero here");
        } else if (change.get_kind () == ADDED) {
            entry.detail = _("Only there");
        } else if (change.get_kind () == REMOVED) {
            entry.detail = _("Only here");
        } else if (change.get_kind () == UNKNOWN) {
            entry.detail = _("Not compared");
        }
        return entry;
    }

    void on_cancelled () {
        clear ();
        summary.label = _("The comparison was cancelled.");
    }

    [GtkCallback]
    void on_chosen (Entry entry) {
        chosen (entry);
    }
}
