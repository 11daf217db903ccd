// SPDX-License-Identifier: LGPL-2.1-or-later

namespace Inspector {
    delegate void Work () throws Error;

    /** Does the work in a thread, and resumes in the main one. */
    async void run_in_thread (owned Work work) throws Error {
        Error? failure = null;
        SourceFunc resume = run_in_thread.callback;
        var thread = new Thread<void> ("worker", () => {
            try {
                work ();
            } catch (Error error) {
                failure = error;
            }
            Idle.add ((owned) resume);
        });
        yield;

        // What the work captured may hold widgets, so the thread must not be the last to let go.
        thread.join ();
        if (failure != null) {
            throw failure;
        }
    }

    /**
     * Runs work of which only the latest result matters, one piece at a time. Holding down an arrow
     * key therefore decodes a few constants, not each one that it passes.
     */
    class LatestJob {
        public delegate void CancellableWork (Cancellable cancellable) throws Error;

        Cancellable? latest;
        Mutex turn = Mutex ();

        /** Throws IOError.CANCELLED if cancelled or overtaken, even when the work is done. */
        public async void run (owned CancellableWork work) throws Error {
            cancel ();
            var own = latest = new Cancellable ();

            try {
                yield run_in_thread (() => {
                    turn.lock ();
                    try {
                        own.set_error_if_cancelled ();
                        work (own);
                    } finally {
                        turn.unlock ();
                    }
                });
            } catch (Error error) {
                if (!own.is_cancelled ()) {
                    throw error;
                }
            }
            own.set_error_if_cancelled ();
        }

        public void cancel () {
            latest?.cancel ();
        }
    }
}
