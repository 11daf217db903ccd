# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tensors, vectors and memrefs. A dynamic size, stride or offset is None."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _c as C
from ._base import from_extent, getter
from ._errors import invalid
from ._types import Type, TypeLike

if TYPE_CHECKING:
    from ._affine import AffineMapAttr
    from ._attributes import Attribute

__all__ = [
    "DYNAMIC", "MemRefType", "RankedTensorType", "ShapedType", "UnrankedMemRefType",
    "UnrankedTensorType", "VectorType",
]

DYNAMIC = None

Extents: TypeAlias = Iterable[int | None]


class ShapedType(Type, C.ShapedType):
    element_type: Type = getter(C.ShapedType.get_element_type)
    has_rank: bool = getter(C.ShapedType._c_has_rank)
    has_static_shape: bool = getter(C.ShapedType._c_has_static_shape)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def shape(self) -> list[int | None]:
        shape: list[Any] = self.get_shape()
        if not shape and not self.has_rank:
            raise invalid(f"{self.describe()} has no rank")
        return list(map(from_extent, shape)) if C.DYNAMIC in shape else shape

    def get_dim_size(self, dim: int) -> int | None:
        shape = self.shape
        if not 0 <= dim < len(shape):
            raise invalid(f"{self.describe()} has no dimension {dim}", "OUT_OF_RANGE")
        return shape[dim]

    def is_dynamic_dim(self, dim: int) -> bool:
        return self.get_dim_size(dim) is None

    def is_static_dim(self, dim: int) -> bool:
        return self.get_dim_size(dim) is not None

    @staticmethod
    def get_dynamic_size() -> None:
        return None

    @staticmethod
    def is_dynamic_size(size: int | None) -> bool:
        return size is None

    @staticmethod
    def is_static_size(size: int | None) -> bool:
        return size is not None

    get_dynamic_stride_or_offset = get_dynamic_size
    is_dynamic_stride_or_offset = is_dynamic_size
    is_static_stride_or_offset = is_static_size


class RankedTensorType(ShapedType, C.RankedTensorType):
    encoding: Attribute | None = getter(C.RankedTensorType.get_encoding)

    @staticmethod
    def get(
        shape: Extents, element_type: TypeLike, encoding: Attribute | None = None
    ) -> RankedTensorType:
        return RankedTensorType.new(shape, element_type, encoding)


class UnrankedTensorType(ShapedType, C.UnrankedTensorType):
    @staticmethod
    def get(element_type: TypeLike) -> UnrankedTensorType:
        return UnrankedTensorType.new(element_type)


class VectorType(ShapedType, C.VectorType):
    shape: list[Any] = getter(C.VectorType.get_shape)  # no size of a vector is dynamic
    scalable: bool = getter(C.VectorType.is_scalable)
    scalable_dims: list[bool] = getter(C.VectorType.get_scalable_dimensions)

    @staticmethod
    def get(
        shape: Sequence[int],
        element_type: TypeLike,
        *,
        scalable: Iterable[bool] | None = None,
        scalable_dims: Iterable[int] | None = None,
    ) -> VectorType:
        """Takes the scalable dimensions as a flag for each, or as their positions."""
        if scalable_dims is not None:
            chosen, dims = set(scalable_dims), range(len(shape))
            if scalable is not None:
                raise invalid("give either scalable or scalable_dims")
            if not chosen.issubset(dims):
                raise invalid(f"scalable_dims must be below the rank, {len(shape)}", "OUT_OF_RANGE")
            scalable = [dim in chosen for dim in dims]
        return VectorType.new(shape, element_type, scalable)


class MemRefType(ShapedType, C.MemRefType):
    affine_map: AffineMapAttr = getter(C.MemRefType.get_affine_map)
    memory_space: Attribute | None = getter(C.MemRefType.get_memory_space)
    is_contiguous: bool = getter(C.MemRefType._c_is_contiguous)

    @staticmethod
    def get(
        shape: Extents,
        element_type: TypeLike,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
    ) -> MemRefType:
        return MemRefType.new(shape, element_type, layout, memory_space)

    @property
    def layout(self) -> Attribute:
        """The layout as it was given; the identity map if none was."""
        layout = self.get_layout()
        return self.affine_map if layout is None else layout

    @property
    def strides_and_offset(self) -> tuple[list[int | None], int | None]:
        """Both in elements. Raises if the layout has no strides."""
        layout = self.get_strided_layout()
        return layout.strides, layout.offset

    def get_strides_and_offset(self) -> tuple[list[int | None], int | None]:
        return self.strides_and_offset

    @property
    def byte_extent(self) -> tuple[int | None, int | None]:
        """The first byte that the elements touch, and one past the last."""
        _, start, end = self.get_byte_extent()
        return from_extent(start), from_extent(end)

    def subview(
        self, offsets: Extents, sizes: Extents, strides: Extents, drop: Iterable[int] = ()
    ) -> MemRefType:
        """Infers the type of a memref.subview, without the unit dimensions named in drop."""
        return self.subview_reduced(offsets, sizes, strides, drop)

    def verify_subview(
        self, offsets: Extents, sizes: Extents, strides: Extents, result: TypeLike
    ) -> None:
        """Raises, saying what it expected, unless result is a valid type for the subview."""
        self._c_verify_subview(offsets, sizes, strides, MemRefType(result))


class UnrankedMemRefType(ShapedType, C.UnrankedMemRefType):
    memory_space: Attribute | None = getter(C.UnrankedMemRefType.get_memory_space)

    @staticmethod
    def get(element_type: TypeLike, memory_space: Attribute | None = None) -> UnrankedMemRefType:
        return UnrankedMemRefType.new(element_type, memory_space)
