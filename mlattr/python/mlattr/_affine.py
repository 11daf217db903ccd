# SPDX-License-Identifier: LGPL-2.1-or-later
"""Affine expressions, maps and sets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from . import _c as C
from ._attributes import Attribute
from ._base import Immutable, Refinement, getter
from ._errors import invalid

__all__ = [
    "AffineAddExpr", "AffineBinaryExpr", "AffineCeilDivExpr", "AffineConstantExpr", "AffineDimExpr",
    "AffineExpr", "AffineFloorDivExpr", "AffineMap", "AffineMapAttr", "AffineModExpr",
    "AffineMulExpr", "AffineSymbolExpr", "IntegerSet", "IntegerSetAttr", "IntegerSetConstraint",
]

_Kind = C.AffineKind


class AffineExpr(Immutable, C.AffineExpr):
    """An expression over dimensions and symbols. +, -, *, % and // combine and simplify."""

    kind: int = getter(C.AffineExpr.get_kind)
    lhs: AffineExpr | None = getter(C.AffineExpr.get_left)
    rhs: AffineExpr | None = getter(C.AffineExpr.get_right)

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
    def value(self) -> int:
        return AffineConstantExpr(self).get_value()

    @property
    def position(self) -> int:
        if self.kind not in (_Kind.DIMENSION, _Kind.SYMBOL):
            raise invalid(f"{self!r} is neither a dimension nor a symbol")
        return self.get_value()

    def shift_dims(self, num_dims: int, shift: int, offset: int = 0) -> AffineExpr:
        """Adds shift to the positions from offset up to num_dims."""
        return self.shift(_Kind.DIMENSION, offset, num_dims, shift)

    def shift_symbols(self, num_symbols: int, shift: int, offset: int = 0) -> AffineExpr:
        return self.shift(_Kind.SYMBOL, offset, num_symbols, shift)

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
        return self.get_add(other, -self)

    def __rmod__(self, other: int) -> AffineExpr:
        return self.get_mod(other, self)

    def __rfloordiv__(self, other: int) -> AffineExpr:
        return self.get_floor_div(other, self)

    __radd__ = __add__
    __rmul__ = __mul__


Operand: TypeAlias = AffineExpr | int


def _to_expr(operand: Operand) -> AffineExpr:
    return operand if isinstance(operand, AffineExpr) else AffineExpr.get_constant(operand)


def _combine(kind: int, lhs: Operand, rhs: Operand) -> AffineExpr:
    return _to_expr(lhs).combine(kind, _to_expr(rhs))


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

    n_dims: int = getter(C.AffineMapAttr.get_n_dimensions)
    n_symbols: int = getter(C.AffineMapAttr.get_n_symbols)
    is_identity: bool = getter(C.AffineMapAttr._c_is_identity)
    is_permutation: bool = getter(C.AffineMapAttr._c_is_permutation)
    is_projected_permutation: bool = getter(C.AffineMapAttr._c_is_projected_permutation)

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
        return AffineMapAttr.new_permutation(permutation)

    @staticmethod
    def get_minor_identity(n_dims: int, n_results: int) -> AffineMapAttr:
        return AffineMapAttr.new_minor_identity(n_dims, n_results)

    def get_submap(self, result_positions: Iterable[int]) -> AffineMapAttr:
        return self._c_get_submap(result_positions)

    def get_major_submap(self, n_results: int) -> AffineMapAttr:
        """The map of the first results."""
        return self.get_submap(self._choose_results(n_results))

    def get_minor_submap(self, n_results: int) -> AffineMapAttr:
        """The map of the last results."""
        skipped = len(self.results) - n_results
        return self.get_submap(skipped + i for i in self._choose_results(n_results))

    def _choose_results(self, count: int) -> range:
        if not 0 <= count <= len(self.results):
            raise invalid(f"cannot take {count} of {len(self.results)} results", "OUT_OF_RANGE")
        return range(count)

    def replace(
        self, expr: Operand, replacement: Operand, n_result_dims: int, n_result_syms: int
    ) -> AffineMapAttr:
        """Replaces an expression wherever it occurs, in a map with so many inputs."""
        return self._c_replace(_to_expr(expr), _to_expr(replacement), n_result_dims, n_result_syms)

    @property
    def value(self) -> AffineMapAttr:
        return self

    @property
    def n_inputs(self) -> int:
        return self.n_dims + self.n_symbols

    @property
    def results(self) -> tuple[AffineExpr, ...]:
        return tuple(self.get_results())


IntegerSetConstraint = NamedTuple("IntegerSetConstraint", [("expr", AffineExpr), ("is_eq", bool)])


class IntegerSetAttr(Attribute, C.IntegerSetAttr):
    """A set, which is its own attribute: IntegerSet is another name for this class."""

    is_canonical_empty: bool = getter(C.IntegerSetAttr._c_is_canonical_empty)
    n_dims: int = getter(C.IntegerSetAttr.get_n_dimensions)
    n_symbols: int = getter(C.IntegerSetAttr.get_n_symbols)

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

    @staticmethod
    def get_empty(num_dims: int, num_symbols: int) -> IntegerSetAttr:
        return IntegerSetAttr.new_empty(num_dims, num_symbols)

    def get_replaced(
        self,
        dim_exprs: Iterable[Operand],
        symbol_exprs: Iterable[Operand],
        num_result_dims: int,
        num_result_symbols: int,
    ) -> IntegerSetAttr:
        """Puts an expression in the place of each input, in a set with so many inputs."""
        dims, symbols = map(_to_expr, dim_exprs), map(_to_expr, symbol_exprs)
        return self.substitute(dims, symbols, num_result_dims, num_result_symbols)

    @property
    def n_inputs(self) -> int:
        return self.n_dims + self.n_symbols

    @property
    def constraints(self) -> tuple[IntegerSetConstraint, ...]:
        return tuple(
            IntegerSetConstraint(expr, self.is_equality(i))
            for i, expr in enumerate(self.get_constraints())
        )

    @property
    def n_equalities(self) -> int:
        return sum(constraint.is_eq for constraint in self.constraints)

    @property
    def n_inequalities(self) -> int:
        return len(self.constraints) - self.n_equalities


AffineMap = AffineMapAttr
IntegerSet = IntegerSetAttr
