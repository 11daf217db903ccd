# SPDX-License-Identifier: LGPL-2.1-or-later
"""A model says the same about itself in each of its forms."""

import json
import re
from collections import Counter
from pathlib import Path

import mlattr
import pytest

MODEL = """
!pair = tuple<i1, f32>
memref.global @a : memref<3xf32> = dense<[1.0, 2.0, 3.0]>
memref.global @b : memref<2x2xf32> = dense_resource<gone>
memref.global @c : memref<9xi8> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]>
memref.global @zeros : memref<99xf32> = dense<0.0>
func.func private @declared(!pair {x.note = "a ) b"}, i8) -> (i1 {x.note}, i2)
module @inner {
  func.func @"odd (name"(%x: f32 {x.a} loc("x"), %y: f32) -> f32 attributes {x.b = 1} {
    %0 = arith.addf %x, %y : f32
    %1 = arith.addf %0, %y : f32
    return %1 : f32
  }
}
func.func @main() {
  %shape = arith.constant dense<[2, 2]> : tensor<2xi64>
  return
}
"""

FUNCTIONS = [
    {"name": "declared", "type": "(tuple<i1, f32>, i8) -> (i1, i2)"},
    {"name": "odd (name", "type": "(f32, f32) -> f32"},
    {"name": "main", "type": "() -> ()"},
]

FORMS = {
    "custom": (22, []),
    "generic": (22, ["--mlir-print-op-generic"]),
    "generic without properties": (16, ["--mlir-print-op-generic"]),
    "bytecode 0": (16, ["--emit-bytecode"]),
    "bytecode 6": (22, ["--emit-bytecode"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form(tool, mlir_opt, form):
    release, options = FORMS[form]
    mlir_opt(*options, "-o", "model", text=MODEL, release=release)
    info = json.loads(tool("info", "model", "--json").out)

    generic = mlir_opt("--mlir-print-op-generic", text=MODEL)
    assert info["operations"] == Counter(re.findall(r'"([\w.]+)"\(', generic))
    assert info["dialects"] == {"func": 5, "memref": 4, "arith": 3, "builtin": 2}
    assert info["functions"] == FUNCTIONS
    assert (info["weights"], info["elements"], info["size"]) == (3, 16, 21)
    assert info["element_types"] == {"i8": {"weights": 1, "elements": 9, "size": 9},
                                     "f32": {"weights": 2, "elements": 7, "size": 12}}
    if "bytecode" in form:
        assert (info["format"], info["version"]) == ("bytecode", int(form[-1]))
        assert info["producer"].startswith(f"MLIR{release}.")
    else:
        assert (info["format"], info["version"], info["producer"]) == ("text", None, None)


def test_python_follows_edits():
    model = mlattr.loads(MODEL)
    info = model.info()
    assert [{"name": name, "type": str(type)} for name, type in info.functions] == FUNCTIONS
    assert info.element_types[mlattr.Type("f32")] == (2, 7, 12)
    assert list(info.operations)[0] == "memref.global" and info.version is None

    model.strip("a")
    assert (info.size, model.info().size) == (21, 9)


def test_an_artifact(samples):
    model = mlattr.load(samples / "affine.vhlo.mlirbc")
    info = model.info()
    assert info.producer.startswith("StableHLO_v") and (info.weights, info.elements) == (2, 9)
    assert str(info.functions[0].type) == "(tensor<1x2xf32>) -> tensor<1x3xf32>"

    as_text = mlattr.loads(model.get_asm()).info()
    assert as_text.operations == info.operations
    assert str(as_text.functions[0].type).startswith("!vhlo.func_v1<")


def test_a_signature_that_cannot_be_read(tool):
    Path("a.mlir").write_text('my.func @"a\\1B[2J"[3] { my.stop }\nmy.func @g(%a: what) {}')
    assert "@a\\1B[2J ?\n@g ?\n" in tool("info", "a.mlir").out


def test_the_manual_shows_what_it_prints(tool, root, digits):
    shown = re.search(r"digits.mlirbc\n(.*?)…", (root / "docs/reading.md").read_text(), re.S)
    assert tool("info", digits).out.startswith(shown[1])
