# SPDX-License-Identifier: LGPL-2.1-or-later
"""The types that have no shape."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar, TypeAlias

from . import _c as C
from ._base import Immutable, Refinement, getter

__all__ = [
    "BF16Type", "ComplexType", "F128Type", "F16Type", "F32Type", "F64Type", "F80Type",
    "Float4E2M1FNType", "Float6E2M3FNType", "Float6E3M2FNType", "Float8E3M4Type",
    "Float8E4M3B11FNUZType", "Float8E4M3FNType", "Float8E4M3FNUZType", "Float8E4M3Type",
    "Float8E5M2FNUZType", "Float8E5M2Type", "Float8E5M3FNUType", "Float8E8M0FNUType",
    "FloatTF32Type", "FloatType", "FunctionType", "IndexType", "IntegerType", "Mxi8Type",
    "NoneType", "OpaqueType", "TokenType", "TupleType", "Type",
]


class Type(Immutable, C.Type):
    """An MLIR type. Its text is accepted wherever a type is."""

    @staticmethod
    def parse(text: str) -> Any:
        """Returns the type as an instance of its concrete class."""
        return Type._c_parse(text)

    @property
    def element_size(self) -> int:
        """The bytes that one value takes in tensor data, or 0 if it is no number."""
        return self.get_element_size()


TypeLike: TypeAlias = Type | str


class IntegerType(Type, C.IntegerType):
    width: int = getter(C.IntegerType.get_width)
    signedness: int = getter(C.IntegerType.get_signedness)

    Signedness = C.Signedness
    SIGNLESS = C.Signedness.SIGNLESS
    SIGNED = C.Signedness.SIGNED
    UNSIGNED = C.Signedness.UNSIGNED

    @staticmethod
    def get(width: int, signedness: int = SIGNLESS) -> IntegerType:
        return IntegerType.new(width, signedness)

    @staticmethod
    def get_signless(width: int) -> IntegerType:
        return IntegerType.new(width, IntegerType.SIGNLESS)

    @staticmethod
    def get_signed(width: int) -> IntegerType:
        return IntegerType.new(width, IntegerType.SIGNED)

    @staticmethod
    def get_unsigned(width: int) -> IntegerType:
        return IntegerType.new(width, IntegerType.UNSIGNED)

    @property
    def is_signless(self) -> bool:
        return self.signedness == self.SIGNLESS

    @property
    def is_signed(self) -> bool:
        return self.signedness == self.SIGNED

    @property
    def is_unsigned(self) -> bool:
        return self.signedness == self.UNSIGNED


class IndexType(Type, C.IndexType):
    @staticmethod
    def get() -> IndexType:
        return IndexType.new()


class NoneType(Type, C.NoneType):
    @staticmethod
    def get() -> NoneType:
        return NoneType.new()


class Mxi8Type(Type, C.Mxi8Type):
    @staticmethod
    def get() -> Mxi8Type:
        return Mxi8Type.new()


class TokenType(Type, C.TokenType):
    @staticmethod
    def get() -> TokenType:
        return TokenType.new()


class FloatType(Type, C.FloatType):
    format: int = getter(C.FloatType.get_format)
    width: int = getter(C.FloatType.get_width)

    @staticmethod
    def get(format: int) -> FloatType:
        """Takes a FloatFormat."""
        return FloatType.new(format)


class ComplexType(Type, C.ComplexType):
    element_type: Type = getter(C.ComplexType.get_element_type)

    @staticmethod
    def get(element_type: TypeLike) -> ComplexType:
        return ComplexType.new(element_type)


class TupleType(Type, C.TupleType):
    num_types: int = getter(C.TupleType.get_n_types)
    types: list[Type] = getter(C.TupleType.get_types)

    @staticmethod
    def get_tuple(elements: Iterable[TypeLike]) -> TupleType:
        return TupleType.new(elements)

    def get_type(self, pos: int) -> Type:
        return self.get_nth_type(pos)


class FunctionType(Type, C.FunctionType):
    inputs: list[Type] = getter(C.FunctionType.get_inputs)
    results: list[Type] = getter(C.FunctionType.get_results)

    @staticmethod
    def get(inputs: Iterable[TypeLike], results: Iterable[TypeLike]) -> FunctionType:
        return FunctionType.new(inputs, results)


class OpaqueType(Type, C.OpaqueType):
    """A type of another dialect, kept as text."""

    dialect_namespace: str = getter(C.OpaqueType.get_dialect)

    @staticmethod
    def get(dialect_namespace: str, buffer: str | bytes) -> OpaqueType:
        return OpaqueType.new(dialect_namespace, buffer)

    @property
    def data(self) -> str:
        return (self.get_body().get_data() or b"").decode(errors="surrogateescape")


class _OneFloatType(Refinement):
    _format: ClassVar[int]

    @classmethod
    def get(cls) -> FloatType:
        return FloatType.get(cls._format)

    @classmethod
    def _includes(cls, value: object) -> bool:
        return isinstance(value, FloatType) and value.format == cls._format


class F16Type(_OneFloatType):
    _format = C.FloatFormat.F16


class F32Type(_OneFloatType):
    _format = C.FloatFormat.F32


class F64Type(_OneFloatType):
    _format = C.FloatFormat.F64


class F80Type(_OneFloatType):
    _format = C.FloatFormat.F80


class F128Type(_OneFloatType):
    _format = C.FloatFormat.F128


class BF16Type(_OneFloatType):
    _format = C.FloatFormat.BF16


class FloatTF32Type(_OneFloatType):
    _format = C.FloatFormat.TF32


class Float8E5M2Type(_OneFloatType):
    _format = C.FloatFormat.F8E5M2


class Float8E4M3Type(_OneFloatType):
    _format = C.FloatFormat.F8E4M3


class Float8E3M4Type(_OneFloatType):
    _format = C.FloatFormat.F8E3M4


class Float8E4M3FNType(_OneFloatType):
    _format = C.FloatFormat.F8E4M3FN


class Float8E5M2FNUZType(_OneFloatType):
    _format = C.FloatFormat.F8E5M2FNUZ


class Float8E4M3FNUZType(_OneFloatType):
    _format = C.FloatFormat.F8E4M3FNUZ


class Float8E4M3B11FNUZType(_OneFloatType):
    _format = C.FloatFormat.F8E4M3B11FNUZ


class Float8E5M3FNUType(_OneFloatType):
    _format = C.FloatFormat.F8E5M3FNU


class Float8E8M0FNUType(_OneFloatType):
    _format = C.FloatFormat.F8E8M0FNU


class Float6E2M3FNType(_OneFloatType):
    _format = C.FloatFormat.F6E2M3FN


class Float6E3M2FNType(_OneFloatType):
    _format = C.FloatFormat.F6E3M2FN


class Float4E2M1FNType(_OneFloatType):
    _format = C.FloatFormat.F4E2M1FN
