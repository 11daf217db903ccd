// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Lists the constants that look wrong, worst first. It reads all data, so create it in a thread.
 */
class Inspector.FlawReport {
    public GenericArray<Entry> entries = new GenericArray<Entry> ();
    public uint n_with_data;
    public uint n_without_data;

    public FlawReport (Mlattr.Document document, Activity activity, Cancellable cancellable)
            throws Error {
        var unreadable = new GenericArray<Entry> ();
        var nans = new GenericArray<Entry> ();
        var infinities = new GenericArray<Entry> ();
        var zeros = new GenericArray<Entry> ();
        uint64 done = 0, total = 0;

        foreach (var constant in document) {
            total += constant.size + 1;
        }
        foreach (var constant in document) {
            var flaws = Mlattr.Flaws.NONE;

            cancellable.set_error_if_cancelled ();
            activity.report (done, total);
            done += constant.size + 1;
            if (!constant.has_data ()) {
                n_without_data++;
                continue;
            }

            n_with_data++;
            try {
                constant.find_flaws (out flaws, cancellable);
            } catch (Mlattr.DataError error) {
                unreadable.add (make_entry (constant, _("Unreadable"), true));
            }

            if (NAN in flaws) {
                var flaw = INFINITY in flaws ? _("NaN and infinity") : _("NaN");
                nans.add (make_entry (constant, flaw, true));
            } else if (INFINITY in flaws) {
                infinities.add (make_entry (constant, _("Infinity"), true));
            } else if (ALL_ZERO in flaws) {
                zeros.add (make_entry (constant, _("All zero"), false));
            }
        }

        entries.extend_and_steal ((owned) nans);
        entries.extend_and_steal ((owned) infinities);
        entries.extend_and_steal ((owned) unreadable);
        entries.extend_and_steal ((owned) zeros);
    }

    static Entry make_entry (Mlattr.Constant constant, string flaw, bool is_alarming) {
        var subtitle = Format.origin (constant) ?? Format.value_type (constant);

        return new Entry.for_constant (constant, subtitle, flaw) { is_alarming = is_alarming };
    }
}
