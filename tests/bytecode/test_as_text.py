# SPDX-License-Identifier: LGPL-2.1-or-later
"""Bytecode as text, whole or with its large tensors left out."""

import itertools
import re
from pathlib import Path

import mlattr
import numpy as np
import pytest

import readers

GENERIC = "--mlir-print-op-generic", "--mlir-print-debuginfo"

LOCATIONS = """
  %a = "x.a"() : () -> i1 loc(callsite("f"("a.py":1:2) at fused<"why">["b.py":3:4, "g"]))
  %b:2 = "x.b"(%a) ({
  ^bb0(%c: i1 loc("c")):
    "x.jump"(%c)[^bb2] : (i1) -> () loc(fused["a\\22\\0A", "a.py":1:2])
  ^bb1:
    "x.end"(%late, %b#1) : (i8, i2) -> () loc(unknown)
  ^bb2:
    %late = "x.back"()[^bb1] : () -> i8
  }, {}) : (i1) -> (i1, i2)"""

TENSORS = f"""
  %0 = arith.constant dense<[1.5, -0.0]> : tensor<2xf32>
  %1 = arith.constant {{x.note}} dense<[2.5, -0.0]> : tensor<2xf32>
  %2 = arith.constant dense<7> : tensor<9x9xi64>
  %3 = arith.constant dense<{list(range(101))}> : tensor<101xi16>
  %4 = arith.constant dense<[true, false]> : tensor<2xi1>
  %5 = arith.constant dense<[-1, 2]> : tensor<2xi4>
  %6 = arith.constant dense<> : tensor<0xf32>
  %7 = arith.constant dense<[(1.0, 2.0), (1.0, 3.0)]> : tensor<2xcomplex<f32>>
  %8 = spirv.Constant dense<[1, 2]> : tensor<2xi32> : !spirv.array<2 x i32>"""

WEIGHTS = """
  memref.global @four : memref<4xi8> = dense<[1, 2, 3, 4]>
  memref.global @five : memref<5xi8> = dense<[71, 72, 73, 74, 75]>
  memref.global @splat : memref<500xi8> = dense<7>
  memref.global @small : memref<4xi8> = dense_resource<small>
  memref.global @large : memref<5xi8> = dense_resource<large>
  {-# dialect_resources: { builtin: { small: "0x010000000A0B0C0D",
                                      large: "0x010000001A1B1C1D1E" } } #-}"""


@pytest.fixture
def compiled(mlir_opt, tool):
    def run(text, release=22, version=6):
        mlir_opt("--emit-bytecode", f"--emit-bytecode-version={version}", "-o", "a.mlirbc",
                 text=text, release=release)
        return Path("a.mlirbc")

    return run


@pytest.mark.parametrize("release, version", [(19, 0), (19, 6), (22, 4), (22, 5), (22, 6)])
@pytest.mark.parametrize("sample", ["program.mlir", "constants.mlir", LOCATIONS, TENSORS],
                         ids=["program", "constants", "locations", "tensors"])
def test_mlir_reads_the_same_program(mlir_opt, tool, compiled, samples, sample, release, version):
    text = (samples / sample).read_text() if sample.endswith(".mlir") else sample
    path = compiled(text, release, version)
    tool("convert", path, "-o", "a.mlir")
    expected = mlir_opt(path, *GENERIC, release=release)
    assert mlir_opt("a.mlir", *GENERIC, release=release) == expected
    assert Path("a.mlir").read_text() == str(mlattr.load(path).root)


def test_edits_are_printed(compiled):
    document = mlattr.load(compiled(WEIGHTS))
    document["four"] = np.int8([4, 3, 2, 1])
    assert "dense<[4, 3, 2, 1]>" in document.to_text(False, -1)


@pytest.mark.parametrize("options", [[], ["--generic"]])
@pytest.mark.parametrize("form", ["text", "bytecode"])
def test_eliding(mlir_opt, tool, compiled, form, options):
    Path("a.mlir").write_text(WEIGHTS)
    path = compiled(WEIGHTS) if form == "bytecode" else "a.mlir"
    tool("convert", path, "--elide=4", "-o", "short.mlir", *options)

    text = mlir_opt("short.mlir")
    assert "dense<[1, 2, 3, 4]>" in text and "dense<7>" in text and "0A0B0C0D" in text
    assert "@five : memref<5xi8> = dense_resource<__elided__>" in text
    assert "dense_resource<large>" in text and "1A1B" not in text


