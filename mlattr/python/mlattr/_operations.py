# SPDX-License-Identifier: LGPL-2.1-or-later
"""A program's operations, regions, blocks and SSA values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import _c as C
from . import _native
from ._arrays_out import memory_of
from ._attributes import Attribute, DictionaryAttr
from ._base import Wrapper, getter
from ._errors import InvalidError, invalid
from ._types import FunctionType, Type, TypeLike

if TYPE_CHECKING:
    from ._files import Path
    from ._locations import Location

__all__ = ["Block", "OpOperand", "Operation", "Region", "SsaValue", "Value"]

_Part = TypeVar("_Part")


def _represent(handle: Operation | Region | Block | SsaValue) -> str:
    return f"{type(handle).__name__}({'erased' if handle.is_erased() else handle._summarize()})"


def _get_cached(
    owner: Operation | Region | Block, get_list: Callable[[Any], list[_Part]], version: int
) -> tuple[_Part, ...]:
    """Caches the list in its owner until an edit, so that indexing it in a loop stays linear."""
    kept = vars(owner)
    known_version, parts = kept.get(key := f"_kept_{get_list.__name__}", (None, ()))
    if known_version != version:
        parts = tuple(get_list(owner))
        kept[key] = version, parts
    return parts


class OpOperand(NamedTuple):
    """A use of a value."""

    owner: Operation
    operand_number: int


class SsaValue(Wrapper, C.SsaValue):
    """The result of an operation, or the argument of a block. Value is another name for it."""

    type: Type = getter(C.SsaValue.read_type)
    location: Location = getter(C.SsaValue.get_location)

    @property
    def uses(self) -> tuple[OpOperand, ...]:
        uses = self.get_uses()
        return tuple(OpOperand(_native.wrap(use.owner), use.operand_number) for use in uses)

    @property
    def owner(self) -> Operation | Block | None:
        operation = self.get_operation()
        return self.get_block() if operation is None else operation

    __repr__ = _represent

    def _summarize(self) -> str:
        type = self.get_value_type()
        return "?" if type is None else type.describe()


Value = SsaValue


class Block(Wrapper, C.Block):
    region: Region | None = getter(C.Block.get_region)

    @property
    def arguments(self) -> tuple[SsaValue, ...]:
        return _get_cached(self, Block.get_arguments, self.get_n_edits())

    @property
    def operations(self) -> tuple[Operation, ...]:
        return _get_cached(self, Block.get_operations, self.get_n_edits())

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

    __repr__ = _represent

    def _summarize(self) -> str:
        return f"{len(self.arguments)} arguments, {len(self.operations)} operations"


class Region(Wrapper, C.Region):
    owner: Operation | None = getter(C.Region.get_operation)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return _get_cached(self, Region.get_blocks, self.get_n_blocks())

    def add_block(self, *argument_types: TypeLike) -> Block:
        block = self._c_add_block()
        for type in argument_types:
            block.add_argument(type)
        return block

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)

    __repr__ = _represent

    def _summarize(self) -> str:
        return f"{self.get_n_blocks()} blocks"


class Operation(Wrapper, C.Operation):
    name: str = getter(C.Operation.get_name)
    operator: str = getter(C.Operation.get_operator)
    location: Location = getter(C.Operation.get_location)
    attributes: DictionaryAttr = getter(C.Operation.get_attributes)
    block: Block | None = getter(C.Operation.get_block)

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
        dictionary = DictionaryAttr.get(attributes) if attributes else None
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
    def is_opaque(self) -> bool:
        """Whether it has properties or custom syntax that only its dialect can read."""
        return self._c_is_opaque()

    @property
    def operands(self) -> tuple[SsaValue, ...]:
        return tuple(self.get_operands())

    @property
    def results(self) -> tuple[SsaValue, ...]:
        return _get_cached(self, Operation.get_results, self.is_erased())

    @property
    def result(self) -> SsaValue:
        """The only result."""
        results = self.get_results()
        if len(results) != 1:
            raise invalid(f"{self.name} has {len(results)} results, not one")
        return results[0]

    @property
    def successors(self) -> tuple[Block, ...]:
        return tuple(self.get_successors())

    @property
    def regions(self) -> tuple[Region, ...]:
        return tuple(self.get_regions())

    @property
    def body(self) -> Block:
        """The first block of the first region, as of a module or a function."""
        if not self.regions or not self.regions[0].blocks:
            raise invalid(f"{self.name} has no body")
        return self.regions[0].blocks[0]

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
        """Writes a file atomically, in the format that its name promises, or else the model's."""
        self._c_save(path, self.choose_format(path) if format is None else format, None)

    def __str__(self) -> str:
        """The text. Of an inner operation that cannot be written alone, a one-line summary."""
        try:
            return self.get_asm()
        except InvalidError:
            if self.block is None:
                raise
        sides = self.operands, self.results
        types: list[Any] = [[value.get_value_type() for value in values] for values in sides]
        if None in types[0] or None in types[1]:
            return f'"{self.name}"(...)'
        return f'"{self.name}"(...) : {FunctionType.get(*types)}'

    __repr__ = _represent

    def _summarize(self) -> str:
        return repr(self.name)
