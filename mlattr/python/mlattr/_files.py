# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reading and atomically replacing files, and .npy."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from . import _c as C
from ._arguments import Path as Path
from ._arrays_in import borrow_view
from ._base import Wrapper
from ._view import View

__all__ = ["SaveStream", "load_npy", "save_npy"]


class SaveStream(Wrapper, C.SaveStream):
    """A stream that replaces a file atomically when it is committed."""

    if TYPE_CHECKING:

        def close(self, cancellable: Any = None) -> bool: ...


def contents_of(path: Path, mmap: bool) -> Any:
    return C.map_file(path) if mmap else C.read_file(path)


def replace_file(path: Path, write: Callable[[SaveStream], object]) -> None:
    with closing(SaveStream.new(path)) as stream:
        write(stream)
        stream.commit(None)


def load_npy(path: Path, *, mmap: bool = False) -> View:
    return View.new_from_npy(contents_of(path, mmap))


def save_flags(force: bool) -> int:
    return C.SaveFlags.FORCE if force else C.SaveFlags.DEFAULT


def save_npy(path: Path, array: Any, *, force: bool = False) -> None:
    """Writes a constant, a view or an array as a .npy file, atomically.

    Without force, an array in that file gives way only to its own shape and type, and not to zeros.
    """
    borrow_view(array).save_npy(path, save_flags(force), None)
