# SPDX-License-Identifier: LGPL-2.1-or-later
"""Affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from . import _c as C
from ._attributes import Attribute
from ._base import Immutable, Refinement
from ._errors import invalid

__all__ = [
    "AffineAddExpr", "AffineBinaryExpr", "AffineCeilDivExpr", "AffineConstantExpr", "AffineDimExpr",
    "AffineExpr", "AffineFloorDivExpr", "AffineMap", "AffineMapAttr", "AffineModExpr",
    "AffineMulExpr", "AffineSymbolExpr", "IntegerSet", "IntegerSetAttr", "IntegerSetConstraint",
]

_Kind = C.AffineKind


class AffineExpr(Immutable, C.AffineExpr):
    """An expression over dimensions and symbols. The operators +, -, *, % and // build more."""

    @staticmethod
    def parse(text: str) -> AffineExpr:
        return AffineExpr._c_parse(text)

    @staticmethod
    def get_dim(position: int) -> AffineExpr:
        return AffineExpr.new_dimension(position)

    @staticmethod
    def get_symbol(position: int) -> AffineExpr:
        return AffineExpr.new_symbol(position)

    @staticmethod
    def get_constant(value: int) -> AffineExpr:
        return AffineExpr.new_constant(value)

    @staticmethod
    def get_add(lhs: Operand, rhs: Operand) -> AffineExpr:
        return _combine(_Kind.ADD, lhs, rhs)

    @staticmethod
    def get_mul(lhs: Operand, rhs: Operand) -> AffineExpr:
        return _combine(_Kind.MUL, lhs, rhs)

    @staticmethod
    def get_mod(lhs: Operand, rhs: Operand) -> AffineExpr:
        return _combine(_Kind.MOD, lhs, rhs)

    @staticmethod
    def get_floor_div(lhs: Operand, rhs: Operand) -> AffineExpr:
        return _combine(_Kind.FLOOR_DIV, lhs, rhs)

    @staticmethod
    def get_ceil_div(lhs: Operand, rhs: Operand) -> AffineExpr:
        return _combine(_Kind.CEIL_DIV, lhs, rhs)

    @property
    def kind(self) -> int:
        return self.get_kind()

    @property
    def value(self) -> int:
        return AffineConstantExpr(self).get_value()

    @property
    def position(self) -> int:
        if self.kind not in (_Kind.DIMENSION, _Kind.SYMBOL):
            raise invalid(f"{self!r} is neither a dimension nor a symbol")
        return self.get_value()

    @property
    def lhs(self) -> AffineExpr | None:
        return self.get_left()

    @property
    def rhs(self) -> AffineExpr | None:
        return self.get_right()

    def __add__(self, other: Operand) -> AffineExpr:
        return self.get_add(self, other)

    def __mul__(self, other: Operand) -> AffineExpr:
        return self.get_mul(self, other)

    def __mod__(self, other: Operand) -> AffineExpr:
        return self.get_mod(self, other)

    def __floordiv__(self, other: Operand) -> AffineExpr:
        return self.get_floor_div(self, other)

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: Operand) -> AffineExpr:
        return self + -other

    def __rsub__(self, other: int) -> AffineExpr:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__


Operand: TypeAlias = AffineExpr | int


def _to_expr(operand: Operand) -> AffineExpr:
    return operand if isinstance(operand, AffineExpr) else AffineExpr.get_constant(operand)


def _combine(kind: int, lhs: Operand, rhs: Operand) -> AffineExpr:
    return AffineExpr.new_binary(kind, _to_expr(lhs), _to_expr(rhs))


class _OneKind(Refinement):
    _kind: ClassVar[int]

    @classmethod
    def _includes(cls, value: object) -> bool:
        return isinstance(value, AffineExpr) and value.kind == cls._kind


class AffineDimExpr(_OneKind):
    _kind, get = _Kind.DIMENSION, AffineExpr.get_dim


class AffineSymbolExpr(_OneKind):
    _kind, get = _Kind.SYMBOL, AffineExpr.get_symbol


class AffineConstantExpr(_OneKind):
    _kind, get = _Kind.CONSTANT, AffineExpr.get_constant


