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

        // The closure may hold widgets, so the worker thread must not drop the last reference to
        // it.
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
        Mutex mutex = Mutex ();

        /**
         * Throws IOError.CANCELLED if cancelled or followed by newer work, even if this work
         * finished.
         */
        public async void run (owned CancellableWork work) throws Error {
            cancel ();
            var cancellable = latest = new Cancellable ();

            try {
                yield run_in_thread (() => {
                    mutex.lock ();
                    try {
                        cancellable.set_error_if_cancelled ();
                        work (cancellable);
                    } finally {
                        mutex.unlock ();
                    }
                });
            } catch (Error error) {
                if (!cancellable.is_cancelled ()) {
                    throw error;
                }
            }
            cancellable.set_error_if_cancelled ();
        }

        public void cancel () {
            latest?.cancel ();
        }
    }
}
