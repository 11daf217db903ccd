# SPDX-License-Identifier: LGPL-2.1-or-later
"""Views of tensor data, and their statistics."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from . import _c as C
from . import _native
from ._arrays_out import ArraySource, memory_of
from ._attributes import Attribute, to_python
from ._base import Wrapper, getter, resolve_index
from ._errors import bad_index
from ._quantized import QuantizedType

if TYPE_CHECKING:
    from ._shaped import MemRefType
    from ._types import Type, TypeLike

__all__ = ["Statistics", "View"]

_RUN_LENGTH = 8192

# repr() shows so many elements at each end, and so many characters of each.
_N_EDGE_ELEMENTS = 3
_LONGEST_SHOWN = 50


class Statistics(Wrapper, C.Statistics):
    """A summary of elements. The minimum, maximum, mean and deviation are of the finite ones."""

    min: float = getter(C.Statistics.get_minimum)
    max: float = getter(C.Statistics.get_maximum)
    mean: float = getter(C.Statistics.get_mean)
    std: float = getter(C.Statistics.get_standard_deviation)
    n_finite: int = getter(C.Statistics.get_n_finite)
    n_zeros: int = getter(C.Statistics.get_n_zeros)
    n_nans: int = getter(C.Statistics.get_n_nans)
    n_infinities: int = getter(C.Statistics.get_n_infinities)

    @property
    def histogram(self) -> list[int]:
        """The counts in bins of equal width from the minimum to the maximum."""
        return self.get_histogram()

    def __repr__(self) -> str:
        return (
            f"Statistics(min={self.min:g}, max={self.max:g}, mean={self.mean:g}, std={self.std:g}, "
            f"n_zeros={self.n_zeros}, n_nans={self.n_nans}, n_infinities={self.n_infinities})"
        )


def show_elements(get_element: Callable[[int], Attribute], count: int) -> str:
    """The first and last of so many elements."""
    def show(indices: range) -> list[str]:
        texts = (C.format_element(get_element(i)) for i in indices)
        return [text if len(text) <= _LONGEST_SHOWN else f"{text[:20]}..." for text in texts]

    indices = range(count)
    if count <= 2 * _N_EDGE_ELEMENTS + 2:
        return f"[{', '.join(show(indices))}]"
    first, last = show(indices[:_N_EDGE_ELEMENTS]), show(indices[-_N_EDGE_ELEMENTS:])
    return f"[{', '.join([*first, '...', *last])}]"


def _index_per_dimension(indices: list[Any], rank: int) -> list[Any]:
    if any(index is None or isinstance(index, (bool, list)) for index in indices):
        raise TypeError("a view takes integers, slices and ...: for a mask, a list or None, "
                        "use np.asarray()")

    gap = next((i for i, index in enumerate(indices) if index is ...), len(indices))
    before, after = indices[:gap], indices[gap + 1:]
    if len(before) + len(after) > rank:
        raise bad_index(f"too many indices for {rank} dimensions")
    return before + [slice(None)] * (rank - len(before) - len(after)) + after


def _view_of(source: ArraySource) -> View:
    return source.view


class View(Wrapper, ArraySource, C.View):
    """A read-only window on tensor data. Indexing works as in numpy, and copies nothing."""

    type: MemRefType = getter(C.View.get_memref_type)
    element_type: Type = getter(C.View.get_element_type)
    offset: int = getter(C.View.get_offset)
    size: int = getter(C.View.get_n_elements)
    is_contiguous: bool = getter(C.View._c_is_contiguous)

    def get_view(self) -> View:
        return self

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.get_shape())

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def strides(self) -> tuple[int, ...]:
        """The step of each dimension, in elements."""
        return tuple(self.get_strides())

    @property
    def T(self) -> View:
        return self.transpose()

    def transpose(self, permutation: Iterable[int] | None = None) -> View:
        """Reorders the dimensions; by default, reverses them."""
        reverse = range(len(self.shape))[::-1]
        return self._c_transpose(reverse if permutation is None else permutation)

    def convert(self, element_type: TypeLike) -> View:
        """Rounds floats to the new type, and raises where any other value would change."""
        return self._c_convert(element_type)

    def dequantize(self, type: TypeLike) -> View:
        """The real values that these integers stand for under a quantized type."""
        return self._c_dequantize(QuantizedType(type))

    def quantize(self, type: TypeLike) -> tuple[View, int]:
        """The integers that a quantized type stores for these floats, and how many were clamped."""
        stored, n_clamped = self._c_quantize(QuantizedType(type))
        return stored, n_clamped

    def copy(self) -> View:
        """A contiguous and aligned copy, with a splat expanded."""
        return self._c_copy()

    def statistics(self, bins: int = 0) -> Statistics:
        return self.get_statistics(bins, None)

    def tobytes(self) -> bytes:
        """All elements in row-major order, with a splat expanded."""
        return memory_of(self.to_bytes()).tobytes()

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        if (numbers := _native.list_numbers(self)) is not None:
            return numbers
        if len(self.shape) > 1:
            return [row.tolist() for row in self]
        elements = [to_python(self.get_element(i)) for i in range(self.size)]
        return elements if self.shape else elements[0]

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a view of rank 0 has no length")
        return self.shape[0]

    def __bool__(self) -> bool:
        return self.size > 0

    def __iter__(self) -> Iterator[Any]:
        if len(self.shape) == 1:
            return self._iterate_flat()
        return (self[i] for i in range(len(self)))

    def __contains__(self, number: object) -> bool:
        return number in self._iterate_flat()

    def _iterate_flat(self) -> Iterator[Any]:
        """All elements in row-major order. They are made in runs, since a splat may be vast."""
        def list_run(first: int) -> list[Any]:
            count = min(_RUN_LENGTH, self.size - first)
            data = self.copy_range(first, count)
            return View.new_contiguous(data, self.element_type, [count]).tolist()

        return chain.from_iterable(map(list_run, range(0, self.size, _RUN_LENGTH)))

    def __getitem__(self, key: Any) -> Any:
        shape = self.shape
        indices = list(key) if isinstance(key, tuple) else [key]
        ranges, dropped = [], []
        for dim, index in enumerate(_index_per_dimension(indices, len(shape))):
            if isinstance(index, slice):
                ranges.append(range(shape[dim])[index])
            else:
                position = resolve_index(index, shape[dim])
                ranges.append(range(position, position + 1))
                dropped.append(dim)

        part = self.subview(
            [taken.start if taken else 0 for taken in ranges],
            [len(taken) for taken in ranges],
            [taken.step if len(taken) > 1 else 1 for taken in ranges],
        )
        if len(dropped) == len(shape) and not any(index is ... for index in indices):
            return to_python(part.get_element(0))
        return part.drop_dimensions(dropped) if dropped else part

    def __repr__(self) -> str:
        return f"View({show_elements(self.get_element, self.size)} : {self.type.describe()})"

    def __copy__(self) -> View:
        return self

    def __deepcopy__(self, memo: object) -> View:
        return self

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        from ._elements import DenseElementsAttr

        return _view_of, (DenseElementsAttr.new_from_view(self),)
