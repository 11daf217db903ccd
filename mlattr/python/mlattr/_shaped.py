# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tensors, vectors and memrefs. A dynamic size, stride or offset is None."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _c as C
from ._base import from_extent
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
    @property
    def element_type(self) -> Type:
        return self.get_element_type()

    @property
    def has_rank(self) -> bool:
        return self._c_has_rank()

    @property
    def has_static_shape(self) -> bool:
        return self._c_has_static_shape()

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
    @staticmethod
    def get(
        shape: Extents, element_type: TypeLike, encoding: Attribute | None = None
    ) -> RankedTensorType:
        return RankedTensorType.new(shape, element_type, encoding)

    @property
    def encoding(self) -> Attribute | None:
        return self.get_encoding()


class UnrankedTensorType(ShapedType, C.UnrankedTensorType):
    @staticmethod
    def get(element_type: TypeLike) -> UnrankedTensorType:
        return UnrankedTensorType.new(element_type)


class VectorType(ShapedType, C.VectorType):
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

    @property
    def shape(self) -> list[Any]:
        return self.get_shape()  # no size of a vector is dynamic

    @property
    def scalable(self) -> bool:
        return self.is_scalable()

    @property
    def scalable_dims(self) -> list[bool]:
        return list(map(self.is_dimension_scalable, range(self.get_rank())))


class MemRefType(ShapedType, C.MemRefType):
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
    def affine_map(self) -> AffineMapAttr:
        return self.get_affine_map()

    @property
    def memory_space(self) -> Attribute | None:
        return self.get_memory_space()

    @property
    def is_contiguous(self) -> bool:
        return self._c_is_contiguous()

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
    @staticmethod
    def get(element_type: TypeLike, memory_space: Attribute | None = None) -> UnrankedMemRefType:
        return UnrankedMemRefType.new(element_type, memory_space)

    @property
    def memory_space(self) -> Attribute | None:
        return self.get_memory_space()
