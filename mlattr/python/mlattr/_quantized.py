# SPDX-License-Identifier: LGPL-2.1-or-later
"""The types of integers that stand for real numbers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from . import _c as C
from ._base import getter
from ._errors import invalid
from ._types import FloatType, Type, TypeLike

__all__ = ["QuantizedType"]


def _flatten(numbers: Any) -> tuple[list[int], list[Any]]:
    """The shape and the row-major items of an array or of nested lists."""
    if hasattr(numbers, "tolist"):
        numbers = numbers.tolist()
    if not isinstance(numbers, (list, tuple)):
        return [], [numbers]

    rows = [_flatten(row) for row in numbers]
    row_shape = rows[0][0] if rows else []
    if any(shape != row_shape for shape, _ in rows):
        raise invalid("the rows differ in shape")
    return [len(rows), *row_shape], [item for _, items in rows for item in items]


class QuantizedType(Type, C.QuantizedType):
    """A uniform type of the quant dialect: an integer q stands for (q - zero_point) * scale."""

    granularity: int = getter(C.QuantizedType.get_granularity)
    expressed_type: FloatType = getter(C.QuantizedType.get_expressed_type)
    storage_min: int = getter(C.QuantizedType.get_storage_min)
    storage_max: int = getter(C.QuantizedType.get_storage_max)

    @staticmethod
    def get(
        storage_type: TypeLike, expressed_type: TypeLike, scale: float, zero_point: int = 0
    ) -> QuantizedType:
        """One scale for a whole tensor. A signless storage type counts as signed."""
        return QuantizedType.new(storage_type, expressed_type, scale, zero_point)

    @staticmethod
    def get_per_axis(
        storage_type: TypeLike,
        expressed_type: TypeLike,
        axis: int,
        scales: Iterable[float],
        zero_points: Iterable[int] = (),
    ) -> QuantizedType:
        """A scale for each index along an axis."""
        return QuantizedType.new_per_axis(storage_type, expressed_type, axis, scales, zero_points)

    @staticmethod
    def get_per_block(
        storage_type: TypeLike,
        expressed_type: TypeLike,
        block_sizes: Mapping[int, int],
        scales: Any,
        zero_points: Any = None,
    ) -> QuantizedType:
        """Takes a block size for some axes, and arrays with an element for each block."""
        shape, scales = _flatten(scales)
        zeros_shape, zeros = (shape, []) if zero_points is None else _flatten(zero_points)
        if zeros_shape != shape:
            raise invalid(f"the scales have the shape {shape}, but the zero points {zeros_shape}")
        return QuantizedType.new_per_block(
            storage_type, expressed_type, block_sizes, block_sizes.values(), shape, scales, zeros
        )

    @property
    def storage_type(self) -> Type:
        """The type of the stored numbers: ui8 for what the text calls u8."""
        return self.get_storage_type()

    @property
    def block_sizes(self) -> dict[int, int]:
        """For each axis along which the scale changes, how many indices in a row share one."""
        return dict(zip(self.get_axes(), self.get_block_sizes()))

    @property
    def scale_shape(self) -> tuple[int, ...]:
        return tuple(self.get_scale_shape())

    @property
    def scales(self) -> tuple[float, ...]:
        """In row-major order of scale_shape."""
        return tuple(self.get_scales())

    @property
    def zero_points(self) -> tuple[int, ...]:
        return tuple(self.get_zero_points())
