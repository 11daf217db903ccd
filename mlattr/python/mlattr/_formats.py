# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the buffer protocol, DLPack and ml_dtypes call each element type, keyed by its text."""

import os

_SIGNED = {8: "b", 16: "h", 32: "i", 64: "l"}

# C's long double takes 16 bytes, of which x86 uses 10.
LONG_DOUBLE = "f80" if os.uname().machine in ("x86_64", "amd64") else "f128"

BUFFER_FORMATS = {
    **{f"si{width}": letter for width, letter in _SIGNED.items()},
    **{f"ui{width}": letter.upper() for width, letter in _SIGNED.items()},
    "i1": "?",
    "f16": "e",
    "f32": "f",
    "f64": "d",
    LONG_DOUBLE: "g",
    "complex<f32>": "Zf",
    "complex<f64>": "Zd",
    f"complex<{LONG_DOUBLE}>": "Zg",
}

# The type code and the bits.
DLPACK_TYPES = {
    **{f"si{width}": (0, width) for width in _SIGNED},
    **{f"ui{width}": (1, width) for width in _SIGNED},
    **{f"f{width}": (2, width) for width in (16, 32, 64)},
    "bf16": (4, 16),
    **{f"complex<f{width}>": (5, 2 * width) for width in (16, 32, 64)},
    "i1": (6, 8),
    "f8E3M4": (7, 8),
    "f8E4M3": (8, 8),
    "f8E4M3B11FNUZ": (9, 8),
    "f8E4M3FN": (10, 8),
    "f8E4M3FNUZ": (11, 8),
    "f8E5M2": (12, 8),
    "f8E5M2FNUZ": (13, 8),
    "f8E8M0FNU": (14, 8),
}

_SMALL_FLOATS = (
    "8E3M4 8E4M3 8E4M3B11FNUZ 8E4M3FN 8E4M3FNUZ 8E5M2 8E5M2FNUZ 8E8M0FNU 6E2M3FN 6E3M2FN 4E2M1FN"
)

ML_DTYPES = {
    "bf16": "bfloat16",
    **{f"f{name}": f"float{name[0]}_{name[1:].lower()}" for name in _SMALL_FLOATS.split()},
    **{f"si{width}": f"int{width}" for width in (1, 2, 4)},
    **{f"ui{width}": f"uint{width}" for width in (1, 2, 4)},
    "complex<f16>": "complex32",
    "complex<bf16>": "bcomplex32",
}


def key_of(element_type: object) -> str:
    """The key in these tables: signless integers and indices read as signed."""
    text = str(element_type)
    if text == "index":
        return "si64"
    return f"s{text}" if text[0] == "i" and text != "i1" else text


def find_key(table: dict[str, str] | dict[str, tuple[int, int]], name: object) -> str | None:
    return next((key for key, value in table.items() if value == name), None)
