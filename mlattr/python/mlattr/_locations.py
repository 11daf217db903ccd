# SPDX-License-Identifier: LGPL-2.1-or-later
"""Locations, which are attributes here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from . import _c as C
from ._attributes import Attribute
from ._base import getter
from ._errors import invalid

__all__ = ["CallSiteLoc", "FileLineColLoc", "FusedLoc", "Location", "NameLoc", "UnknownLoc"]


class Location(Attribute, C.Location):
    @staticmethod
    def unknown() -> UnknownLoc:
        return UnknownLoc.new()

    @staticmethod
    def file(
        filename: str, line: int, col: int, end_line: int | None = None, end_col: int | None = None
    ) -> FileLineColLoc:
        end_line = line if end_line is None else end_line
        end_col = col if end_col is None else end_col
        return FileLineColLoc.new_range(filename, line, col, end_line, end_col)

    @staticmethod
    def name(name: str, childLoc: Location | None = None) -> NameLoc:
        return NameLoc.new(name, Location.unknown() if childLoc is None else childLoc)

    @staticmethod
    def callsite(callee: Location, frames: Sequence[Location]) -> CallSiteLoc:
        """The frames are the callers, innermost first."""
        if not frames:
            raise invalid("a call site needs at least one caller")
        caller = frames[-1]
        for frame in reversed(frames[:-1]):
            caller = CallSiteLoc.new(frame, caller)
        return CallSiteLoc.new(callee, caller)

    @staticmethod
    def fused(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
        return Location.fuse(locations, metadata)

    @staticmethod
    def from_attr(attribute: Attribute) -> Location:
        return Location(attribute)

    @property
    def attr(self) -> Location:
        return self

    def is_a_file(self) -> bool:
        return isinstance(self, FileLineColLoc)

    def is_a_name(self) -> bool:
        return isinstance(self, NameLoc)

    def is_a_callsite(self) -> bool:
        return isinstance(self, CallSiteLoc)

    def is_a_fused(self) -> bool:
        return isinstance(self, FusedLoc)


class UnknownLoc(Location, C.UnknownLoc):
    get = staticmethod(Location.unknown)


class FileLineColLoc(Location, C.FileLineColLoc):
    start_line: int = getter(C.FileLineColLoc.get_line)
    start_col: int = getter(C.FileLineColLoc.get_column)
    end_line: int = getter(C.FileLineColLoc.get_end_line)
    end_col: int = getter(C.FileLineColLoc.get_end_column)

    get = staticmethod(Location.file)

    @property
    def filename(self) -> str:
        return self.get_filename().value


class NameLoc(Location, C.NameLoc):
    child_loc: Location = getter(C.NameLoc.get_child)

    @staticmethod
    def get(name: str, child_loc: Location | None = None) -> NameLoc:
        return Location.name(name, child_loc)

    @property
    def name_str(self) -> str:
        return self.get_name().value


class CallSiteLoc(Location, C.CallSiteLoc):
    callee: Location = getter(C.CallSiteLoc.get_callee)
    caller: Location = getter(C.CallSiteLoc.get_caller)

    get = staticmethod(Location.callsite)


class FusedLoc(Location, C.FusedLoc):
    locations: list[Location] = getter(C.FusedLoc.get_locations)
    metadata: Attribute | None = getter(C.FusedLoc.get_metadata)

    get = staticmethod(Location.fused)
