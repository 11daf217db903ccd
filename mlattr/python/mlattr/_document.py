# SPDX-License-Identifier: LGPL-2.1-or-later
"""Files of any dialect, and the weights in them."""

from __future__ import annotations

import os
import warnings
from abc import ABCMeta
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from gi.repository import Gio

from . import _arguments
from . import _c as C
from ._arrays_out import memory_of
from ._base import Wrapper, getter
from ._callbacks import Callbacks
from ._elements import DenseElementsAttr, ElementsAttr
from ._errors import InvalidError, invalid, missing_key, name_keywords
from ._files import Path, replace_file, save_flags
from ._typelib import Mlattr
from ._view import Statistics, View
from ._weights import NamedTensors, NameMap, Weights, as_name_map, as_weights, is_name

if TYPE_CHECKING:
    from ._info import Info
    from ._listing import Listing
    from ._operations import Operation
    from ._quantized import QuantizedType
    from ._shaped import ShapedType
    from ._types import OpaqueType

__all__ = [
    "Constant", "Document", "Layouts", "LeftoverWarning", "User", "load", "loads",
]

if TYPE_CHECKING:
    _Tensors = Weights | Mapping[str, Any] | Path
    _Parameters = Weights | Path | Mapping[str, _Tensors] | list[_Tensors]


class LeftoverWarning(UserWarning):
    """The old data of an edited constant has stayed in the saved file."""


class _UserFields(NamedTuple):
    operation: str
    location: str | None


class User(_UserFields):
    """An operation that takes the value of a constant. It unpacks as its name and location."""

    _operator: str | None = None

    @property
    def operator(self) -> str:
        """onnx.MatMul for torch.operator "onnx.MatMul", and otherwise the operation's name."""
        return self._operator or self.operation


def _wrap_user(source: Any) -> User:
    user = User(source.operation, source.location)
    user._operator = source.operator_name
    return user


class Constant(Wrapper, C.Constant):
    """A tensor constant of a document."""

    name: str = getter(C.Constant.get_name)
    has_generated_name: bool = getter(C.Constant._c_has_generated_name)
    offset: int = getter(C.Constant.get_offset)
    line: int = getter(C.Constant.get_line)
    is_edited: bool = getter(C.Constant._c_is_edited)

    @property
    def type(self) -> ShapedType | None:
        """The type, unless the file is damaged there."""
        return self.get_value_type()

    @property
    def storage(self) -> int:
        """A Storage."""
        return self.get_storage()

    @property
    def size(self) -> int:
        """The bytes of its stored data."""
        return self.get_size()

    @property
    def scope(self) -> str | None:
        """The scope, if it is an IREE parameter."""
        return self.dup_scope()

    @property
    def key(self) -> str | None:
        """The key, if it is an IREE parameter."""
        return self.dup_key()

    @property
    def has_data(self) -> bool:
        """False for a resource without its blob, and for a parameter that is not bound."""
        return self._c_has_data()

    @property
    def owner(self) -> str | None:
        """The name of the operation that holds it, if that is known."""
        return self.get_owner()

    @property
    def operator(self) -> str | None:
        """As owner, but onnx.Constant for torch.operator "onnx.Constant"."""
        return self.get_operator()

    @property
    def attribute(self) -> str | None:
        """The name of the owner's attribute, unless custom syntax leaves that out."""
        return self.get_attribute()

    @property
    def function(self) -> str | None:
        """The nearest symbol around the owner."""
        return self.get_function()

    @property
    def users(self) -> tuple[User, ...]:
        return tuple(map(_wrap_user, self.get_users()))

    @property
    def reaches(self) -> tuple[User, ...]:
        """The first users behind casts, loads, reshapes, transposes and broadcasts."""
        return tuple(map(_wrap_user, self.get_reaches()))

    @property
    def is_weight(self) -> bool:
        """Whether training may have produced it."""
        return self._c_is_weight()

    @property
    def value(self) -> ElementsAttr:
        """The value, decoded on each use and not kept."""
        return self.get_value()

    @property
    def quantization(self) -> QuantizedType | OpaqueType | None:
        """What its stored numbers stand for; an OpaqueType if the scales cannot be read."""
        return cast("QuantizedType | OpaqueType | None", self.get_quant_type())

    def dequantize(self) -> View:
        """The real values of a quantized constant."""
        return self._c_dequantize()

    def statistics(self, bins: int = 0) -> Statistics:
        """A summary of its elements, or of their real values if it is quantized."""
        return self.get_statistics(bins, None)

    def __repr__(self) -> str:
        type = "?" if self.type is None else self.type.describe()
        return f"Constant({self.name!r}, {type}, {C.storage_to_string(self.storage)})"


