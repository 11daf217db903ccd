# SPDX-License-Identifier: LGPL-2.1-or-later
"""What ties the Python classes to the C ones, and what all values share."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from ._calls import checked, needs_checks
from ._errors import bad_index, invalid
from ._typelib import C

if TYPE_CHECKING:
    from typing_extensions import Self


class Wrapper:
    """A subclass becomes the Python class of the introspected class that is its last base.

    It gets each introspected method with checked arguments. Where it defines a method of the same
    name, the introspected one is there as _c_NAME.
    """

    def __init_subclass__(cls) -> None:
        introspected: Any = cls.__bases__[-1]
        if introspected.__module__ != "gi.repository.Mlattr":
            raise TypeError(f"{introspected.__name__} cannot be subclassed")

        # Having its own __gtype__ keeps PyGObject from registering a new one for the class.
        setattr(cls, "__gtype__", introspected.__gtype__)
        introspected.__gtype__.pytype = cls
        cls.__module__ = "mlattr"

        for info in introspected.__info__.get_methods():
            name = info.__name__
            method: Any = info
            if not info.is_method():
                method = staticmethod(checked(info, getattr(introspected, name)))
            elif needs_checks(info):
                method = checked(info, info)
            setattr(cls, f"_c_{name}" if name in vars(cls) else name, method)


def resolve_index(index: Any, count: int) -> int:
    """The position that x[index] means, among so many items."""
    position = operator.index(index)
    if not -count <= position < count:
        raise bad_index(f"index {position} is out of range for {count} items")
    return position % count


def _refuse_cast(value: object, target: type) -> Exception:
    return invalid(f"cannot cast {value!r} to {target.__name__}")


class Immutable(Wrapper, C.Immutable):
    """A value that never changes and is compared by structure.

    Calling a class is a cast: it checks its argument and returns it.
    """

    def __new__(cls, value: object) -> Any:
        if isinstance(value, str) and issubclass(cls, C.Type):
            value = cls.parse(value)
        if not isinstance(value, cls):
            raise _refuse_cast(value, cls)
        return value

    def __init__(self, value: object) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return C.Immutable.equal(self, other) if isinstance(other, C.Immutable) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return self.hash()

    def __str__(self) -> str:
        text = self.to_string()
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
        if not isinstance(value, cls):
            raise _refuse_cast(value, cls)
        return value

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    @classmethod
    def isinstance(cls, value: object) -> bool:
        return isinstance(value, cls)
