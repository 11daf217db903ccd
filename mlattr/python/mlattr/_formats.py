# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the buffer protocol, DLPack and ml_dtypes call each element type.

The tables are keyed by with_sign() of a type, and made on first use.
"""

import os
from functools import cache
from typing import TypeVar

from . import _c as C
from ._types import ComplexType, FloatType, IndexType, IntegerType, Type

_Name = TypeVar("_Name")
_Format = C.FloatFormat

# C's long double takes 16 bytes, of which x86 uses 10.
_LONG_DOUBLE = _Format.F80 if os.uname().machine in ("x86_64", "amd64") else _Format.F128

# These are in the order of their DLPack codes, which start at 7.
_FLOAT8_NAMES = {
    _Format.F8E3M4: "float8_e3m4",
    _Format.F8E4M3: "float8_e4m3",
    _Format.F8E4M3B11FNUZ: "float8_e4m3b11fnuz",
    _Format.F8E4M3FN: "float8_e4m3fn",
    _Format.F8E4M3FNUZ: "float8_e4m3fnuz",
    _Format.F8E5M2: "float8_e5m2",
    _Format.F8E5M2FNUZ: "float8_e5m2fnuz",
    _Format.F8E8M0FNU: "float8_e8m0fnu",
}


def is_bool(element_type: Type) -> bool:
    if not isinstance(element_type, IntegerType):
        return False
    return element_type.width == 1 and element_type.is_signless


def with_sign(element_type: Type) -> Type:
    """The type as others read it: signless integers and indices are signed."""
    if isinstance(element_type, IndexType):
        return IntegerType.get_signed(64)
    if isinstance(element_type, IntegerType) and element_type.is_signless:
        if not is_bool(element_type):
            return IntegerType.get_signed(element_type.width)
    return element_type


def _complex(format: int) -> Type:
    return ComplexType.get(FloatType.get(format))


@cache
def numpy_letters() -> dict[Type, str]:
    """The types that numpy has by itself, as it spells them in a buffer."""
    table: dict[Type, str] = {IntegerType.get_signless(1): "?", FloatType.get(_Format.F16): "e"}
    for width, letter in {8: "b", 16: "h", 32: "i", 64: "l"}.items():
        table[IntegerType.get_signed(width)] = letter
        table[IntegerType.get_unsigned(width)] = letter.upper()
    for format, letter in {_Format.F32: "f", _Format.F64: "d", _LONG_DOUBLE: "g"}.items():
        table[FloatType.get(format)] = letter
        table[_complex(format)] = f"Z{letter}"
    return table


@cache
def dlpack_types() -> dict[Type, tuple[int, int]]:
    """The type code and the bits."""
    table: dict[Type, tuple[int, int]] = {
        FloatType.get(_Format.BF16): (4, 16),
        IntegerType.get_signless(1): (6, 8),
    }
    for width in (8, 16, 32, 64):
        table[IntegerType.get_signed(width)] = (0, width)
        table[IntegerType.get_unsigned(width)] = (1, width)
    for format, width in {_Format.F16: 16, _Format.F32: 32, _Format.F64: 64}.items():
        table[FloatType.get(format)] = (2, width)
        table[_complex(format)] = (5, 2 * width)
    for code, format in enumerate(_FLOAT8_NAMES, 7):
        table[FloatType.get(format)] = (code, 8)
    return table


@cache
def ml_dtypes_names() -> dict[Type, str]:
    table: dict[Type, str] = {
        FloatType.get(_Format.BF16): "bfloat16",
        FloatType.get(_Format.F6E2M3FN): "float6_e2m3fn",
        FloatType.get(_Format.F6E3M2FN): "float6_e3m2fn",
        FloatType.get(_Format.F4E2M1FN): "float4_e2m1fn",
        _complex(_Format.F16): "complex32",
        _complex(_Format.BF16): "bcomplex32",
    }
    for format, name in _FLOAT8_NAMES.items():
        table[FloatType.get(format)] = name
    for width in (1, 2, 4):
        table[IntegerType.get_signed(width)] = f"int{width}"
        table[IntegerType.get_unsigned(width)] = f"uint{width}"
    return table


def find_type(table: dict[Type, _Name], name: _Name) -> Type | None:
    return next((key for key, value in table.items() if value == name), None)
