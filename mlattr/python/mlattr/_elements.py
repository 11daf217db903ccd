# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tensor constants and dense arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, SupportsIndex

from . import _c as C
from . import _native
from ._arrays_in import borrow_view, little_endian_data, strided_view
from ._arrays_out import ArraySource, as_memoryview, memory_of
from ._attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, to_python
from ._base import Refinement, getter, resolve_index
from ._errors import InvalidError, invalid
from ._lists import flatten
from ._overview import Overview
from ._shaped import RankedTensorType, ShapedType
from ._typelib import Mlattr
from ._types import FloatType, IndexType, IntegerType, Type, TypeLike
from ._view import Statistics, View, show_elements

__all__ = [
    "DenseArrayAttr", "DenseBoolArrayAttr", "DenseElementsAttr", "DenseF32ArrayAttr",
    "DenseF64ArrayAttr", "DenseFPElementsAttr", "DenseI16ArrayAttr", "DenseI32ArrayAttr",
    "DenseI64ArrayAttr", "DenseI8ArrayAttr", "DenseIntElementsAttr", "DenseResourceElementsAttr",
    "DenseStringElementsAttr", "ElementsAttr", "SparseElementsAttr",
]


def _convert(source: Any, element_type: Type | None, signless: bool) -> tuple[View, View]:
    """The view of the source, and the same in the wanted element type."""
    given = borrow_view(source, element_type)
    own = given.element_type
    if element_type is None:
        element_type = own
        if signless and isinstance(own, IntegerType) and not _names_its_type(source):
            element_type = IntegerType.get_signless(own.width)

    try:
        return given, given.convert(element_type)
    except InvalidError as error:
        if not (isinstance(own, IntegerType) and own.is_unsigned):
            raise
        if element_type != IntegerType.get_signless(own.width):
            raise
        advice = f"{element_type} reads as signed, so pass signless=False for {own}"
        raise invalid(f"{error}; {advice}", "INEXACT") from None


def _names_its_type(source: Any) -> bool:
    """Whether the source is one of mlattr's own values, or lists of its integers."""
    if isinstance(source, (Mlattr.View, Mlattr.Attribute)):
        return True
    while isinstance(source, (list, tuple)) and source:
        source = source[0]
    return isinstance(source, IntegerAttr)


def _is_list_of_attributes(source: Any) -> bool:
    if not isinstance(source, (list, tuple)):
        return False
    return all(isinstance(item, (IntegerAttr, FloatAttr)) for item in source) and len(source) > 0


def _detach(data: Any, source: Any, given: View) -> Any:
    """The data, copied if it still lies in memory that the source's owner can change."""
    if isinstance(source, ArraySource) or not _native.overlaps(data, given.get_bytes()):
        return data
    return View.new_contiguous(data, "ui8", [data.get_size()]).copy().get_bytes()


def _reshape(view: View, shape: Sequence[Any]) -> View:
    """The same elements in another shape. A single one is repeated."""
    if view.size != 1:
        return View.new_contiguous(view.to_bytes(), view.element_type, shape)
    return strided_view(view.to_bytes(), view.element_type, shape, [0] * len(shape), 0)


def _read_array(
    array: Any, type: TypeLike | None, signless: bool, shape: Sequence[int] | None = None
) -> tuple[View, View, ShapedType]:
    """The view of the array, the converted view and the type of the constant."""
    wanted = None if type is None else Type(type)
    element_type = wanted.element_type if isinstance(wanted, ShapedType) else wanted
    given, view = _convert(array, element_type, signless)
    if shape is None and isinstance(wanted, ShapedType) and _is_list_of_attributes(array):
        view = _reshape(view, wanted.shape)
    elif shape is not None:
        view = _reshape(view, list(shape))
    if not isinstance(wanted, ShapedType):
        wanted = RankedTensorType.get(view.shape, view.element_type)
    return given, view, wanted


def _pickled(data: Any, protocol: int) -> Any:
    from pickle import PickleBuffer

    memory = memory_of(data)
    return PickleBuffer(memory) if protocol >= 5 else memory.tobytes()


def _unpickled(buffer: Any) -> Any:
    return None if buffer is None else _native.borrow_buffer(as_memoryview(buffer).cast("B"))[0]


