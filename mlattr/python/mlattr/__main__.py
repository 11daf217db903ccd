# SPDX-License-Identifier: LGPL-2.1-or-later
"""Starts the mlattr command, which a wheel keeps beside its library."""

import os
import signal
import sys


def main() -> None:
    beside = os.path.join(os.path.dirname(__file__), "mlattr")
    # Python ignores these signals, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execvp(beside if os.path.exists(beside) else "mlattr", ["mlattr", *sys.argv[1:]])


if __name__ == "__main__":
    main()