class Document(Wrapper, NamedTensors[ElementsAttr], C.Document):
    """An MLIR file, as a mapping from the names of its constants to their values.

    Assigning to a name replaces that constant with a copy of an array, converted to its type.
    """

    @property
    def format(self) -> int:
        """A FileFormat."""
        return self.get_format()

    @cached_property
    def constants(self) -> tuple[Constant, ...]:
        return tuple(map(self.get_constant, range(len(self))))

    @property
    def root(self) -> Operation:
        """The outermost operation: a frozen snapshot of the document as edited."""
        return self.get_root()

    @property
    def leftovers(self) -> list[str]:
        """The replaced data that must stay in the file, since something opaque may use it."""
        return self.list_leftovers()

    def info(self) -> Info:
        """What the model is: its format, functions, operations and weights."""
        return self.get_info()

    def ops(self, *selectors: str, function: str | None = None, all: bool = False) -> Listing:
        """The lines of `mlattr ops`. With all, constants, lists and casts have lines too."""
        return self.list_operations(selectors, function, C.ListingFlags.ALL if all else 0)

    def cut(
        self,
        *selectors: str,
        from_: str | Iterable[str] = (),
        to: str | Iterable[str] = (),
        function: str | None = None,
        allow_leftovers: bool = False,
    ) -> Document:
        """A model of some operations, with only what they need, as `mlattr cut` makes it."""
        starts, ends = ([each] if isinstance(each, str) else each for each in (from_, to))
        flags = C.CutFlags.ALLOW_LEFTOVERS if allow_leftovers else 0
        return self._c_cut(selectors, starts, ends, function, flags)

    def cut_each(
        self,
        folder: Path,
        *selectors: str,
        function: str | None = None,
        allow_leftovers: bool = False,
    ) -> list[str]:
        """Saves a cut of each distinct operation in the folder, and returns the files' names.

        It warns of each operation that cannot be cut.
        """
        flags = C.CutFlags.ALLOW_LEFTOVERS if allow_leftovers else 0
        names, refusals = self._c_cut_each(selectors, function, flags, folder, None)
        for refusal in refusals:
            warnings.warn(refusal, stacklevel=2)
        return names

    def expose(self, *selectors: str, function: str | None = None) -> Document:
        """A model whose functions also return the selected results, in the order of the file."""
        exposed, _ = self._c_expose(selectors, function)
        return exposed

    def lift(self, *patterns: str, weights_to: Path | None = None, force: bool = False) -> Document:
        """A model that takes the weights, or those that names or globs mean, as arguments.

        Their data goes to weights_to, as by save_safetensors() or, for that suffix, save_irpa().
        """
        lifted, names = self._c_lift(patterns)
        if weights_to is not None:
            is_irpa = str(_arguments.file(weights_to).get_basename()).endswith(".irpa")
            (self.save_irpa if is_irpa else self.save_safetensors)(weights_to, names, force=force)
        return lifted

    def freeze(
        self,
        weights: _Tensors,
        *,
        names: NameMap | Mapping[str, Any] | Path | None = None,
        ignore_extra: bool = False,
        function: str | None = None,
    ) -> Document:
        """A model with constants for the arguments that have tensors, as `mlattr freeze` makes."""
        freezer = C.Freezer.new(self, function)
        name_map = None if names is None else as_name_map(names)
        freezer.import_weights(as_weights(weights), name_map, ignore_extra)
        return freezer.freeze()

    def get_asm(
        self, *, print_generic_op_form: bool = False, large_elements_limit: int | None = None
    ) -> str:
        """The model as text. With a limit it is for people, and lacks the larger tensors."""
        if large_elements_limit is None:
            return self.to_text(print_generic_op_form, C.ELIDE_NOTHING)
        if large_elements_limit < 0:
            raise invalid("large_elements_limit must be 0 or more")
        return self.to_text(print_generic_op_form, large_elements_limit)

    def _find(self, name: str) -> Constant:
        if not is_name(name):
            raise missing_key(f"no constant is named {name!r}")
        try:
            return self.lookup(name)
        except InvalidError as error:
            raise missing_key(error.message) from None

    def __len__(self) -> int:
        return self.get_n_constants()

    _look_up = C.Document.get_value

    def _look_up_slowly(self, name: str) -> ElementsAttr:
        return self._find(name).value

    def select(self, *patterns: str) -> tuple[Constant, ...]:
        """The constants that names or globs mean. A glob also matches the location of a user."""
        return tuple(self._c_select(patterns))

    def __setitem__(self, name: str, value: Any) -> None:
        self.update({name: value})

    def _start_batch(self, all_users: bool = False) -> C.Batch:
        batch = C.Batch.new(self)
        batch.set_all_users(all_users)
        return batch

    def __delitem__(self, name: str) -> None:
        raise TypeError("a constant cannot be removed; strip() drops its data")

    def strip(self, name: str, zeros: bool = False, *, all_users: bool = False) -> None:
        """Drops one constant's data. With zeros, a resource too becomes a splat of zero."""
        batch = self._start_batch(all_users)
        batch.strip(name, zeros)
        batch.commit()

    def strip_weights(
        self,
        *,
        fill: str | None = None,
        seed: int = 0,
        keep: Iterable[str] = (),
        min_size: int = 0,
        anonymous: bool = False,
        allow_leftovers: bool = False,
        keep_parameters: bool = False,
    ) -> list[str]:
        """Drops every weight, as `mlattr strip` does, and returns notes on what it kept.

        With keep_parameters, a fill leaves IREE's parameters for save(path, archive=…).
        """
        flags = 0
        if fill == "zeros":
            flags = C.StripFlags.ZEROS
        elif fill == "random":
            flags = C.StripFlags.RANDOM
        elif fill is not None:
            raise invalid(f"the fill is 'zeros' or 'random', not {fill!r}")
        if anonymous:
            flags |= C.StripFlags.ANONYMOUS
        if allow_leftovers:
            flags |= C.StripFlags.ALLOW_LEFTOVERS
        if keep_parameters:
            flags |= C.StripFlags.KEEP_PARAMETERS

        batch = self._start_batch()
        batch.strip_weights(flags, min_size, seed, [keep] if isinstance(keep, str) else keep, None)
        batch.commit()
        return list(map(name_keywords, batch.list_notes()))

    def repack(self, name: str, storage: int | str, *, scope: str | None = None) -> None:
        """Moves a constant's data: storage is "inline", "resource", "parameter" or that Storage."""
        if isinstance(storage, str):
            if storage not in ("inline", "resource", "parameter"):
                raise invalid(f"expected 'inline', 'resource' or 'parameter', not {storage!r}")
            storage = int(getattr(C.Storage, storage.upper()))

        batch = self._start_batch()
        if scope is not None:
            batch.set_scope(scope)
        batch.repack(name, storage)
        batch.commit()

    def bind_parameters(self, weights: _Tensors, scope: str | None = None) -> None:
        """Gives data to the IREE parameters of a scope, or of all, that have none yet."""
        self._c_bind_parameters(scope, as_weights(weights))

    def match(self, weights: _Tensors) -> NameMap:
        """Finds each weight in a checkpoint by its values, for update(names=)."""
        return self._c_match(as_weights(weights, mmap=True), None, None)

    def reduce(
        self,
        predicate: Callable[[Document], object],
        *,
        jobs: int = 1,
        progress: Callable[[Document, int, int], object] | None = None,
    ) -> Document:
        """A small program for which the predicate is still true, as `mlattr reduce` finds it.

        With several jobs, the predicate runs in as many threads.
        progress gets each new best, with its number of operations and its bytes.
        """
        with Callbacks() as callbacks:
            report = None if progress is None else callbacks.guard(progress)
            return self._c_reduce(jobs, callbacks.guard(predicate), report, callbacks.cancellable)

    def save(
        self,
        path: Path,
        cancellable: Any = None,
        *,
        archive: Path | None = None,
        force: bool = False,
    ) -> None:
        """Writes the file atomically, keeping every byte that no edit touched.

        Changed parameters need an archive to go to, for which force is as in save_safetensors().
        """
        self.save_with_archive_full(path, archive, save_flags(force), cancellable, None)
        self._warn_of_leftovers()

    def _warn_of_leftovers(self) -> None:
        if names := self.list_leftovers():
            message = f"the old data of {', '.join(names)} stays in the file"
            warnings.warn(f"{message}: something opaque may use it", LeftoverWarning, stacklevel=3)

    def tobytes(self) -> bytes:
        """What save() would write."""
        stream = Gio.MemoryOutputStream.new_resizable()
        self.write(stream, None, None)
        stream.close(None)
        self._warn_of_leftovers()
        return memory_of(stream.steal_as_bytes()).tobytes()

    def save_safetensors(
        self,
        path: Path,
        names: Iterable[str] | None = None,
        *,
        force: bool = False,
        dequantize: bool = False,
    ) -> None:
        """Writes the constants that names or globs mean, or all that have data.

        Without force, a file of weights is overwritten only by a newer version of itself.
        With dequantize, it writes the real values of quantized constants.
        """
        self._extract(path, C.ExtractFormat.SAFETENSORS, names, force, dequantize)

    def save_irpa(
        self,
        path: Path,
        names: Iterable[str] | None = None,
        *,
        force: bool = False,
        dequantize: bool = False,
    ) -> None:
        """Like save_safetensors(), as an IREE parameter archive."""
        self._extract(path, C.ExtractFormat.IRPA, names, force, dequantize)

    def _extract(
        self, path: Path, format: int, names: Iterable[str] | None, force: bool, dequantize: bool
    ) -> None:
        extraction = C.Extraction.new(self, names, C.ExtractFlags.DEQUANTIZE if dequantize else 0)
        extraction.set_force(force)
        replace_file(path, lambda stream: extraction.write(format, stream, None, None))
        for note in extraction.list_damaged():
            warnings.warn(f"left out {note}", stacklevel=3)

    def update(
        self,
        weights: _Tensors,
        *,
        names: NameMap | Mapping[str, Any] | Path | None = None,
        by_name: bool = False,
        ignore_extra: bool = False,
        require_all: bool = False,
        all_users: bool = False,
        quantize: bool = False,
    ) -> int:
        """Replaces many constants: all or, on an error, none. The options are `mlattr replace`'s.

        Returns how many values were clamped, which only quantize does.
        """
        batch = self._start_batch(all_users)
        batch.set_quantize(quantize)
        if names is not None:
            batch.set_name_map(as_name_map(names))
        if isinstance(weights, Weights) or not isinstance(weights, Mapping) or names is not None:
            flags = C.ImportFlags.BY_NAME if by_name else 0
            flags |= C.ImportFlags.IGNORE_EXTRA if ignore_extra else 0
            batch.import_weights(as_weights(weights), flags, None)
        else:
            chosen = [name for name in weights if not ignore_extra or name in self]
            if weights and not chosen:
                raise invalid("no tensor belongs to a constant of the model")
            for name in chosen:
                batch.replace(name, self._as_value_of(name, weights[name]))
        if require_all:
            batch.require_all_weights()
        batch.commit()
        _, n_clamped = batch.count_quantized()
        return n_clamped

    def _as_value_of(self, name: str, value: Any) -> Any:
        constant = self._find(name)
        if isinstance(value, Mlattr.ElementsAttr):
            return value
        try:
            if constant.get_quantization() is not None:
                # The batch must see whether these are integers or floats.
                return DenseElementsAttr.get(value, signless=False)
            return DenseElementsAttr.get(value, type=constant.get_value_type())
        except InvalidError as error:
            error.message = f"constant {name!r}: {error.message}"
            raise

    def __repr__(self) -> str:
        form = ("text", "bytecode", "weights")[self.format]
        return f"Document({form}, {len(self)} constants)"

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        if any(each.storage == C.Storage.PARAMETER and each.has_data for each in self.constants):
            raise TypeError(
                "cannot pickle a document whose parameters have data: load it in the other process"
            )
        return loads, (self.tobytes(),)

    def __copy__(self) -> Document:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Document:
        return self.__copy__()


