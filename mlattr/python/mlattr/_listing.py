# SPDX-License-Identifier: LGPL-2.1-or-later
"""The program for people."""

from __future__ import annotations

from collections.abc import Iterator
from typing import overload

from . import _c as C
from ._base import Wrapper, getter, resolve_index

__all__ = ["Listing", "ListingLine"]


class ListingLine(Wrapper, C.ListingLine):
    """An operation, with the keys of `mlattr ops --json` as its attributes."""

    name: str = getter(C.ListingLine.get_name)
    operator: str = getter(C.ListingLine.get_operator)
    function: str | None = getter(C.ListingLine.get_function)
    location: str | None = getter(C.ListingLine.get_location)

    @property
    def id(self) -> str:
        """The selector of this operation, such as "op12"."""
        return f"op{self.get_id()}"

    @property
    def parent(self) -> str | None:
        return None if self.get_parent_id() < 0 else f"op{self.get_parent_id()}"

    @property
    def operands(self) -> list[str | None]:
        return [self.dup_operand(i) for i in range(self.get_n_operands())]

    @property
    def results(self) -> list[str | None]:
        """The types, each None where custom syntax does not settle it."""
        return [self.dup_result_type(i) for i in range(self.get_n_results())]

    def __str__(self) -> str:
        return self.to_string()

    def __repr__(self) -> str:
        return f"ListingLine({self.id}, {self.operator!r})"


class Listing(Wrapper, C.Listing):
    """The lines of `mlattr ops`, as a sequence."""

    def __len__(self) -> int:
        return self.get_n_lines()

    @overload
    def __getitem__(self, position: int) -> ListingLine: ...

    @overload
    def __getitem__(self, position: slice) -> list[ListingLine]: ...

    def __getitem__(self, position: int | slice) -> ListingLine | list[ListingLine]:
        if isinstance(position, slice):
            return [self.get_line(i) for i in range(len(self))[position]]
        return self.get_line(resolve_index(position, len(self)))

    def __iter__(self) -> Iterator[ListingLine]:
        return map(self.get_line, range(len(self)))

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def __repr__(self) -> str:
        return f"Listing({len(self)} lines)"
