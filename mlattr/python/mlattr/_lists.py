# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns Python numbers and nested lists of them into a view."""

import operator
import struct
from typing import Any

from . import _c as C
from ._attributes import FloatAttr, IntegerAttr
from ._errors import invalid
from ._types import IntegerType, Type
from ._view import View

_PLAIN = {bool, int, float, complex}


def _unwrap(item: Any) -> Any:
    """An array or a numpy scalar as its Python values."""
    return item.tolist() if hasattr(item, "tolist") else item


def flatten(nested: Any) -> tuple[list[int], list[Any]]:
    """The shape, and the items in row-major order."""
    shape: list[int] = []
    items = [nested]
    while not _PLAIN.issuperset(map(type, items)):
        items = [_unwrap(item) for item in items]
        lengths = {len(item) if isinstance(item, (list, tuple, range)) else -1 for item in items}
        if lengths == {-1}:
            break
        if len(lengths) > 1:
            raise invalid(f"the lists are ragged in dimension {len(shape)}")
        if len(shape) == C.MAX_RANK:
            raise invalid(f"the lists nest more than {C.MAX_RANK} deep", "LIMIT")
        shape.append(lengths.pop())
        items = [part for item in items for part in item]
    return shape, items


def _view_of_integers(numbers: list[int], shape: list[int]) -> View:
    low, high = min(numbers), max(numbers)
    width = 64 * (max(high, ~low).bit_length() // 64 + 1)
    if width == 64:
        data = struct.pack(f"{len(numbers)}q", *numbers)
    else:
        data = b"".join(number.to_bytes(width // 8, "little", signed=True) for number in numbers)
    return View.new_contiguous(data, IntegerType.get_signed(width), shape)


def _to_plain(item: Any) -> Any:
    if type(item) in _PLAIN:
        return item
    if hasattr(item, "__index__"):
        return operator.index(item)
    if not hasattr(item, "__float__") and not hasattr(item, "__complex__"):
        raise invalid(f"{item!r:.80} is not a number")

    number = complex(item) if getattr(item, "imag", 0) else float(getattr(item, "real", item))
    if number != item and number == number:
        raise invalid(f"{item!r:.80} is not exactly a double", "INEXACT")
    return number


def _view_of_attributes(items: list[Any], shape: list[int]) -> View:
    element_type = items[0].type
    if any(not isinstance(item, type(items[0])) or item.type != element_type for item in items):
        raise invalid(f"the elements are not all attributes of type {element_type}")

    size = element_type.element_size
    if isinstance(items[0], FloatAttr):
        patterns = [item.bits for item in items]
    else:
        patterns = [item.value % (1 << 8 * size) for item in items]
    data = b"".join(pattern.to_bytes(size, "little") for pattern in patterns)
    return View.new_contiguous(data, element_type, shape)


def view_of_lists(nested: Any, target: Type | None) -> View:
    """A view in a type that holds every item exactly, and that will be converted to the target."""
    shape, items = flatten(nested)
    if not items:
        return View.new_contiguous(b"", "f64" if target is None else target, shape)
    if isinstance(items[0], (IntegerAttr, FloatAttr)):
        return _view_of_attributes(items, shape)

    if not _PLAIN.issuperset(map(type, items)):
        items = [_to_plain(item) for item in items]
    kinds = set(map(type, items))
    if kinds == {bool}:
        return View.new_contiguous(bytes(items), "i1", shape)
    if kinds <= {bool, int}:
        return _view_of_integers(items, shape)

    # Among floats an integer would be rounded like one, so the integers are tried alone.
    if int in kinds:
        integers = [item for item in items if type(item) is int]
        alone = _view_of_integers(integers, [len(integers)])
        alone.convert("f64")
        if target is not None:
            alone.convert(target)

    if complex in kinds:
        items = [part for item in items for part in (item.real, item.imag)]
    data = struct.pack(f"{len(items)}d", *items)
    return View.new_contiguous(data, "complex<f64>" if complex in kinds else "f64", shape)
