# SPDX-License-Identifier: LGPL-2.1-or-later
"""Carries exceptions out of a C function that calls back into Python."""

import signal
import threading
from collections.abc import Callable
from typing import Any

from gi.repository import Gio


class Callbacks:
    """The first exception in a callback cancels the C function, and is raised when that ends."""

    def __init__(self) -> None:
        self.cancellable = Gio.Cancellable()
        self._raised: list[BaseException] = []

    def guard(self, function: Callable[..., object]) -> Callable[..., bool]:
        if not callable(function):
            raise TypeError(f"expected a function, not {type(function).__name__}")

        def call(*arguments: Any) -> bool:
            try:
                return not self._raised and bool(function(*arguments))
            except BaseException as error:
                self._stop(error)
                return False

        return call

    def _stop(self, error: BaseException) -> None:
        self._raised.append(error)
        self.cancellable.cancel()

    def _on_interrupt(self, *_: object) -> None:
        """Replaces Python's handler, whose exception PyGObject would swallow outside a guard.

        A second Ctrl-C does go to Python's handler, so that it ends a callback that hangs.
        """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self._stop(KeyboardInterrupt())

    def __enter__(self) -> "Callbacks":
        if (threading.current_thread() is threading.main_thread()
                and signal.getsignal(signal.SIGINT) is signal.default_int_handler):
            signal.signal(signal.SIGINT, self._on_interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        if signal.getsignal(signal.SIGINT) == self._on_interrupt:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._raised:
            raise self._raised[0] from self._raised[0].__cause__
