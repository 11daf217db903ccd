# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks the arguments of introspected functions, and translates their errors.

PyGObject would turn 2.7 into 2, cut a string at a NUL and read an array of floats as bytes. The
typelib says what each argument is, so the rules are here once, for every function.
"""

import operator
import os
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

from gi.repository import Gio, GLib

from . import _native
from ._errors import Error, invalid, translate
from ._typelib import C

Converter: TypeAlias = Callable[[Any], Any]

_DYNAMIC: int = C.DYNAMIC
_MAY_BE_DYNAMIC = {"shape", "offset", "offsets", "sizes", "strides"}
_INTEGER_TAGS = {"gint32", "guint32", "gint64", "guint64"}


def from_extent(number: int) -> int | None:
    """A size, stride or offset as Python spells it."""
    return None if number == _DYNAMIC else number


def _to_extent(value: Any) -> int:
    if value is None:
        return _DYNAMIC
    if operator.index(value) == _DYNAMIC:
        raise invalid(f"{value} is reserved for '?', which is None in Python")
    return operator.index(value)


def _to_double(value: Any) -> float:
    number = float(value)
    exact = operator.index(value) if hasattr(value, "__index__") else value
    if number != exact and number == number:
        raise invalid(f"{value!r} is not exactly a double", "INEXACT")
    return number


def _to_text(value: Any) -> Any:
    if isinstance(value, str) and "\0" in value:
        raise invalid(f"the text has a NUL character at index {value.index(chr(0))}")
    return value


def _to_filename(value: Any) -> Any:
    return _to_text(os.fsdecode(value))


def _to_file(value: Any) -> Any:
    return value if isinstance(value, Gio.File) else Gio.File.new_for_path(_to_filename(value))


def _to_data(value: Any) -> bytes:
    if isinstance(value, str):
        return value.encode(errors="surrogateescape")
    return value if isinstance(value, bytes) else memoryview(value).tobytes()


def _to_bytes(value: Any) -> Any:
    return value if isinstance(value, GLib.Bytes) else _native.borrow_buffer(_to_data(value))[0]


def _to_type(value: Any) -> Any:
    return C.Type.parse(_to_text(value)) if isinstance(value, str) else value


def _to_string_attr(value: Any) -> Any:
    if isinstance(value, (str, bytes)):
        return C.StringAttr.new_from_data(_to_data(value), None)
    return value


def _to_list(convert: Converter, values: Any) -> list[Any]:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"expected a sequence of items, not {type(values).__name__}")
    return [convert(value) for value in values]


def _unchanged(value: Any) -> Any:
    return value


_BY_CLASS: dict[str, Converter] = {
    "Bytes": _to_bytes,
    "File": _to_file,
    "StringAttr": _to_string_attr,
}
_BY_TAG: dict[str, Converter] = {"utf8": _to_text, "filename": _to_filename, "gdouble": _to_double}


def _choose_converter(name: str, type_info: Any) -> Converter:
    tag = type_info.get_tag_as_string()
    if tag == "array":
        item = type_info.get_param_type(0)
        if item.get_tag_as_string() == "guint8":
            return _to_data
        return partial(_to_list, _choose_converter(name, item))
    if tag == "interface":
        class_name = type_info.get_interface().get_name()
        return _to_type if class_name.endswith("Type") else _BY_CLASS.get(class_name, _unchanged)
    if tag in _INTEGER_TAGS:
        if name in _MAY_BE_DYNAMIC:
            return _to_extent
        return operator.index
    return _BY_TAG.get(tag, _unchanged)


def _or_none(convert: Converter, value: Any) -> Any:
    return None if value is None else convert(value)


def _choose_converters(info: Any) -> dict[str, Converter]:
    """A converter for each argument that Python passes, in order."""
    converters: dict[str, Converter] = {"self": _unchanged} if info.is_method() else {}
    is_length = False
    for argument in info.get_arguments():
        # PyGObject 3.52 renamed this.
        type_info = (getattr(argument, "get_type_info", None) or argument.get_type)()
        name = argument.get_name()
        if not is_length and argument.get_direction() == 0:
            convert = _choose_converter(name, type_info)
            if argument.may_be_null():
                convert = partial(_or_none, convert)
            converters[name] = convert
        # Throughout the library, an array's length follows it.
        is_length = type_info.get_tag_as_string() == "array" and not type_info.is_zero_terminated()
    return converters


def checked(info: Any, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a function, which the info describes."""
    converters: dict[str, Converter] | None = None

    def call(*args: Any, **keywords: Any) -> Any:
        nonlocal converters
        if converters is None:  # not on import, since most functions are never called
            converters = _choose_converters(info)
        try:
            converted = [convert(arg) for convert, arg in zip(converters.values(), args)]
            for name in keywords:
                keywords[name] = converters.get(name, _unchanged)(keywords[name])
            return function(*converted, *args[len(converted):], **keywords)
        except Error:
            raise
        except GLib.Error as error:
            raise translate(error) from None
        except OverflowError as error:
            raise invalid(str(error), "OUT_OF_RANGE") from None

    call.__name__ = call.__qualname__ = info.get_name()
    return call


def checked_function(function: Any) -> Callable[..., Any]:
    """Wraps a function outside any class, which is its own info."""
    return checked(function, function)


def needs_checks(info: Any) -> bool:
    return info.can_throw_gerror() or bool(info.get_arguments())
