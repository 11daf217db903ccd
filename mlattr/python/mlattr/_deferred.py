# SPDX-License-Identifier: LGPL-2.1-or-later
"""The classes that reading a model does not need, which are imported on their first use."""

from ._affine import *
from ._builder import *
from ._comparison import *
from ._info import *
from ._listing import *
from ._locations import *
from ._operations import *
from ._quantized import *
from ._rest import *
