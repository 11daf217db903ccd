# SPDX-License-Identifier: LGPL-2.1-or-later
"""MLIR's builtin types and attributes, and the weights in any MLIR file, without LLVM.

Names follow mlir.ir, without a Context. Start with load(), Type.parse() or DenseElementsAttr.get().
"""

import typing as _typing

from . import _typelib  # first, so that the process gets the GLib that PyGObject was built for
from . import _c, _plain
from ._arrays_in import *
from ._attributes import *
from ._base import *
from ._document import *
from ._elements import *
from ._errors import *
from ._files import *
from ._overview import *
from ._shaped import *
from ._types import *
from ._view import *
from ._weights import *

if _typing.TYPE_CHECKING:
    from ._deferred import *
else:

    def __dir__():
        from importlib import import_module

        deferred = vars(import_module("._deferred", __name__))
        globals().update({name: deferred[name] for name in deferred if name[0] != "_"})
        return list(globals())

    def __getattr__(name):
        if name == "__all__":
            return [known for known in __dir__() if known[0] != "_"]
        if name.startswith("_") or name not in __dir__():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]


__version__ = f"{_c.get_major_version()}.{_c.get_minor_version()}.{_c.get_micro_version()}"

_plain.lend_additions()
