# SPDX-License-Identifier: LGPL-2.1-or-later
"""What ties the Python classes to the C ones, and what all values share."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar

from . import _c as C
from . import _native
from ._errors import bad_index, invalid
from ._typelib import Mlattr

if TYPE_CHECKING:
    from builtins import type as GObjectMeta

    from typing_extensions import Self
else:
    from gi.types import GObjectMeta

__all__ = ["Immutable"]

if TYPE_CHECKING:
    _Result = TypeVar("_Result")

    def getter(function: Callable[[Any], _Result]) -> _Result:
        """A property that calls a C function, without a Python function in between."""
else:
    getter = property


class _Binding(GObjectMeta):
    """Makes a class whose last base is from C wrap the objects of that C class.

    The class also derives from PyGObject's, which itself stays as it is for plain code.
    """

    def __new__(meta, name: str, bases: tuple[Any, ...], members: dict[str, Any]) -> _Binding:
        if bases == (_native.Object,):
            return type.__new__(meta, name, bases, members)
        if bases[-1].__module__ != C.__name__:
            raise TypeError(f"{bases[-1].__name__} cannot be subclassed")

        introspected = getattr(Mlattr, bases[-1].__name__)
        members["__module__"] = "mlattr"
        members["__gtype__"] = introspected.__gtype__
        cls = type.__new__(meta, name, (*bases, introspected), members)
        _native.register(cls)
        return cls

    # GObjectMeta's own versions look for virtual functions and signals, and are slow.

    def __init__(cls, *definition: object) -> None:
        pass

    mro = type.mro


def _refuse_cast(value: object, target: type) -> Exception:
    return invalid(f"cannot cast {value!r} to {target.__name__}")


class Wrapper(_native.Object, metaclass=_Binding):
    """Calling a class is a cast. It also takes an object from gi.repository.Mlattr."""

    def __new__(cls, value: object) -> Any:
        value = _native.wrap(value)
        if isinstance(value, str) and issubclass(cls, C.Type):
            value = C.Type._c_parse(value)
        if not isinstance(value, cls):
            raise _refuse_cast(value, cls)
        return value


def from_extent(number: int) -> int | None:
    """A size, stride or offset as Python spells it."""
    return None if number == C.DYNAMIC else number


def resolve_index(index: SupportsIndex, count: int) -> int:
    """The position that x[index] means, among so many items."""
    position = operator.index(index)
    if not -count <= position < count:
        raise bad_index(f"index {position} is out of range for {count} items")
    return position % count


class Immutable(Wrapper, C.Immutable):
    """A value that never changes and is compared by structure."""

    if TYPE_CHECKING:
        # Each subclass gets these methods from C.

        @staticmethod
        def parse(text: str) -> Any: ...

        def to_string(self) -> str: ...

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mlattr.Immutable):
            return NotImplemented
        return C.Immutable.equal(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return C.Immutable.hash(self)

    def __str__(self) -> str:
        text: str | None = self.to_string()
        if text is None:
            raise MemoryError(f"the text of {self!r} does not fit in memory")
        return text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.describe()})"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return self._reduce(protocol)

    def _reduce(self, protocol: int) -> tuple[Any, ...]:
        text = str(self)
        # Text leaves out the data of resources.
        if self.parse(text) != self:
            raise invalid(f"cannot pickle {self!r}: its text does not hold all of it")
        return _parse, (type(self), text)

    def maybe_downcast(self) -> Self:
        """Returns the value, which already is of its concrete class."""
        return self

    @classmethod
    def isinstance(cls, value: object) -> bool:
        return isinstance(value, cls)


def _parse(cls: Any, text: str) -> Any:
    return cls.parse(text)


class _AsksClass(type):
    def __instancecheck__(cls: Any, value: object) -> bool:
        return cls._includes(value)


class Refinement(metaclass=_AsksClass):
    """A name that mlir.ir has for some values of a class, such as F32Type.

    It works in isinstance() and as a cast, by asking its _includes(), and has no instances.
    """

    def __new__(cls, value: object) -> Any:
        value = _native.wrap(value)
        if not isinstance(value, cls):
            raise _refuse_cast(value, cls)
        return value

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @classmethod
    def isinstance(cls, value: object) -> bool:
        return isinstance(value, cls)