class ElementsAttr(Attribute, ArraySource, C.ElementsAttr):
    """A tensor constant.

    len(), iteration and a single integer index count all elements in row-major order, as in
    mlir.ir. Slices and several indices work as in numpy, on the view.
    """

    type: ShapedType = getter(C.ElementsAttr.get_shaped_type)
    is_splat: bool = getter(C.ElementsAttr._c_is_splat)

    @property
    def shape(self) -> tuple[int | None, ...]:
        return tuple(self.type.shape)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return len(self)

    @property
    def T(self) -> View:
        return self.view.T

    @property
    def element_type(self) -> Type:
        return self.type.element_type

    def get_splat_value(self) -> Attribute:
        if not self.is_splat:
            raise invalid(f"{self!r} is not a splat")
        return self.get_element(0)

    def statistics(self, bins: int = 0) -> Statistics:
        """Summarizes the elements, without expanding a splat or a sparse constant."""
        return self.get_statistics(bins, None)

    def overview(self, axes: Sequence[int], through: int = 0, max_side: int = 256) -> Overview:
        """Reduces to a grid the slice along one or two axes that goes through an element."""
        return self.get_overview(axes, through, max_side, None)

    def compare(self, other: ElementsAttr) -> tuple[int, float]:
        """How many elements differ from those of a constant of the same type, and by how much."""
        _, n_different, largest_error = self._c_compare(other, None)
        return n_different, largest_error

    def __len__(self) -> int:
        return self.type.get_n_elements()

    def __bool__(self) -> bool:
        return self.get_n_elements() != 0

    def __getitem__(self, key: Any) -> Any:
        if key is ... or isinstance(key, (slice, tuple)):
            return self.view[key]
        return to_python(self.get_element(resolve_index(key, len(self))))

    def __iter__(self) -> Iterator[Any]:
        try:
            return self.view._iterate_flat()
        except InvalidError:
            # Strings have no view, and neither has a sparse constant that is too large to expand.
            return map(to_python, map(self.get_element, range(len(self))))

    def __repr__(self) -> str:
        try:
            elements = show_elements(self.get_element, len(self))
            return f"{type(self).__name__}({elements} : {self.type.describe()})"
        except InvalidError:
            return super().__repr__()


class DenseElementsAttr(ElementsAttr, C.DenseElementsAttr):
    @staticmethod
    def get(
        array: Any,
        signless: bool | TypeLike = True,
        type: TypeLike | None = None,
        shape: Sequence[int] | None = None,
        *,
        copy: bool = True,
    ) -> DenseElementsAttr:
        """Makes a constant of an array, a view, a number or nested lists.

        Integers become signless unless signless is false. type is an element type to convert the
        values to, or the whole type. It may also come second. shape reshapes, as does the type of a
        flat list of attributes; one element makes a splat. With copy=False the array is lent where
        its layout allows, and must not change afterwards.
        """
        if signless is not True and isinstance(signless, (Type, Mlattr.Type, str)):
            if type is not None:
                raise TypeError("the type is given twice")
            signless, type = True, Type(signless)

        if signless is True and shape is None and copy:
            if (small := _native.copy_small_array(array, type, False)) is not None:
                return small

        given, view, shaped = _read_array(array, type, bool(signless), shape)
        attribute = DenseElementsAttr.new_from_view(view, shaped)
        if not copy or isinstance(array, ArraySource):
            return attribute
        return DenseElementsAttr.new(shaped, _detach(attribute.get_raw_data(), array, given))

    @staticmethod
    def get_splat(shaped_type: TypeLike, element_attr: Attribute | complex) -> DenseElementsAttr:
        """Makes a constant whose elements all are one attribute or number."""
        shaped = ShapedType(shaped_type)
        if not isinstance(element_attr, (IntegerAttr, FloatAttr, ArrayAttr)):
            scalar = RankedTensorType.get([], shaped.element_type)
            element_attr = DenseElementsAttr.get(element_attr, type=scalar).get_element(0)
        return DenseElementsAttr.new_splat(shaped, element_attr)

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return _restore_dense, (self.type, _pickled(self.get_raw_data(), protocol))


def _restore_dense(type: ShapedType, buffer: Any) -> DenseElementsAttr:
    return DenseElementsAttr.new(type, _unpickled(buffer))


class _DenseElementsOf(Refinement):
    _element_classes: ClassVar[tuple[type, ...]]
    get = DenseElementsAttr.get
    get_splat = DenseElementsAttr.get_splat

    @classmethod
    def _includes(cls, value: object) -> bool:
        if not isinstance(value, DenseElementsAttr):
            return False
        return isinstance(value.type.element_type, cls._element_classes)


class DenseIntElementsAttr(_DenseElementsOf):
    _element_classes = (IntegerType, IndexType)


class DenseFPElementsAttr(_DenseElementsOf):
    _element_classes = (FloatType,)


class DenseStringElementsAttr(ElementsAttr, C.DenseStringElementsAttr):
    @staticmethod
    def get(strings: Any, type: TypeLike) -> DenseStringElementsAttr:
        """Takes one string for a splat, or all of them in a list, nested or flat."""
        shaped, (shape, items) = ShapedType(type), flatten(strings)
        if len(shape) > 1 and shape != shaped.shape:
            raise invalid(f"the shape {shape} is not that of {shaped}")
        return DenseStringElementsAttr.new(shaped, items)


