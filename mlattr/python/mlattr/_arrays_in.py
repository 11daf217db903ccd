# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns anything that is like an array into a view."""

import sys
from collections.abc import Sequence
from typing import Any

from gi.repository import GLib

from . import _native
from ._arrays_out import ArraySource
from ._attributes import StridedLayoutAttr
from ._errors import invalid
from ._formats import dlpack_types, find_type, ml_dtypes_names, numpy_letters
from ._lists import view_of_lists
from ._shaped import MemRefType
from ._typelib import Mlattr
from ._types import ComplexType, IntegerType, Type, TypeLike
from ._view import View

__all__ = ["as_view", "from_dlpack"]


def strided_view(
    data: Any, element: TypeLike, shape: Sequence[int], strides: Sequence[int], offset: int
) -> View:
    layout = StridedLayoutAttr.get(offset, strides)
    return View.new(data, MemRefType.get(shape, element, layout))


def _view_of_memory(
    span: tuple[Any, int],
    element: Type,
    item_size: int,
    shape: Sequence[int],
    byte_strides: Sequence[int],
    is_swapped: bool = False,
) -> View:
    data, offset = span
    size = element.element_size
    strides = [stride if extent > 1 else 0 for extent, stride in zip(shape, byte_strides)]

    if 0 in shape:
        return View.new_contiguous(b"", element, shape)
    if size == item_size and not is_swapped and not any(n % size for n in (offset, *strides)):
        return strided_view(data, element, shape, [n // size for n in strides], offset // size)

    # The elements are swapped, padded or oddly spaced: pick out their bytes.
    n_parts = 2 if isinstance(element, ComplexType) else 1
    part_step = item_size // n_parts
    picked = strided_view(
        data,
        "ui8",
        [*shape, n_parts, size // n_parts],
        [*strides, part_step, -1 if is_swapped else 1],
        offset + part_step - 1 if is_swapped else offset,
    )
    return View.new_contiguous(picked.to_bytes(), element, shape)


def _view_of_buffer(memory: memoryview, element: Type | None = None) -> View:
    letters = memory.format.lstrip("@=<>!^")
    if element is None and letters.lower() in tuple("bhilqn"):
        signedness = IntegerType.SIGNED if letters.islower() else IntegerType.UNSIGNED
        element = IntegerType.get(8 * memory.itemsize, signedness)
    if element is None:
        element = find_type(numpy_letters(), letters)
    if element is None:
        raise invalid(f"the buffer format {memory.format!r} is not a number", "UNSUPPORTED")

    span = _native.borrow_buffer(memory)
    shape, strides = memory.shape or (), memory.strides or ()
    return _view_of_memory(span, element, memory.itemsize, shape, strides, memory.format[0] in ">!")


def _view_of_numpy(array: Any, target: Type | None) -> View:
    if hasattr(array, "mask") and array.mask.any():
        raise invalid("the array has masked elements: use its filled() method", "INEXACT")

    dtype = array.dtype
    if dtype.kind == "O":
        return view_of_lists(array.tolist(), target)

    # The types of ml_dtypes refuse the buffer protocol, but their bits do not.
    element = None if dtype.isbuiltin == 1 else find_type(ml_dtypes_names(), dtype.name)
    if element is None and dtype.kind not in "biufc":
        raise invalid(f"an array of {dtype} does not hold numbers", "UNSUPPORTED")
    if not dtype.isnative:
        array = array.astype(dtype.newbyteorder("="))
    if element is not None:
        array = array.view(f"u{dtype.itemsize}")
    return _view_of_buffer(memoryview(array), element)


def _is_from_torch(source: Any) -> bool:
    return hasattr(source, "resolve_neg")


def _resolve_torch_tensor(source: Any) -> Any:
    """A tensor of PyTorch without its gradient, and with a pending conjugation or sign applied.

    PyTorch would refuse to export the first two, and would silently drop the sign.
    """
    if getattr(source, "requires_grad", False):
        source = source.detach()
    return source.resolve_conj().resolve_neg() if _is_from_torch(source) else source


def _view_of_dlpack(source: Any) -> View:
    element = None
    if _is_from_torch(source) and (dtype := str(source.dtype)).startswith("torch.float8"):
        # PyTorch exports no floats of 8 bits, but it does export their bits.
        element = find_type(ml_dtypes_names(), dtype.removeprefix("torch."))
    if element is not None:
        source = source.view(sys.modules["torch"].uint8)

    try:
        capsule = source.__dlpack__(max_version=(1, 1))
    except TypeError:
        capsule = source.__dlpack__()

    span, kind, shape, strides = _native.borrow_dlpack(capsule)
    size = kind[1] // 8
    if element is None:
        element = find_type(dlpack_types(), kind)
    if element is None:
        raise invalid(f"no element type has DLPack's code and bits {kind}", "UNSUPPORTED")
    return _view_of_memory(span, element, size, shape, [stride * size for stride in strides])


def borrow_view(source: Any, target: Type | None = None) -> View:
    """A view of the source's values, which may share its memory. Integers keep their sign."""
    if isinstance(source, (Mlattr.Attribute, Mlattr.View)):
        source = _native.wrap(source)
    if isinstance(source, ArraySource):
        return source.view
    if hasattr(source, "__array_interface__") and hasattr(source, "dtype"):
        is_array = hasattr(source, "__len__") and hasattr(source, "flags")
        return _view_of_numpy(source if is_array else source.__array__(), target)
    source = _resolve_torch_tensor(source)
    if hasattr(source, "__dlpack__"):
        try:
            return _view_of_dlpack(source)
        except (BufferError, RuntimeError):
            # Packed elements, or another device: the library may still give an array.
            if not hasattr(source, "__array__"):
                raise
    if hasattr(source, "__array__"):
        return _view_of_numpy(source.__array__(), target)

    try:
        memory = memoryview(source)
    except TypeError:
        return view_of_lists(source, target)
    return _view_of_buffer(memory)


def little_endian_data(source: Any) -> Any:
    """The bytes of an array or a buffer, whatever they mean."""
    if hasattr(source, "__array_interface__") and hasattr(source, "dtype"):
        return source.astype(source.dtype.newbyteorder("<"), copy=False).tobytes()
    if not isinstance(source, (str, GLib.Bytes)) and memoryview(source).format[0] in ">!":
        return _view_of_buffer(memoryview(source)).tobytes()
    return source


def as_view(array: Any, *, copy: bool = True) -> View:
    """A view of an array or of nested lists.

    With copy=False the array is lent where its layout allows, and must not change afterwards.
    """
    view = borrow_view(array)
    return view.copy() if copy and not isinstance(array, ArraySource) else view


def from_dlpack(source: Any, *, copy: bool = True) -> View:
    """Like as_view(), through DLPack alone."""
    view = _view_of_dlpack(_resolve_torch_tensor(source))
    return view.copy() if copy else view
