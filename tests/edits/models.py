# SPDX-License-Identifier: LGPL-2.1-or-later
"""Small models for the tests of edits, spelled as in the *.cases files."""

import functools
from pathlib import Path

import mlattr
import numpy as np

from cases import expand
from judges import JUDGES, resolve_resources

MLIR = JUDGES["mlir-opt"]


@functools.cache
def encode(model: str, form: str = "text") -> bytes:
    """The dialect `emitc` becomes `ctime`, which mlattr does not know."""
    [data] = MLIR.encode_each([expand(model, 1)], form)
    return data.replace(b"emitc", b"ctime")


def load(model: str, form: str = "text") -> mlattr.Document:
    return mlattr.loads(encode(model, form))


def write(name: str, model: str, form: str = "text") -> Path:
    Path(name).write_bytes(encode(model, form))
    return Path(name)


def reopen(document: mlattr.Document) -> mlattr.Document:
    return mlattr.loads(document.tobytes())


def meaning(data: bytes | Path) -> str:
    """What MLIR sees in a file, whatever its keys."""
    data = data.read_bytes() if isinstance(data, Path) else data
    return resolve_resources(MLIR.run(data.replace(b"ctime", b"emitc")).decode())[0]


def list_data(document: mlattr.Document) -> dict[str, bytes | None]:
    return {
        c.name: None if c.storage == mlattr.Storage.NO_DATA else np.asarray(c.value).tobytes()
        for c in document.constants
    }


def make_globals(**letters: str) -> str:
    lines = (f"memref.global @{name} : memref<24xf32> = dense<${x}>" for name, x in letters.items())
    return "\n".join(lines) + "\n"


def make_constants(letters: str, names: str = "0 1 2 3") -> str:
    pairs = zip(names.split(), letters)
    return "".join(f"%{name} = arith.constant dense<${x}> : tensor<24xf32>\n" for name, x in pairs)


def make_blobs(**letters: str) -> str:
    entries = ", ".join(f"{key}: $blob({x})" for key, x in letters.items())
    return f"{{-# dialect_resources: {{ builtin: {{ {entries} }} }} #-}}\n"
