#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""usage: make.py MLATTR

Makes the files of this folder. MLATTR is the tool as built from commit 917137b, the first release.
For each model it writes the two halves that `strip` and `extract` gave, and names.json, which has
each name that it gave with the start of that constant's data. It needs mlir-opt-22 and jax.
"""

import json
import subprocess
import sys
from pathlib import Path

from safetensors.numpy import load_file

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from cases import expand  # noqa: E402
from judges import JUDGES  # noqa: E402

MIXED = """
memref.global @twin : memref<24xf32> = dense<$A>
memref.global @other_twin : memref<24xf32> = dense<$A>
"x.op"() {list = [dense<$B> : tensor<24xf32>]} : () -> ()
%0 = arith.constant dense<$C> : tensor<24xf32>
emitc.global @table : !emitc.array<24xf32> = dense<$D>
emitc.global @same_table : !emitc.array<24xf32> = dense<$D> {x.more = dense<$L> : tensor<24xf32>}
emitc.global @hidden_twin : !emitc.array<24xf32> = dense<$A>
"x.op"() {a = #x.wrap<dense<[1, 2]> : tensor<2xi8>>} : () -> ()
%1 = "tosa.const"() <{values = dense<$E> : tensor<24xf32>}> : () -> tensor<24xf32> loc("w")
%2 = spirv.Constant dense<$F> : tensor<24xf32> : !spirv.array<24 x f32> loc("w")
%3 = arith.constant dense<$G> : tensor<24xf32> loc("w")
"x.op"() <{p = dense<$H> : tensor<24xf32>}> {q = dense<$I> : tensor<24xf32>} : () -> ()
memref.global @few : memref<48xf32> = sparse<$indices, $J>
%4 = arith.constant dense<$K> : tensor<24xf32>
"""
RESOURCES = """
memref.global @first : memref<24xf32> = dense_resource<k>
memref.global @second : memref<24xf32> = dense_resource<k>
%0 = arith.constant dense_resource<k> : tensor<24xf32>
%1 = arith.constant dense<$C> : tensor<24xf32> loc("second")
func.func @f() {
  %2 = arith.constant dense_resource<p> : tensor<24xf32>
  %3 = arith.constant dense_resource<p> : tensor<4x6xf32>
  %4 = arith.constant dense_resource<p> : tensor<24xf32>
  return
}
%5 = arith.constant dense<$D> : tensor<24xf32>
{-# dialect_resources: { builtin: { k: $blob(A), p: $blob(B) } } #-}
"""
CHUNKS = """
%0 = arith.constant dense_resource<k> : tensor<24xf32>
{-# dialect_resources: { builtin: { k: $blob(A) } } #-}
// -----
%0 = arith.constant dense_resource<k> : tensor<24xf32>
%1 = arith.constant dense<$C> : tensor<24xf32>
{-# dialect_resources: { builtin: { k: $blob(B) } } #-}
"""
SPELLINGS = """
func.func @f() {
  %0 = arith.constant dense_resource<k> : tensor<24xf32>
  // -----
  %1 = arith.constant dense_resource<k> : tensor<24xf32>
  %2 = arith.constant dense<tensor<2xi8> : [1 : i8, 2 : i8]>
  return
}
{-# dialect_resources: { builtin: { k: $blob(A) } } #-}
"""
CROSSED = """
emitc.global @a : !emitc.array<24xf32> = dense_resource<b>
emitc.global @b : !emitc.array<24xf32> = dense<$B>
{-# dialect_resources: { builtin: { b: $blob(A) } } #-}
"""
NUMBERED = """
emitc.global @const_0 : !emitc.array<24xf32> = dense<$A>
%0 = arith.constant dense<$B> : tensor<24xf32>
"""
UNKNOWN = """
emitc.global @a : !emitc.array<24xf32> = dense<$A>
emitc.global @b : !emitc.array<24xf32> = dense<$B>
emitc.global @c : !emitc.array<24xf32> = dense<$A>
"""
STABLEHLO = """
func.func @main(%x: tensor<2x3xf32>) -> (tensor<24xf32>, tensor<24xf32>, tensor<3x2xf32>) {
  %0 = stablehlo.constant dense<$A> : tensor<24xf32>
  %1 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  stablehlo.custom_call @f() {table = dense<$C> : tensor<24xf32>} : () -> ()
  %2 = stablehlo.constant dense<$B> : tensor<24xf32>
  return %0, %2, %1 : tensor<24xf32>, tensor<24xf32>, tensor<3x2xf32>
}
"""
MODELS = {
    "mixed.mlir": (MIXED, "text"),
    "mixed.v0.mlirbc": (MIXED, "0"),
    "mixed.mlirbc": (MIXED, "6"),
    "resources.mlir": (RESOURCES, "text"),
    "resources.mlirbc": (RESOURCES, "6"),
    "chunks.mlir": (CHUNKS, "text"),
    "spellings.mlir": (SPELLINGS, "text"),
    "crossed.mlirbc": (CROSSED, "6"),
    "numbered.mlirbc": (NUMBERED, "6"),
    "unknown.mlirbc": (UNKNOWN, "6"),
    "artifact.mlirbc": (STABLEHLO, "vhlo"),
}


def run(*arguments: str) -> None:
    """Without the environment, which could lead the tool to today's library."""
    subprocess.run([sys.argv[1], *arguments], cwd=HERE, check=True, env={})


names = {}
for name, (text, form) in MODELS.items():
    judge = JUDGES["jax" if form == "vhlo" else "mlir-opt"]
    [data] = judge.encode_each([expand(text, 1)], form)
    (HERE / name).write_bytes(data.replace(b"emitc", b"ctime") if text is UNKNOWN else data)
    run("strip", name, "--min-size", "64", "-o", f"stripped-{name}")
    run("extract", name, "-o", f"{name}.safetensors")
    tensors = load_file(HERE / f"{name}.safetensors")
    names[name] = {key: tensors[key].tobytes()[:4].hex() for key in sorted(tensors)}
(HERE / "names.json").write_text(json.dumps(names, indent=1) + "\n")
