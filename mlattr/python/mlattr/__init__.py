# SPDX-License-Identifier: LGPL-2.1-or-later
"""MLIR's builtin types and attributes, and the weights in any MLIR file, without LLVM.

Names follow mlir.ir, without a Context. Start with load(), Type.parse() or DenseElementsAttr.get().
"""

from . import _typelib  # first, so that the process gets the GLib that PyGObject was built for
from . import _plain
from ._affine import *
from ._arrays_in import *
from ._attributes import *
from ._base import *
from ._builder import *
from ._comparison import *
from ._document import *
from ._elements import *
from ._errors import *
from ._files import *
from ._info import *
from ._locations import *
from ._operations import *
from ._overview import *
from ._quantized import *
from ._rest import *
from ._shaped import *
from ._types import *
from ._view import *
from ._weights import *

_plain.lend_additions()
