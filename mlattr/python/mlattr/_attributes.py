# SPDX-License-Identifier: LGPL-2.1-or-later
"""The attributes that are neither tensors, maps nor locations."""

from __future__ import annotations

import operator
from abc import ABCMeta
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from functools import cached_property
from typing import Any, Generic, NamedTuple, SupportsIndex, TypeVar, overload

from . import _c as C
from ._base import Immutable, Refinement, from_extent, getter, resolve_index
from ._errors import invalid, missing_key
from ._types import NoneType, Type, TypeLike

__all__ = [
    "ArrayAttr", "Attribute", "BoolAttr", "DictAttr", "DictionaryAttr", "DistinctAttr",
    "FlatSymbolRefAttr", "FloatAttr", "IntegerAttr", "NamedAttribute", "OpaqueAttr",
    "StridedLayoutAttr", "StringAttr", "SymbolRefAttr", "TypeAttr", "UnitAttr",
]

_Value = TypeVar("_Value")


class Attribute(Immutable, C.Attribute):
    """An MLIR attribute."""

    @staticmethod
    def parse(text: str) -> Any:
        """Returns the attribute as an instance of its concrete class."""
        return Attribute._c_parse(text)

    @property
    def type(self) -> Type:
        """The type after the colon in its text, or the type `none`."""
        found = self.get_value_type()
        return NoneType.get() if found is None else found

    def get_named(self, name: str) -> NamedAttribute:
        return NamedAttribute(name, self)


# Class syntax would make the annotations strings, and compiling those slows the import.
NamedAttribute = NamedTuple("NamedAttribute", [("name", str), ("attr", Any)])


class UnitAttr(Attribute, C.UnitAttr):
    @staticmethod
    def get() -> UnitAttr:
        return UnitAttr.new()


class IntegerAttr(Attribute, C.IntegerAttr):
    # Decimal has no limit on the digits that it converts, as str() and int() have.

    @staticmethod
    def get(type: TypeLike, value: SupportsIndex) -> IntegerAttr:
        number = operator.index(value)
        if number.bit_length() < 64:
            return IntegerAttr.new(type, number)

        from decimal import Decimal

        return IntegerAttr.new_from_decimal(type, str(Decimal(number)))

    @property
    def value(self) -> int:
        digits = self.to_decimal()
        if len(digits) < 600:
            return int(digits)

        from decimal import Decimal

        return int(Decimal(digits))

    def __index__(self) -> int:
        return int(self.value)


class BoolAttr(IntegerAttr, C.BoolAttr):
    value: bool = getter(C.BoolAttr.is_true)

    @staticmethod
    def get(value: bool) -> BoolAttr:  # type: ignore[override]
        if value not in (False, True):
            raise invalid(f"{value!r} is neither true nor false", "INEXACT")
        return BoolAttr.new(value)

    def __bool__(self) -> bool:
        return self.is_true()


class FloatAttr(Attribute, C.FloatAttr):
    value: float = getter(C.FloatAttr.get_value)

    @staticmethod
    def get(type: TypeLike, value: float) -> FloatAttr:
        """Rounds a float to the type. An integer must fit exactly."""
        attribute = FloatAttr.new(type, value)
        if hasattr(value, "__index__") and attribute.value != value:
            raise invalid(f"{value} is not exactly a value of {type}", "INEXACT")
        return attribute

    @staticmethod
    def get_f32(value: float) -> FloatAttr:
        return FloatAttr.get("f32", value)

    @staticmethod
    def get_f64(value: float) -> FloatAttr:
        return FloatAttr.get("f64", value)

    @property
    def bits(self) -> int:
        """The bit pattern, which is exact for every format."""
        return int.from_bytes(self.get_bits(), "little")

    def __float__(self) -> float:
        return self.get_value()


class StringAttr(Attribute, C.StringAttr):
    value_bytes: bytes = getter(C.StringAttr.get_data)

    @staticmethod
    def get(value: str | bytes) -> StringAttr:
        return StringAttr.new_from_data(value, None)

    @staticmethod
    def get_typed(type: TypeLike, value: str | bytes) -> StringAttr:
        return StringAttr.new_from_data(value, type)

    @property
    def value(self) -> str:
        """The text. Bytes that are not UTF-8 become surrogates, as in file names."""
        return self.value_bytes.decode(errors="surrogateescape")


class TypeAttr(Attribute, C.TypeAttr):
    value: Type = getter(C.TypeAttr.get_value)

    @staticmethod
    def get(value: TypeLike) -> TypeAttr:
        return TypeAttr.new(value)


class SymbolRefAttr(Attribute, C.SymbolRefAttr):
    @staticmethod
    def get(symbols: Iterable[str]) -> SymbolRefAttr:
        return SymbolRefAttr.new(symbols)

    @property
    def value(self) -> list[str]:
        return [name.value for name in self.get_path()]


class FlatSymbolRefAttr(Refinement):
    @staticmethod
    def get(value: str) -> SymbolRefAttr:
        return SymbolRefAttr.get([value])

    @staticmethod
    def _includes(value: object) -> bool:
        return isinstance(value, SymbolRefAttr) and len(value.get_path()) == 1


