// SPDX-License-Identifier: LGPL-2.1-or-later

delegate bool Condition ();

/** Runs the main loop until the condition holds. The deadline only turns a hang into a message. */
void wait_until (string what, Condition condition) {
    var deadline = get_monotonic_time () + 60 * TimeSpan.SECOND;
    var heartbeat = Timeout.add (10, () => Source.CONTINUE, Priority.LOW);

    while (!condition ()) {
        if (get_monotonic_time () > deadline) {
            error ("Gave up waiting for %s", what);
        }
        // A slow condition must not hold up the app.
        MainContext.default ().iteration (true);
        for (var i = 0; i < 100 && MainContext.default ().iteration (false); i++) {
        }
    }
    Source.remove (heartbeat);
}

/** Lets the layout catch up with what has happened. */
void wait_for_frames (Gtk.Widget widget) {
    var n_left = 3;

    widget.add_tick_callback (() => --n_left > 0);
    wait_until ("some frames", () => n_left == 0);
}

delegate bool Match (Gtk.Widget widget);

Gtk.Widget? find_widget (Gtk.Widget root, Match match) {
    if (match (root)) {
        return root;
    }
    for (var child = root.get_first_child (); child != null; child = child.get_next_sibling ()) {
        var found = find_widget (child, match);
        if (found != null) {
            return found;
        }
    }
    return null;
}

/** Gives what a person sees of a label, or null for another widget. */
string? read_label (Gtk.Widget widget) {
    var label = widget as Gtk.Label;

    return label != null ? label.get_text ().replace ("\u200b", "") : null;
}

Gtk.Widget? find_text (Gtk.Widget root, string text) {
    return find_widget (root, (widget) => {
        return widget.get_mapped () && read_label (widget) == text;
    });
}

bool shows_text (Gtk.Widget root, string text) {
    return find_text (root, text) != null;
}

/** The labels in a widget, with bars between them. */
string read_text (Gtk.Widget root, bool only_mapped = true) {
    string[] texts = {};

    find_widget (root, (widget) => {
        var text = read_label (widget);
        if (text != null && text != "" && (widget.get_mapped () || !only_mapped)) {
            texts += text;
        }
        return false;
    });
    return string.joinv ("|", texts);
}

/** What a widget drew in the last frame. */
Gsk.RenderNode? get_drawing (Gtk.Widget widget) {
    var snapshot = new Gtk.Snapshot ();

    if (widget.get_mapped () && widget.get_width () > 0) {
        new Gtk.WidgetPaintable (widget).snapshot (snapshot, widget.get_width (),
                                                   widget.get_height ());
    }
    return snapshot.to_node ();
}

/** Counts the pixels of a color, given as 0xRRGGBB, and finds their bounds. */
int find_pixels (Gtk.Widget widget, uint32 color, out Gdk.Rectangle bounds) {
    int width = widget.get_width (), height = widget.get_height ();
    var surface = new Cairo.ImageSurface (RGB24, width, height);
    var count = 0;

    bounds = {};
    get_drawing (widget)?.draw (new Cairo.Context (surface));
    surface.flush ();

    var pixels = (uint32*) surface.get_data ();
    for (var i = 0; i < width * height; i++) {
        if ((pixels[i] & 0xffffff) == color) {
            Gdk.Rectangle pixel = { i % width, i / width, 1, 1 };

            if (count++ == 0) {
                bounds = pixel;
            }
            bounds.union (pixel, out bounds);
        }
    }
    return count;
}

/** Whether a widget that draws its own text has drawn this, found by its glyphs. */
bool draws_text (Gtk.Widget widget, string text) {
    var sample = new Gtk.Snapshot ();
    var drawing = get_drawing (widget);
    MatchInfo glyphs;

    sample.append_layout (widget.create_pango_layout (text), { 0, 0, 0, 1 });
    var spelled = serialize (sample.to_node ());
    assert_true (/glyphs: .*;/.match (spelled, 0, out glyphs));
    return drawing != null && glyphs.fetch (0) in serialize (drawing);
}

string serialize (Gsk.RenderNode node) {
    var bytes = node.serialize ();

    return ((string) bytes.get_data ()).substring (0, bytes.length);
}

/** Sends real events through the X server. */
void xdotool (string arguments) {
    try {
        int status;

        Process.spawn_command_line_sync ("xdotool " + arguments, null, null, out status);
        Process.check_wait_status (status);
    } catch (Error failure) {
        error ("xdotool %s: %s", arguments, failure.message);
    }
}
