# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checkpoints and archives, and the maps from a model's names to theirs."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeGuard, TypeVar

from . import _c as C
from ._arrays_in import borrow_view
from ._attributes import NamedItems
from ._base import Wrapper
from ._errors import InvalidError, missing_key
from ._files import Path, contents_of, replace_file
from ._view import View

if TYPE_CHECKING:
    from ._operations import Operation

__all__ = ["NameMap", "Weights", "load_safetensors", "load_weights"]

_Value = TypeVar("_Value")


def is_name(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and "\0" not in name


class NamedTensors(NamedItems[_Value]):
    """What documents and weights share.

    Each has _look_up(), which is its C function, and _look_up_slowly(), which words the errors.
    """

    def __iter__(self: Any) -> Iterator[str]:
        return iter(self.list_names())

    def __contains__(self: Any, name: object) -> bool:
        return is_name(name) and self.contains(name)

    def __getitem__(self: Any, name: str) -> _Value:
        try:
            return self._look_up(name)
        except (InvalidError, TypeError, UnicodeError):
            pass
        return self._look_up_slowly(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default

    def _find_values(self: Any, names: Iterable[str]) -> Iterator[_Value]:
        return map(self._look_up, names)


class Weights(Wrapper, NamedTensors[View], C.Weights):
    """A checkpoint or an archive, as a mapping from names to views."""

    def __len__(self) -> int:
        return self.get_n_tensors()

    _look_up = C.Weights.get_view

    def _look_up_slowly(self, name: str) -> View:
        if not is_name(name):
            raise missing_key(f"no tensor is named {name!r}")
        try:
            return self.get_view(name)
        except InvalidError as error:
            if error.code != C.DataError.NOT_FOUND:
                raise
            raise missing_key(error.message) from None

    def to_module(self) -> Operation:
        """A module with a memref.global for each tensor."""
        return self._c_to_module()

    def __repr__(self) -> str:
        return f"Weights({len(self)} tensors)"


class NameMap(Wrapper, NamedItems[Any], C.NameMap):
    """A mapping from the names of constants to a key, a key and a permutation, or None."""

    @cached_property
    def _entries(self) -> dict[str, Any]:
        import json  # slow to load, and seldom needed

        # The metadata comes after the names.
        return dict(list(json.loads(self.to_json()).items())[:len(self)])

    @property
    def omissions(self) -> list[str]:
        """The weights that Document.match() left out, each with its reason."""
        return self.list_omissions()

    def __len__(self) -> int:
        return self.get_n_names()

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Any:
        return self._entries[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self._entries.get(name, default)

    def save(self, path: Path) -> None:
        """Writes it as JSON, atomically."""
        replace_file(path, lambda stream: self.write(stream, None))

    def __repr__(self) -> str:
        return f"NameMap({len(self)} names)"


ABCMeta.register(Mapping, Weights)
ABCMeta.register(Mapping, NameMap)


def load_weights(path: Path, *, mmap: bool = False) -> Weights:
    """Opens a safetensors file, a shard index, an .irpa, or a folder with one of them."""
    return Weights.new_from_mapped_file(path) if mmap else Weights.new_from_file(path, None)


def load_safetensors(path: Path, *, mmap: bool = False) -> Weights:
    return Weights.new_from_safetensors(contents_of(path, mmap))


def as_weights(given: Weights | Mapping[str, Any] | Path, mmap: bool = False) -> Weights:
    if isinstance(given, Weights):
        return given
    if isinstance(given, Mapping):
        return Weights.new_from_views(list(given), [borrow_view(a) for a in given.values()])
    return load_weights(given, mmap=mmap)


def as_name_map(given: NameMap | Mapping[str, Any] | Path) -> NameMap:
    if isinstance(given, NameMap):
        return given
    if isinstance(given, Mapping):
        import json

        return NameMap.new_from_json(json.dumps(dict(given)))
    return NameMap.new_from_json(contents_of(given, mmap=False))
