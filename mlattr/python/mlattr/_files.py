# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reading and atomically replacing files, and .npy."""

import os
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeAlias

from ._arrays_in import borrow_view
from ._base import Wrapper
from ._calls import checked_function
from ._typelib import C
from ._view import View

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

is_safetensors = checked_function(C.is_safetensors)
map_file = checked_function(C.map_file)
read_file = checked_function(C.read_file)
read_stream = checked_function(C.read_stream)


class SaveStream(Wrapper, C.SaveStream):
    """A stream that replaces a file atomically when it is committed."""


def contents_of(path: Path, mmap: bool) -> Any:
    return map_file(path) if mmap else read_file(path, None)


def replace_file(path: Path, write: Callable[[SaveStream], object]) -> None:
    with closing(SaveStream.new(path)) as stream:
        write(stream)
        stream.commit(None)


def load_npy(path: Path, *, mmap: bool = False) -> View:
    return View.new_from_npy(contents_of(path, mmap))


def save_npy(path: Path, array: Any) -> None:
    """Writes a constant, a view or an array as a .npy file, atomically."""
    view = borrow_view(array)
    replace_file(path, lambda stream: view.write_npy(stream, None))
