# SPDX-License-Identifier: LGPL-2.1-or-later
"""The tree of operations, regions, blocks and SSA values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _c as C
from . import _native
from ._arrays_out import memory_of
from ._attributes import Attribute, DictionaryAttr
from ._base import Wrapper
from ._errors import InvalidError, invalid
from ._types import FunctionType, Type, TypeLike

if TYPE_CHECKING:
    from ._files import Path
    from ._locations import Location

__all__ = ["Block", "Operation", "Region", "SsaValue", "Value"]


def _list_nodes(owner: Wrapper, name: str) -> tuple[Any, ...]:
    """The owner keeps the tuple, so that indexing it in a loop stays linear."""
    kept = vars(owner)
    nodes = kept[name] = _native.list_nodes(owner, name, kept.get(name, ()))
    return nodes


class SsaValue(Wrapper, C.SsaValue):
    """The result of an operation, or the argument of a block. Value is another name for it."""

    @property
    def type(self) -> Type:
        return self.get_value_type()

    @property
    def location(self) -> Location:
        return self.get_location()

    @property
    def owner(self) -> Operation | Block | None:
        operation = self.get_operation()
        return self.get_block() if operation is None else operation

    def __repr__(self) -> str:
        return f"SsaValue({self.type.describe()})"


Value = SsaValue


class Block(Wrapper, C.Block):
    @property
    def arguments(self) -> tuple[SsaValue, ...]:
        return _list_nodes(self, "arguments")

    @property
    def operations(self) -> tuple[Operation, ...]:
        return _list_nodes(self, "operations")

    @property
    def region(self) -> Region | None:
        return self.get_region()

    @property
    def owner(self) -> Operation | None:
        return None if self.region is None else self.region.owner

    def add_argument(self, type: TypeLike, loc: Location | None = None) -> SsaValue:
        return self._c_add_argument(type, loc)

    def append(self, operation: Operation) -> Operation:
        """Adds the operation at the end, and returns it."""
        self._c_append(operation)
        return operation

    def __iter__(self) -> Iterator[Operation]:
        return iter(self.operations)

    def __repr__(self) -> str:
        return f"Block({len(self.arguments)} arguments, {len(self.operations)} operations)"


class Region(Wrapper, C.Region):
    @property
    def blocks(self) -> tuple[Block, ...]:
        return _list_nodes(self, "blocks")

    @property
    def owner(self) -> Operation | None:
        return self.get_operation()

    def add_block(self, *argument_types: TypeLike) -> Block:
        block = self._c_add_block()
        for type in argument_types:
            block.add_argument(type)
        return block

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)

    def __repr__(self) -> str:
        return f"Region({len(self.blocks)} blocks)"


class Operation(Wrapper, C.Operation):
    @staticmethod
    def create(
        name: str,
        results: Iterable[TypeLike] | None = None,
        operands: Iterable[SsaValue] | None = None,
        attributes: Mapping[str, Attribute] | DictionaryAttr | None = None,
        successors: Iterable[Block] | None = None,
        regions: int = 0,
        loc: Location | None = None,
    ) -> Operation:
        """Makes an operation that is in no block yet, with so many empty regions."""
        dictionary = DictionaryAttr.get(attributes)
        operation = Operation.new(name, operands, results, dictionary, loc)
        for successor in successors or ():
            operation.add_successor(successor)
        for _ in range(regions):
            operation.add_region()
        return operation

    @staticmethod
    def parse(text: str) -> Operation:
        """Parses the generic form, and the custom forms that mlattr knows."""
        return Operation._c_parse(text)

    @property
    def name(self) -> str:
        return self.get_name()

    @property
    def location(self) -> Location:
        return self.get_location()

    @property
    def attributes(self) -> DictionaryAttr:
        return self.get_attributes()

    @property
    def is_opaque(self) -> bool:
        """Whether it has properties that only its dialect can read."""
        return self._c_is_opaque()

    @property
    def operands(self) -> tuple[SsaValue, ...]:
        return _list_nodes(self, "operands")

    @property
    def results(self) -> tuple[SsaValue, ...]:
        return _list_nodes(self, "results")

    @property
    def result(self) -> SsaValue:
        """The only result."""
        results = self.results
        if len(results) != 1:
            raise invalid(f"{self.name} has {len(results)} results, not one")
        return results[0]

    @property
    def successors(self) -> tuple[Block, ...]:
        return tuple(self.get_successors())

    @property
    def regions(self) -> tuple[Region, ...]:
        return _list_nodes(self, "regions")

    @property
    def body(self) -> Block:
        """The first block of the first region, as of a module or a function."""
        if not self.regions or not self.regions[0].blocks:
            raise invalid(f"{self.name} has no body")
        return self.regions[0].blocks[0]

    @property
    def block(self) -> Block | None:
        return self.get_block()

    @property
    def parent(self) -> Operation | None:
        return None if self.block is None else self.block.owner

    def walk(self) -> list[Operation]:
        """This operation and all inside it, each before those that it holds."""
        return self._c_walk()

    def get_asm(self, *, print_generic_op_form: bool = False) -> str:
        return self.to_text(print_generic_op_form)

    def tobytes(self, version: int = C.BYTECODE_VERSION) -> bytes:
        """The operation as a bytecode file."""
        return memory_of(self.to_bytecode(version)).tobytes()

    def save(self, path: Path, format: int | None = None) -> None:
        """Writes a file atomically: bytecode if the name ends in .mlirbc or .bc, else text."""
        if format is None:
            _, format = C.file_format_from_name(path)
        self._c_save(path, format, None)

    def __str__(self) -> str:
        """The text. Of an inner operation that cannot be written alone, a one-line summary."""
        try:
            return self.get_asm()
        except InvalidError:
            if self.block is None:
                raise
        types = ([value.type for value in values] for values in (self.operands, self.results))
        return f'"{self.name}"(...) : {FunctionType.get(*types)}'

    def __repr__(self) -> str:
        return f"Operation({self.name!r})"
