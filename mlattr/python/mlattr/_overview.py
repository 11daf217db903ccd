# SPDX-License-Identifier: LGPL-2.1-or-later
"""A constant reduced for display."""

from . import _c as C
from ._base import Wrapper, getter
from ._shaped import MemRefType

__all__ = ["Overview"]


class Overview(Wrapper, C.Overview):
    """A grid over a slice. Each cell has the peak of a block: a NaN, or the largest magnitude."""

    type: MemRefType = getter(C.Overview.get_memref_type)

    @property
    def shape(self) -> tuple[int, int]:
        return self.get_n_rows(), self.get_n_columns()

    @property
    def block_size(self) -> tuple[int, int]:
        height, width = self.get_block_size()
        return height, width

    @property
    def values(self) -> list[float]:
        """The peak of each cell, row by row."""
        return self.get_values()

    @property
    def indices(self) -> list[int]:
        """Where each peak is among all elements of the constant."""
        return self.get_indices()

    def __repr__(self) -> str:
        return f"Overview({self.shape} cells of {self.type.describe()})"
