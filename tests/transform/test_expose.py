# SPDX-License-Identifier: LGPL-2.1-or-later
"""Inner values become results."""

import re
from pathlib import Path

import jax
import mlattr
import numpy as np
import pytest

from networks import (B, FORMS, P, TORCH, W, X, assert_close, export, layer, network,
                      run_with_iree, run_with_jax, write_for_iree)


@pytest.mark.parametrize("form", FORMS)
def test_results_follow_the_old_ones_in_the_order_of_the_file(tool, form):
    done = tool("expose", export(form, network, X), "*layer_1/tanh", "*layer_0/tanh", "-o", "m")
    first = layer(0, X)
    assert_close(run_with_jax("m", X), [network(X), first, layer(1, first)])
    assert re.search(r"result 2 of @main is op\d+ \w+.tanh\w* at .*layer_1/tanh\n", done.err)


@pytest.mark.parametrize("form", FORMS[:3])
def test_a_glob_takes_what_is_computed(tool, form):
    tool("expose", write_for_iree(form, TORCH), "*", "-o", "out")
    assert_close(run_with_iree("out", X), [X @ W + B, X @ W, X @ W + B])


def test_a_glob_passes_over_regions_and_callees(tool):
    model = mlattr.load(export("custom", network, X))
    body = [line.id for line in model.ops(function="main") if line.get_depth() == 2][:-1]
    model.expose("*").save("out")
    assert len(run_with_jax("out", X)) == 1 + len(body)
    assert mlattr.load("out").ops("func.return", function="main")[0].operands[1:] == body


def test_a_constant_is_taken_if_it_is_alone():
    [end] = mlattr.loads(TORCH).expose("%b").ops("func.return")
    assert end.operands == ["op8", "bias"]


def test_a_jax_export_file_becomes_its_artifact(tool):
    Path("m.jax").write_bytes(jax.export.export(jax.jit(network))(X).serialize())
    tool("expose", "m.jax", "*layer_0/tanh", "-o", "out.mlirbc")
    assert_close(run_with_jax("out.mlirbc", X), [network(X), layer(0, X)])


def test_a_value_of_shardy_stays_inside_an_artifact(tool):
    sharding = jax.NamedSharding(jax.sharding.Mesh(jax.devices()[:1], "x"), jax.P("x"))
    export("vhlo", lambda x: -jax.lax.with_sharding_constraint(x * x, sharding), X)
    assert "VHLO" in tool("expose", "m", "sdy.sharding_constraint", "-o", "out", status=1).err
    tool("expose", "m", "*", "-o", "out")
    assert_close(run_with_jax("out", X), [-X * X, X * X, -X * X])

    cast = mlattr.load("m").ops("*conversion_cast", all=True)[1]
    tool("expose", "m", cast.id, "-o", "out")
    assert_close(run_with_jax("out", X), [-X * X, X * X])


DOUBTFUL = """
func.func private @callee(%a: f32) -> f32 {
  %called = arith.negf %a : f32
  return %called : f32
}
func.func @main(%a: f32, %n: index, %c: i1) -> f32 {
  %0 = call @callee(%a) : (f32) -> f32
  %buffer = memref.alloca() : memref<f32>
  %unsettled = memref.atomic_rmw addf %a, %buffer[] : (f32, memref<f32>)
  scf.for %i = %n to %n step %n {
    %inner = arith.negf %a : f32
  }
  return %0 : f32
}
func.func @forks(%a: f32, %c: i1) -> f32 {
  %early = arith.negf %a : f32
  cf.cond_br %c, ^one, ^two
^one:
  return %a : f32
^two:
  return %early : f32
}
func.func @joins(%a: f32, %c: i1) -> f32 {
  cf.cond_br %c, ^one, ^two
^one:
  %sometimes = arith.negf %a : f32
  cf.br ^two
^two:
  return %a : f32
}
"""


@pytest.mark.parametrize("selector, cause", [
    ("%called", "op4 'func.call': it calls 'callee'"),
    ("%buffer", "op5 'memref.alloca': its result is a buffer"),
    ("%unsettled", "op6 'memref.atomic_rmw': its text does not settle"),
    ("%inner", "op8 'arith.negf': it is not directly in a function"),
    ("scf.for", "op7 'scf.for': it has no result"),
    ("%early", "op10 'func.func': it does not have exactly one return"),
    ("%sometimes", "whose definition does not precede it"),
    ("nothing", "no operation matches"),
])
def test_what_is_in_doubt_is_refused(tool, selector, cause):
    Path("m").write_text(DOUBTFUL)
    assert cause in tool("expose", "m", "%0", selector, "-o", "out", status=1).err
    assert not Path("out").exists()


@pytest.mark.parametrize("form", ["bytecode", "vhlo"])
def test_the_recipe_finds_the_first_nan(tool, root, capsys, form):
    damaged = {**P, "layer_1": {**P["layer_1"], "bias": np.float32([1, np.nan] * 4)}}
    Path(export(form, lambda x: network(x, damaged), X)).rename("model.mlirbc")
    np.save("input.npy", X)

    page = (root / "docs/operations.md").read_text()
    exec(re.search(r"^### Find the first NaN.*?^```python\n(.*?)^```", page, re.M | re.S)[1], {})
    assert re.fullmatch(r"op\d+ +\w+.broadcast_in_dim\w*\(.* at .*layer_1/broadcast_in_dim\n",
                        capsys.readouterr().out)


def test_the_name_of_the_output_chooses_its_format(tool):
    Path("m.mlir").write_text('''"func.func"() <{function_type = (f32) -> (), sym_name = "main"}> ({
      ^bb0(%x: f32): %0 = "my.op"(%x) : (f32) -> f32
      "func.return"() : () -> () }) : () -> ()''')
    tool("expose", "m.mlir", "my.op", "-o", "o.mlirbc")
    assert Path("o.mlirbc").read_bytes().startswith(b"ML\xefR")
    assert "(f32) -> f32" in tool("info", "o.mlirbc").out
