// SPDX-License-Identifier: LGPL-2.1-or-later

/**
 * Shows the progress of an activity. The bar appears after a delay, so a short one shows nothing.
 */
[GtkTemplate (ui = "/local/mlattr/Inspector/ui/activity-bar.ui")]
class Inspector.ActivityBar : Adw.Bin {
    const uint UPDATE_INTERVAL_MS = 150;

    [GtkChild] unowned Gtk.ActionBar bar;
    [GtkChild] unowned Gtk.ProgressBar progress;

    Activity? activity;
    uint timer;

    public Activity start (string title) {
        stop ();
        activity = new Activity (title);
        progress.text = title;
        timer = Timeout.add (UPDATE_INTERVAL_MS, update);
        return activity;
    }

    public void stop () {
        if (activity != null) {
            Source.remove (timer);
        }
        activity = null;
        bar.revealed = false;
    }

    [GtkCallback]
    public void cancel () {
        activity?.cancel ();
    }

    bool update () {
        bar.revealed = true;
        if (activity.fraction < 0) {
            progress.pulse ();
        } else {
            progress.fraction = activity.fraction;
        }
        return Source.CONTINUE;
    }
}