def test_eliding_keeps_custom_syntax(tool):
    line = "%w = my.weight {} : tensor<3xi8> at [0 -> 1] // trained\n"
    Path("a.mlir").write_text(line.format("dense<[1, 2, 3]>"))
    elided = tool("convert", "a.mlir", "--elide=2", "--to=text", "-o", "-").out
    assert elided == line.format("dense_resource<__elided__>")


@pytest.mark.parametrize("sizes", itertools.product([1, 3], repeat=3), ids=str)
def test_eliding_any_blobs_of_a_list(mlir_opt, sizes):
    keys = dict(zip("abc", sizes))
    text = "".join(f"memref.global @{key} : memref<{n}xi8> = dense_resource<{key}>\n"
                   for key, n in keys.items())
    blobs = ", ".join(f'{key}: "0x01000000{"AB" * n}"' for key, n in keys.items())
    text += "{-# dialect_resources: { builtin: { " + blobs + " } } #-}"

    printed = mlir_opt(text=mlattr.loads(text).get_asm(large_elements_limit=2))
    assert re.findall(r'(\w): "0x', printed) == [key for key in keys if keys[key] == 1]


def test_eliding_a_literal_that_starts_with_its_type():
    model = mlattr.loads("my.op dense<tensor<2xi8> : [1 : i8, 2 : i8]>")
    text = model.get_asm(large_elements_limit=1)
    assert text.strip() == "my.op dense_resource<__elided__> : tensor<2xi8>"


def test_eliding_keeps_the_name_of_a_parameter():
    text = 'util.global @w = #flow.parameter.named<"model"::"w"> : tensor<24xf32>'
    assert mlattr.loads(text).get_asm(large_elements_limit=1).strip() == text


def test_eliding_small_constants(compiled):
    document = mlattr.load(compiled(TENSORS))
    assert "dense<[1.5" in document.to_text(False, 2)
    assert "dense<[" not in document.to_text(False, 1) and "dense<7>" in document.to_text(False, 1)


def test_eliding_vhlo(samples):
    text = mlattr.load(samples / "affine.vhlo.mlirbc").to_text(False, 3)
    assert "#vhlo.tensor_v1<dense_resource<__elided__> : tensor<2x3xf32>>" in text
    assert "-2.000000e+00" in text


def test_eliding_has_its_limits(tool, digits):
    assert "number" in tool("convert", digits, "--elide=-1", "-o", "a.mlir", status=2).err
    assert "for text" in tool("convert", digits, "--elide=1", "-o", "a.mlirbc", status=2).err


@pytest.fixture
def unknown(compiled):
    """A file with properties that no table describes."""
    path = compiled("%a = arith.constant 1 : i8\n%b = arith.cmpi eq, %a, %a {x.note} : i8")
    path.write_bytes(path.read_bytes().replace(b"cmpi", b"mine"))
    return path


def test_unread_properties_are_refused_or_marked(tool, unknown):
    refusal = tool("convert", unknown, "--to=text", "-o", "-", status=1)
    assert refusal.out == "" and "'arith.mine'" in refusal.err and "--elide" in refusal.err

    text = tool("convert", unknown, "--to=text", "--elide=9", "-o", "-").out
    assert '"arith.mine"(%c1_i8, %c1_i8) <#mlattr.unread<"0x' in text and "> {x.note}" in text


def test_unread_properties_give_no_partial_attributes(unknown):
    known, opaque = mlattr.load(unknown).root.body
    assert list(known.attributes) == ["value"]
    with pytest.raises(ValueError, match="'arith.mine'.*cannot all be read"):
        opaque.attributes


def test_a_shared_value_is_printed_once():
    sharding = f'#sdy.sharding<@m, [], replicated={{"{"a" * 5000}"}}>'
    data = readers.compile_text(f"#s = {sharding}\n" + '"x.y"() {a = #s} : () -> ()\n' * 50)
    assert mlattr.loads(data).to_text(False, -1).count(sharding) == 1