class AffineAddExpr(_OneKind):
    _kind, get = _Kind.ADD, AffineExpr.get_add


class AffineMulExpr(_OneKind):
    _kind, get = _Kind.MUL, AffineExpr.get_mul


class AffineModExpr(_OneKind):
    _kind, get = _Kind.MOD, AffineExpr.get_mod


class AffineFloorDivExpr(_OneKind):
    _kind, get = _Kind.FLOOR_DIV, AffineExpr.get_floor_div


class AffineCeilDivExpr(_OneKind):
    _kind, get = _Kind.CEIL_DIV, AffineExpr.get_ceil_div


class AffineBinaryExpr(Refinement):
    @staticmethod
    def _includes(value: object) -> bool:
        return isinstance(value, AffineExpr) and value.lhs is not None


class AffineMapAttr(Attribute, C.AffineMapAttr):
    """A map, which is its own attribute: AffineMap is another name for this class."""

    @staticmethod
    def get(
        dim_count: int | AffineMapAttr, symbol_count: int = 0, exprs: Iterable[Operand] = ()
    ) -> AffineMapAttr:
        if isinstance(dim_count, AffineMapAttr):
            return dim_count
        return AffineMapAttr.new(dim_count, symbol_count, map(_to_expr, exprs))

    @staticmethod
    def get_identity(n_dims: int) -> AffineMapAttr:
        return AffineMapAttr.new_identity(n_dims)

    @staticmethod
    def get_constant(value: int) -> AffineMapAttr:
        return AffineMapAttr.get(0, 0, [value])

    @staticmethod
    def get_empty() -> AffineMapAttr:
        return AffineMapAttr.get(0, 0, [])

    @staticmethod
    def get_permutation(permutation: Sequence[int]) -> AffineMapAttr:
        if sorted(permutation) != list(range(len(permutation))):
            raise invalid(f"{list(permutation)} is not a permutation")
        return AffineMapAttr.get(len(permutation), 0, map(AffineExpr.get_dim, permutation))

    @property
    def value(self) -> AffineMapAttr:
        return self

    @property
    def n_dims(self) -> int:
        return self.get_n_dimensions()

    @property
    def n_symbols(self) -> int:
        return self.get_n_symbols()

    @property
    def n_inputs(self) -> int:
        return self.n_dims + self.n_symbols

    @property
    def results(self) -> list[AffineExpr]:
        return self.get_results()

    @property
    def is_identity(self) -> bool:
        return self._c_is_identity()

    @property
    def is_permutation(self) -> bool:
        dims = set(map(AffineExpr.get_dim, range(self.n_dims)))
        return self.n_inputs == len(self.results) == len(dims) and set(self.results) == dims


class IntegerSetConstraint(NamedTuple):
    expr: AffineExpr
    is_eq: bool


class IntegerSetAttr(Attribute, C.IntegerSetAttr):
    """A set, which is its own attribute: IntegerSet is another name for this class."""

    @staticmethod
    def get(
        num_dims: int | IntegerSetAttr,
        num_symbols: int = 0,
        exprs: Iterable[Operand] = (),
        eq_flags: Iterable[bool] = (),
    ) -> IntegerSetAttr:
        if isinstance(num_dims, IntegerSetAttr):
            return num_dims
        return IntegerSetAttr.new(num_dims, num_symbols, map(_to_expr, exprs), eq_flags)

    @property
    def n_dims(self) -> int:
        return self.get_n_dimensions()

    @property
    def n_symbols(self) -> int:
        return self.get_n_symbols()

    @property
    def n_inputs(self) -> int:
        return self.n_dims + self.n_symbols

    @property
    def constraints(self) -> list[IntegerSetConstraint]:
        return [
            IntegerSetConstraint(expr, self.is_equality(i))
            for i, expr in enumerate(self.get_constraints())
        ]

    @property
    def n_equalities(self) -> int:
        return sum(constraint.is_eq for constraint in self.constraints)

    @property
    def n_inequalities(self) -> int:
        return len(self.constraints) - self.n_equalities


AffineMap = AffineMapAttr
IntegerSet = IntegerSetAttr
