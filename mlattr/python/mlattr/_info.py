# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a model is."""

from __future__ import annotations

from typing import NamedTuple

from . import _c as C
from ._base import Wrapper, getter
from ._types import Type

__all__ = ["Info"]


class Function(NamedTuple):
    name: str
    type: Type | None


class Tally(NamedTuple):
    weights: int
    elements: int
    size: int


class Info(Wrapper, C.Info):
    """A summary of a document, with the keys of `mlattr info --json` as its attributes."""

    producer: str | None = getter(C.Info.get_producer)

    @property
    def format(self) -> int:
        """A FileFormat."""
        return self.get_format()

    @property
    def version(self) -> int | None:
        version = self.get_version()
        return None if version < 0 else version

    @property
    def functions(self) -> list[Function]:
        return [Function(self.get_function_name(i) or "", self.get_function_type(i))
                for i in range(self.get_n_functions())]

    @property
    def dialects(self) -> dict[str, int]:
        """The number of operations of each, the most used first."""
        return {name: self.count_dialect(name) for name in self.list_dialects()}

    @property
    def operations(self) -> dict[str, int]:
        return {name: self.count_operations(name) for name in self.list_operations()}

    @property
    def operators(self) -> dict[str, int]:
        """As operations, but with onnx.MatMul and the like in place of torch.operator."""
        return {name: self.count_operator(name) for name in self.list_operators()}

    @property
    def reaches(self) -> dict[str, int]:
        """The number of weights that reach each operator."""
        return {name: self.count_reaches(name) for name in self.list_reaches()}

    @property
    def weights(self) -> int:
        return self.count_weights(None)

    @property
    def elements(self) -> int:
        return self.count_elements(None)

    @property
    def size(self) -> int:
        return self.count_bytes(None)

    @property
    def element_types(self) -> dict[Type, Tally]:
        return {
            type: Tally(self.count_weights(type), self.count_elements(type), self.count_bytes(type))
            for type in self.get_element_types()
        }

    def __repr__(self) -> str:
        operations = sum(self.dialects.values())
        return f"Info({operations} operations, {self.weights} weights of {self.elements} elements)"
