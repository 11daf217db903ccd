# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lends the package's additions to the objects of plain PyGObject, and takes nothing from them."""

from typing import Any

from . import _native
from ._base import Immutable
from ._typelib import Mlattr

# The buffer protocol cannot be added to a class, but these serve numpy and others as well.
_PROTOCOLS = {"__array__", "__dlpack__", "__dlpack_device__"}


def _find_addition(plain: object, name: str) -> Any:
    if name.startswith("_") and name not in _PROTOCOLS:
        raise AttributeError(f"{type(plain).__name__!r} object has no attribute {name!r}")
    return object.__getattribute__(_native.wrap(plain), name)


def _to_text(plain: object) -> str:
    return str(_native.wrap(plain))


def lend_additions() -> None:
    for base in (Mlattr.Immutable, Mlattr.View):
        base.__getattr__ = _find_addition

    Mlattr.Immutable.__str__ = _to_text
    Mlattr.Immutable.__eq__ = Immutable.__eq__
    Mlattr.Immutable.__ne__ = Immutable.__ne__
    Mlattr.Immutable.__hash__ = Immutable.__hash__
