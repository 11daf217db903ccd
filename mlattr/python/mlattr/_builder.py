# SPDX-License-Identifier: LGPL-2.1-or-later
"""Builds a module, one operation after another."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from . import _c as C
from ._attributes import Attribute, FloatAttr, IntegerAttr
from ._base import Wrapper, getter
from ._elements import DenseElementsAttr, ElementsAttr
from ._errors import invalid
from ._operations import Block, Operation, SsaValue
from ._shaped import MemRefType, ShapedType
from ._types import FloatType, FunctionType, Type, TypeLike

__all__ = ["Builder"]


def _to_attribute(value: Any, type: Type | None) -> Attribute:
    if isinstance(value, Attribute):
        if type is not None and type != value.type:
            raise invalid(f"{value!r} is not of type {type}")
        return value

    is_number = isinstance(value, (int, float))
    if is_number and type is not None:
        if isinstance(type, ShapedType):
            return DenseElementsAttr.get_splat(type, value)
        if isinstance(type, FloatType):
            return FloatAttr.get(type, value)
        return IntegerAttr.get(type, value)

    tensor = DenseElementsAttr.get(value, type=type)
    return tensor.get_element(0) if is_number else tensor


class Builder(Wrapper, C.Builder):
    """Appends operations to a new module, or to the function that is open in it."""

    module: Operation = getter(C.Builder.get_module)

    def __new__(cls, name: str | None = None) -> Any:
        return Builder.new(name)

    @property
    def block(self) -> Block:
        """Where the next operation goes."""
        return self.get_block()

    def begin_function(self, name: str, type: TypeLike) -> Block:
        """Opens a func.func, and returns its block, whose arguments are the function's."""
        return self._c_begin_function(name, FunctionType(type))

    def end_function(self, results: Iterable[SsaValue] = ()) -> None:
        """Adds the return, and goes back to the module."""
        self._c_end_function(results)

    def add_constant(self, value: Any, type: TypeLike | None = None) -> SsaValue:
        """Adds an arith.constant of an attribute, a number or an array."""
        return self._c_add_constant(_to_attribute(value, None if type is None else Type(type)))

    def add_global(
        self, name: str, value: Any = None, type: TypeLike | None = None, *, constant: bool = True
    ) -> Operation:
        """Adds a memref.global. Its type is by default that of the value, which may be an array."""
        memref = None if type is None else MemRefType(type)
        if value is not None and not isinstance(value, ElementsAttr):
            element_type = None if memref is None else memref.element_type
            value = DenseElementsAttr.get(value, type=element_type)
        if memref is None:
            if value is None:
                raise invalid("a global needs a value or a type")
            memref = MemRefType.get(value.type.shape, value.type.element_type)
        return self._c_add_global(name, memref, value, constant)

    def add_get_global(self, name: str) -> SsaValue:
        return self._c_add_get_global(name)

    def add_alloc(self, type: TypeLike, operands: Iterable[SsaValue] = ()) -> SsaValue:
        """Adds a memref.alloc. The operands are the dynamic sizes, then the layout's symbols."""
        return self._c_add_alloc(MemRefType(type), operands)

    def add_subview(
        self,
        source: SsaValue,
        offsets: Iterable[int | SsaValue],
        sizes: Iterable[int | SsaValue],
        strides: Iterable[int | SsaValue],
        result_type: TypeLike | None = None,
    ) -> SsaValue:
        """Adds a memref.subview. The result type is inferred, or verified if it is given."""
        mixed = [list(offsets), list(sizes), list(strides)]
        dynamic = [item for items in mixed for item in items if isinstance(item, SsaValue)]
        static = [
            [None if isinstance(item, SsaValue) else operator.index(item) for item in items]
            for items in mixed
        ]
        declared = None if result_type is None else MemRefType(result_type)
        return self._c_add_subview(source, static[0], static[1], static[2], dynamic, declared)