ABCMeta.register(Mapping, Document)


class Layouts(Wrapper, C.Layouts):
    """The properties of operations in a dialect that mlattr does not know by itself."""


def _read_layouts(given: Layouts | Path | Iterable[Path] | None) -> Layouts | None:
    if given is None or isinstance(given, Layouts):
        return given
    if isinstance(given, (str, bytes, os.PathLike, Gio.File)):
        return Layouts.new_from_files([given])
    return Layouts.new_from_files(given)


def _bind(document: Document, parameters: _Parameters | None, mmap: bool) -> Document:
    if isinstance(parameters, Mapping) and not isinstance(parameters, Weights):
        for scope, weights in parameters.items():
            document.bind_parameters(as_weights(weights, mmap), scope)
    elif parameters is not None:
        for weights in parameters if isinstance(parameters, list) else [parameters]:
            document.bind_parameters(as_weights(weights, mmap))
    return document


def load(path: Path, *, mmap: bool = False, parameters: _Parameters | None = None,
         layouts: Path | Iterable[Path] | None = None) -> Document:
    """Opens a text or bytecode file of any dialect, or what jax.export serializes.

    With mmap, only what is used is read, and nothing may rewrite the files meanwhile. The
    parameters are IREE's: weights or their path, a list of those, or a dict of them by scope. The
    layouts are files that mlattr-make-layouts wrote for a dialect of your own.
    """
    if mmap:
        document = Document.new_from_mapped_file_with_layouts(path, _read_layouts(layouts))
    else:
        document = Document.new_from_file_with_layouts(path, _read_layouts(layouts), None)
    return _bind(document, parameters, mmap)


def loads(data: str | bytes, *, parameters: _Parameters | None = None,
          layouts: Path | Iterable[Path] | None = None) -> Document:
    """Like load(), from the contents of a file."""
    return _bind(Document.new_with_layouts(data, _read_layouts(layouts), None), parameters, False)
