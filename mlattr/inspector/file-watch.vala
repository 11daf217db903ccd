// SPDX-License-Identifier: LGPL-2.1-or-later

/** Tells whether a file is still the version that was read or written. */
class Inspector.FileWatch : Object {
    /** A writer is taken to be done after this long without a change. */
    const uint QUIET_MS = 250;

    const string VERSION_ATTRIBUTES =
        FileAttribute.ETAG_VALUE + "," + FileAttribute.STANDARD_SIZE + "," + FileAttribute.ID_FILE;

    FileMonitor? monitor;
    string? known_version;
    uint timer;

    public File file { get; private set; }

    /** Emitted when events on the file have stopped. Its contents need not have changed. */
    public signal void touched ();

    /** Create the watch before reading the file, so that no change is missed. */
    public async FileWatch (File file) {
        this.file = file;
        try {
            monitor = file.monitor_file (NONE);
            monitor.changed.connect (on_event);
        } catch (Error error) {
            // The window still checks the file whenever it gets the focus.
        }
        known_version = yield query_version ();
    }

    /** A deleted file counts as unchanged, since there is nothing to reload or to overwrite. */
    public async bool has_changed () {
        var version = yield query_version ();
        return version != null && version != known_version;
    }

    void on_event () {
        if (timer != 0) {
            Source.remove (timer);
        }
        timer = Timeout.add (QUIET_MS, () => {
            timer = 0;
            touched ();
            return Source.REMOVE;
        });
    }

    async string? query_version () {
        try {
            var info = yield file.query_info_async (VERSION_ATTRIBUTES, NONE);
            var version = new StringBuilder ();

            foreach (var attribute in info.list_attributes (null)) {
                version.append (info.get_attribute_as_string (attribute) + "\n");
            }
            return version.str;
        } catch (Error error) {
            return null;
        }
    }
}