class DenseResourceElementsAttr(ElementsAttr, C.DenseResourceElementsAttr):
    alignment: int = getter(C.DenseResourceElementsAttr.get_alignment)

    @staticmethod
    def get(
        array: Any,
        name: str,
        type: TypeLike | None = None,
        alignment: int | None = None,
        *,
        signless: bool = True,
        copy: bool = True,
    ) -> DenseResourceElementsAttr:
        """Like DenseElementsAttr.get(), with the data kept under a name."""
        given, view, shaped = _read_array(array, type, signless)
        if list(view.shape) != shaped.shape:
            raise invalid(f"the shape {list(view.shape)} is not that of {shaped}")
        data = _detach(view.to_bytes(), array, given) if copy else view.to_bytes()
        return DenseResourceElementsAttr.new(shaped, name, data, alignment or 0)

    @staticmethod
    def get_from_buffer(
        array: Any, name: str, type: TypeLike, alignment: int | None = None
    ) -> DenseResourceElementsAttr:
        """Takes a copy of the buffer's bytes, made little-endian, as the raw data of the type."""
        data = little_endian_data(array)
        return DenseResourceElementsAttr.new(ShapedType(type), name, data, alignment or 0)

    @property
    def key(self) -> str:
        return self.get_key().value

    @property
    def has_data(self) -> bool:
        return self.get_raw_data() is not None

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        data = _pickled(self.get_raw_data(), protocol) if self.has_data else None
        return _restore_resource, (self.type, self.key, data, self.alignment)


def _restore_resource(type: ShapedType, key: str, buffer: Any, alignment: int) -> ElementsAttr:
    return DenseResourceElementsAttr.new(type, key, _unpickled(buffer), alignment)


class SparseElementsAttr(ElementsAttr, C.SparseElementsAttr):
    indices: DenseElementsAttr = getter(C.SparseElementsAttr.get_indices)
    values: ElementsAttr = getter(C.SparseElementsAttr.get_values)

    @staticmethod
    def get(type: TypeLike, indices: Any, values: Any) -> SparseElementsAttr:
        """Takes the coordinates of some elements, a row for each, and their values."""
        shaped = ShapedType(type)
        if not isinstance(values, ElementsAttr):
            values = DenseElementsAttr.get(values, type=shaped.element_type)
        return SparseElementsAttr.new(shaped, DenseElementsAttr.get(indices, type="i64"), values)

    @staticmethod
    def from_dense(
        array: Any, signless: bool = True, type: TypeLike | None = None
    ) -> SparseElementsAttr:
        """Keeps the elements of an array that are not zero."""
        _, view, shaped = _read_array(array, type, signless)
        return SparseElementsAttr.new_from_view(view, shaped)

    def _explain_copy(self) -> str:
        return "a sparse constant becomes an array only through a copy, such as its .view"

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return SparseElementsAttr.get, (self.type, self.indices, self.values)


class DenseArrayAttr(Attribute, ArraySource, C.DenseArrayAttr):
    """A flat array of numbers, such as array<i64: 1, 2>."""

    element_type: Type = getter(C.DenseArrayAttr.get_element_type)

    @staticmethod
    def get(values: Any, type: TypeLike | None = None) -> DenseArrayAttr:
        """Takes an array or a list, and an element type to convert to."""
        if (small := _native.copy_small_array(values, type, True)) is not None:
            return small

        given, view = _convert(values, None if type is None else Type(type), True)
        if len(view.shape) != 1:
            raise invalid(f"a dense array has one dimension, not {len(view.shape)}")
        return DenseArrayAttr.new(view.element_type, _detach(view.to_bytes(), values, given))

    def __len__(self) -> int:
        return self.get_n_elements()

    def __getitem__(self, index: SupportsIndex) -> Any:
        return to_python(self.view.get_element(resolve_index(index, len(self))))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __add__(self, more: Iterable[Any]) -> DenseArrayAttr:
        added = DenseArrayAttr.get(list(more), self.element_type)
        return DenseArrayAttr.new(self.element_type, self.view.tobytes() + added.view.tobytes())

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return _restore_array, (self.element_type, _pickled(self.get_raw_data(), protocol))


def _restore_array(element_type: Type, buffer: Any) -> DenseArrayAttr:
    return DenseArrayAttr.new(element_type, _unpickled(buffer))


class _DenseArrayOf(Refinement):
    _element: ClassVar[str]
    _element_type: ClassVar[Type]

    def __init_subclass__(cls) -> None:
        cls._element_type = Type.parse(cls._element)

    @classmethod
    def get(cls, values: Any) -> DenseArrayAttr:
        return DenseArrayAttr.get(values, cls._element_type)

    @classmethod
    def _includes(cls, value: object) -> bool:
        return isinstance(value, DenseArrayAttr) and value.element_type == cls._element_type


class DenseBoolArrayAttr(_DenseArrayOf):
    _element = "i1"


class DenseI8ArrayAttr(_DenseArrayOf):
    _element = "i8"


class DenseI16ArrayAttr(_DenseArrayOf):
    _element = "i16"


class DenseI32ArrayAttr(_DenseArrayOf):
    _element = "i32"


class DenseI64ArrayAttr(_DenseArrayOf):
    _element = "i64"


class DenseF32ArrayAttr(_DenseArrayOf):
    _element = "f32"


class DenseF64ArrayAttr(_DenseArrayOf):
    _element = "f64"
