// SPDX-License-Identifier: LGPL-2.1-or-later

/** The commands that move weights into and out of a model. One object serves one command. */
class Inspector.Transfers {
    unowned Gtk.Window window;
    unowned ActivityBar activity_bar;
    FilePicker picker;
    ModelFile model;

    public signal void notice (string text);

    public Transfers (Gtk.Window window, ActivityBar activity_bar, ModelFile model) {
        this.window = window;
        this.activity_bar = activity_bar;
        this.model = model;
        picker = ((Application) window.application).picker;
    }

    public async void attach () throws Error {
        var source = yield picker.pick_weights (window, _("Attach Parameters"));
        var n_wanted = model.n_unbound;
        var n_bound = yield model.attach (source, activity_bar.start (_("Attaching")));

        if (n_bound == 0) {
            throw new Mlattr.DataError.NOT_FOUND (_("“%s” has none of the missing parameters."),
                                                  Format.file_name (source));
        }
        notice (ngettext ("Attached %s of %s parameter", "Attached %s of %s parameters", n_wanted)
                .printf (Format.integer (n_bound), Format.integer (n_wanted)));
    }

    public async void export (Mlattr.Constant constant, ExportFormat format) throws Error {
        var name = Format.suggested_file_name (constant, format.get_suffix ());
        var target = yield picker.pick_target (window, _("Export Constant"), model.file, name,
                                               format);

        yield export_to (target, new Mlattr.Extraction (model.document, { constant.name }, DEFAULT),
                         ExportFormat.choose (target, { NPY, SAFETENSORS, IRPA }));
        notice (_("Exported “%s”").printf (Format.file_name (target)));
    }

    async void export_to (File target, Mlattr.Extraction extraction, ExportFormat format)
            throws Error {
        try {
            yield model.export (extraction, target, format, activity_bar.start (_("Exporting")));
            return;
        } catch (Mlattr.DataError.WOULD_LOSE error) {
            activity_bar.stop ();
        }

        yield Dialogs.confirm_overwrite (window, target);
        extraction.set_force (true);
        yield model.export (extraction, target, format, activity_bar.start (_("Exporting")));
    }

    public async void export_all (ExportFormat format) throws Error {
        var extraction = new Mlattr.Extraction (model.document, null, DEFAULT);
        if (extraction.list_names ().length == 0) {
            throw new Mlattr.DataError.NO_DATA (_("No constant in this file has numbers."));
        }

        var name = Format.with_suffix (model.file, format.get_suffix ());
        var target = yield picker.pick_target (window, _("Export All Constants"), model.file,
                                               name, format);
        yield export_to (target, extraction, ExportFormat.choose (target, { SAFETENSORS, IRPA }));

        var exported = Format.constants (extraction.list_names ().length);
        var damaged = extraction.list_damaged ();
        var n_left_out = extraction.list_skipped ().length;
        if (damaged.length > 0) {
            // TRANSLATORS: “Exported 5 constants; left out what is damaged”
            var outcome = _("Exported %s; left out what is damaged").printf (exported);
            yield Dialogs.tell (window, outcome, Format.shorten (string.joinv ("\n", damaged)));
        } else if (n_left_out > 0) {
            // TRANSLATORS: “Exported 5 constants; left out 2 without numbers”
            notice (_("Exported %s; left out %s without numbers")
                    .printf (exported, Format.integer (n_left_out)));
        } else {
            // TRANSLATORS: “Exported 5 constants”
            notice (_("Exported %s").printf (exported));
        }
    }

    public async void replace (Mlattr.Constant constant) throws Error {
        var source = yield picker.pick_array (window);
        var n_clamped = yield model.replace (constant, source, activity_bar.start (_("Replacing")));

        if (n_clamped > 0) {
            // TRANSLATORS: “Replaced “w”, and clamped 3 elements to its range”
            notice (_("Replaced “%s”, and clamped %s to its range")
                    .printf (Format.name (constant), Format.elements (n_clamped)));
        } else {
            notice (_("Replaced “%s”").printf (Format.name (constant)));
        }
    }

    /**
     * If no name matches, the values in the original checkpoint can tell which tensor goes where.
     */
    async Mlattr.Batch plan_import (File source) throws Error {
        try {
            return yield model.plan_import (source, null, activity_bar.start (_("Replacing")));
        } catch (Mlattr.DataError.NOT_FOUND error) {
            activity_bar.stop ();
        }

        yield Dialogs.confirm (
            window, _("No Names Match"),
            _("The checkpoint that the model was exported from can tell which tensor goes where."),
            _("C_hoose Original…"), SUGGESTED);
        var original = yield picker.pick_weights (window, _("Original Checkpoint"));
        return yield model.plan_import (source, original, activity_bar.start (_("Matching")));
    }

    public async void replace_all () throws Error {
        var source = yield picker.pick_weights (window, _("Replace From Checkpoint"));
        var batch = yield plan_import (source);
        var notes = batch.list_notes ();
        uint n_reached, n_weights, n_others;

        batch.count (out n_reached, out n_weights, out n_others);
        model.commit (batch, null);
        activity_bar.stop ();

        // TRANSLATORS: “Replaced 50 of 52 weights”
        var outcome = _("Replaced %s of %s").printf (Format.integer (n_reached),
                                                 Format.weights (n_weights));
        if (notes.length > 0) {
            yield Dialogs.tell (window, outcome, Format.shorten (string.joinv ("\n", notes)));
        } else {
            notice (outcome);
        }
    }
}
