# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks and converts the arguments of C functions. generate/conversions.py says which is which.

Left to itself, PyGObject would turn 2.7 into 2, cut a string at a NUL and read floats as bytes.
"""

import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

from gi.repository import Gio, GLib

from . import _native
from ._errors import invalid
from ._typelib import Mlattr

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Data: TypeAlias = str | bytes | bytearray | memoryview

_Item = TypeVar("_Item")

integer = operator.index


def extent(value: SupportsIndex | None) -> int:
    if value is None:
        return Mlattr.DYNAMIC

    number = integer(value)
    if number == Mlattr.DYNAMIC:
        raise invalid(f"{number} is reserved for '?', which is None in Python")
    return number


def double(value: SupportsFloat) -> float:
    number = float(value)
    exact: object = integer(value) if isinstance(value, SupportsIndex) else value
    if number != exact and number == number:
        raise invalid(f"{value!r} is not exactly a double", "INEXACT")
    return number


def text(value: str) -> str:
    if isinstance(value, str) and "\0" in value:
        raise invalid(f"the text has a NUL character at index {value.index(chr(0))}")
    return value


def filename(value: Path) -> str:
    return text(os.fsdecode(value))


def file(value: Path | Gio.File) -> Gio.File:
    if isinstance(value, Gio.File):
        return value
    return Mlattr.file_new_for_path(filename(value))


def data(value: Data) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return value.encode(errors="surrogateescape")
    return memoryview(value).tobytes()


def glib_bytes(value: Data | GLib.Bytes) -> GLib.Bytes:
    if isinstance(value, GLib.Bytes):
        return value
    return _native.borrow_buffer(data(value))[0]


def mlir_type(value: object) -> object:
    if isinstance(value, str):
        return Mlattr.Type.parse(text(value))
    return value


def string_attr(value: object) -> object:
    if isinstance(value, (str, bytes)):
        return Mlattr.StringAttr.new_from_data(data(value), None)
    return value


def handle(value: Any) -> Any:
    if value.is_erased():
        raise invalid(f"this {type(value).__name__} was erased")
    return value


def items(values: Iterable[_Item]) -> list[_Item]:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"expected a sequence of items, not {type(values).__name__}")
    return list(values)


class _NoData(tuple[()]):
    """The user data of a callback, where that is not a function's last argument.

    PyGObject unpacks it if the last argument is other user data, and else passes it on.
    """


NO_DATA = _NoData()


def callback(function: Callable[..., object]) -> Callable[..., object]:
    if not callable(function):
        raise TypeError(f"expected a function, not {type(function).__name__}")

    def call(*arguments: Any) -> object:
        return function(*_native.wrap(tuple(each for each in arguments if each is not NO_DATA)))

    return call