class ArrayAttr(Attribute, C.ArrayAttr):
    @staticmethod
    def get(attributes: Iterable[Attribute]) -> ArrayAttr:
        return ArrayAttr.new(attributes)

    def __len__(self) -> int:
        return self.get_n_elements()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.get_elements())

    @overload
    def __getitem__(self, index: slice) -> ArrayAttr: ...

    @overload
    def __getitem__(self, index: SupportsIndex) -> Any: ...

    def __getitem__(self, index: slice | SupportsIndex) -> Any:
        if isinstance(index, slice):
            return ArrayAttr.get(self.get_elements()[index])
        return self.get_element(resolve_index(index, len(self)))

    def __add__(self, more: Iterable[Attribute]) -> ArrayAttr:
        return ArrayAttr.get([*self, *more])

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return ArrayAttr.get, (list(self),)


class _Values(ValuesView[_Value]):
    _mapping: Any

    def __iter__(self) -> Iterator[_Value]:
        return self._mapping._find_values(self._mapping)


class _Items(ItemsView[str, _Value]):
    _mapping: Any

    def __iter__(self) -> Iterator[tuple[str, _Value]]:
        names = list(self._mapping)
        return zip(names, self._mapping._find_values(names))


class NamedItems(Generic[_Value]):
    """The methods of a Mapping, whose metaclass cannot be mixed with GObject's."""

    __reversed__ = None

    def keys(self: Any) -> KeysView[str]:
        return KeysView(self)

    def values(self: Any) -> ValuesView[_Value]:
        return _Values(self)

    def items(self: Any) -> ItemsView[str, _Value]:
        return _Items(self)

    def _find_values(self: Any, names: Iterable[str]) -> Iterator[_Value]:
        return map(self.__getitem__, names)


class _GetOrLookUp:
    """DictAttr.get is a constructor, as in mlir.ir; on an instance it is a mapping's get."""

    def __get__(self, instance: Any, owner: Any) -> Any:
        return _make_dictionary if instance is None else instance._get


def _make_dictionary(value: Mapping[str, Attribute] | None = None) -> DictionaryAttr:
    entries = {} if value is None else value
    for name, each in entries.items():
        if not isinstance(each, C.Attribute):
            raise TypeError(f"{name!r} must be an Attribute, not {type(each).__name__}; "
                            "make one with Attribute.parse()")
    return DictionaryAttr.new([*entries], [*entries.values()])


class DictionaryAttr(Attribute, NamedItems[Any], C.DictionaryAttr):
    """Attributes by name, sorted: a read-only mapping. An integer index gives a NamedAttribute."""

    get = _GetOrLookUp()

    @cached_property
    def _entries(self) -> tuple[NamedAttribute, ...]:
        return tuple(map(NamedAttribute, self, self.get_values()))

    def _find(self, name: object) -> Attribute | None:
        if not isinstance(name, str):
            return None
        if name.isprintable():
            return self.lookup(name)
        return dict(self._entries).get(name)

    def _get(self, name: object, default: Any = None) -> Any:
        found = self._find(name)
        return default if found is None else found

    def __len__(self) -> int:
        return self.get_n_entries()

    def __iter__(self) -> Iterator[str]:
        return (name.value for name in self.get_names())

    def __contains__(self, name: object) -> bool:
        return self._find(name) is not None

    def __getitem__(self, key: str | int) -> Any:
        if isinstance(key, int):
            return self._entries[resolve_index(key, len(self))]

        found = self._find(key)
        if found is None:
            raise missing_key(f"no attribute is named {key!r}")
        return found

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return _make_dictionary, (dict(self),)


ABCMeta.register(Mapping, DictionaryAttr)
DictAttr = DictionaryAttr


class StridedLayoutAttr(Attribute, C.StridedLayoutAttr):
    @staticmethod
    def get(offset: int | None, strides: Iterable[int | None]) -> StridedLayoutAttr:
        return StridedLayoutAttr.new(offset, strides)

    @staticmethod
    def get_fully_dynamic(rank: int) -> StridedLayoutAttr:
        if not 0 <= rank <= C.MAX_RANK:
            raise invalid(f"a rank is from 0 to {C.MAX_RANK}, not {rank}", "LIMIT")
        return StridedLayoutAttr.new(None, [None] * rank)

    @property
    def offset(self) -> int | None:
        return from_extent(self.get_offset())

    @property
    def strides(self) -> list[int | None]:
        return [from_extent(stride) for stride in self.get_strides()]


class DistinctAttr(Attribute, C.DistinctAttr):
    id: int = getter(C.DistinctAttr.get_id)
    referenced: Attribute = getter(C.DistinctAttr.get_referenced)

    @staticmethod
    def get(id: int, referenced: Attribute) -> DistinctAttr:
        return DistinctAttr.new(id, referenced)

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        return DistinctAttr.get, (self.id, self.referenced)


class OpaqueAttr(Attribute, C.OpaqueAttr):
    """An attribute of another dialect, kept as text."""

    dialect_namespace: str = getter(C.OpaqueAttr.get_dialect)

    @staticmethod
    def get(
        dialect_namespace: str, buffer: str | bytes, type: TypeLike | None = None
    ) -> OpaqueAttr:
        return OpaqueAttr.new(dialect_namespace, buffer, type)

    @property
    def data(self) -> bytes:
        return self.get_body().get_data() or b""


def to_python(element: Any) -> Any:
    """An element of a tensor as a Python number or string; a complex integer is a pair."""
    if not isinstance(element, ArrayAttr):
        return element.value
    real, imaginary = (part.value for part in element)
    return complex(real, imaginary) if isinstance(real, float) else (real, imaginary)
