// SPDX-License-Identifier: LGPL-2.1-or-later

/** A long operation, which any thread may report on and the user may cancel. */
class Inspector.Activity : Cancellable {
    const int STEPS = 1000;

    int step = -1;

    public string title { get; construct; }

    /** From 0 to 1, or negative while unknown. */
    public double fraction {
        get { return (double) AtomicInt.get (ref step) / STEPS; }
    }

    public Activity (string title) {
        Object (title: title);
    }

    public void report (uint64 done, uint64 total) {
        AtomicInt.set (ref step, done < total ? (int) ((double) done / total * STEPS) : -1);
    }
}
