# SPDX-License-Identifier: LGPL-2.1-or-later
"""Weights become arguments."""

import subprocess
from pathlib import Path

import mlattr
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from networks import (B, CHECKPOINT, FORMS, TORCH, W, X, assert_close, dense, export, holds,
                      network, run_with_iree, run_with_jax, values, write, write_for_iree)

LIFT = "--weights-to", "w.safetensors", "-o", "out"
T = "tensor<2x8xf32>"


def in_order(path):
    """The tensors of w.safetensors, as the model that they were lifted from has them."""
    tensors = load_file("w.safetensors")
    return [tensors[name] for name in mlattr.load(path) if name in tensors]


@pytest.mark.parametrize("form", FORMS)
def test_there_and_back(tool, form):
    export(form, network, X)
    assert all(holds("m", array) for array in CHECKPOINT.values())
    tool("lift", "m", *LIFT)
    assert not any(holds("out", array) for array in CHECKPOINT.values())
    assert_close(run_with_jax("out", X, *in_order("m")), [network(X)])

    tool("freeze", "out", "--from", "w.safetensors", "-o", "out")
    assert_close(run_with_jax("out", X), [network(X)])


def test_a_glob_takes_the_weights_of_one_layer(tool):
    done = tool("lift", export("vhlo", network, X), "*layer_1*", *LIFT)
    assert "arguments: 2; weights that stay in the model: 4" in done.err
    assert [key[6] for key, array in CHECKPOINT.items() if not holds("out", array)] == ["1", "1"]
    assert_close(run_with_jax("out", X, *in_order("m")), [network(X)])


@pytest.mark.parametrize("form", FORMS[:3])
def test_globals_and_literals_of_torch(tool, form):
    tool("lift", write_for_iree(form, TORCH), "--weights-to", "w.irpa", "-o", "out")
    assert not holds("out", W) and not holds("out", B) and len(mlattr.load("out")) == 0
    assert mlattr.load("out").ops("*.mm")[0].operands[1] == "fc.weight"
    assert_close(run_with_iree("out", X, W, B), [X @ W + B])

    tool("freeze", "out", "--from", "w.irpa", "-o", "out")
    assert_close(run_with_iree("out", X), [X @ W + B])


@pytest.mark.parametrize("form", FORMS)
def test_a_callee_gets_its_weights_through_its_callers(tool, form):
    a, b, c = (values(seed, 2, 8) for seed in (31, 32, 33))
    write(form, f"""
      func.func private @inner(%x: {T}) -> {T} {{
        %a = stablehlo.constant {dense(a)}
        %0 = stablehlo.multiply %x, %a : {T}
        return %0 : {T}
      }}
      func.func @main(%x: {T}) -> {T} {{
        %b = stablehlo.constant {dense(b)}
        %0:2 = call @outer(%x) : ({T}) -> ({T}, {T})
        %1 = call @inner(%0#1) {{note}} : ({T}) -> {T}
        %2 = stablehlo.subtract %1, %b : {T}
        return %2 : {T}
      }}
      func.func private @outer(%x: {T}) -> ({T}, {T}) {{
        %0 = call @inner(%x) : ({T}) -> {T}
        %i = stablehlo.constant dense<0> : tensor<i32>
        %1 = "stablehlo.case"(%i) ({{
          %c = stablehlo.constant {dense(c)}
          %2 = stablehlo.add %0, %c : {T}
          stablehlo.return %2 : {T}
        }}) : (tensor<i32>) -> {T}
        return %0, %1 : {T}, {T}
      }}""".replace("{note}", "" if form == "vhlo" else "{x.note}"))
    tool("lift", "m", *LIFT)
    assert_close(run_with_jax("out", X, a, b, c), [(X * a + c) * a - b])
    assert form == "vhlo" or b"x.note" in Path("out").read_bytes()


def test_a_global_is_one_argument_however_it_is_loaded(tool):
    Path("m").write_text(f"""
      util.global private @w = {dense(B)}
      util.global private @unused = {dense(W)}
      util.func public @main(%x: {T}) -> {T} {{
        %p = util.global.address @w : !util.ptr<{T}>
        %a = util.global.load.indirect %p : !util.ptr<{T}> -> {T}
        %b = util.global.load @w : {T}
        %0 = arith.mulf %x, %a : {T}
        %1 = arith.addf %0, %b : {T}
        util.return %1 : {T}
      }}""")
    lifted = mlattr.load("m").lift(weights_to="w.safetensors")
    assert list(lifted) == ["unused"] and list(load_file("w.safetensors")) == ["w"]
    lifted.save("out")
    assert_close(run_with_iree("out", X, B), [X * B + B])


def test_an_edit_and_a_parameter_give_their_values(tool):
    model = mlattr.loads(TORCH)
    model["bias"] = X
    model.lift(weights_to="edited.irpa").save("out")
    assert np.array_equal(mlattr.load_weights("edited.irpa")["bias"], X)

    Path("m").write_text(TORCH.replace(dense(W).split()[0], '#flow.parameter.named<"m"::"w">'))
    assert "fc.weight" in tool("lift", "m", *LIFT, status=1).err
    save_file({"w": W}, "given.safetensors")
    tool("lift", "m", "--parameters", "given.safetensors", *LIFT)
    assert_close(in_order("m"), [W, B])


def main(body):
    return f"func.func @main(%x: {T}) {{\n{body}\nreturn\n}}\n"


@pytest.mark.parametrize("text, cause", [
    (f"util.global private mutable @w = {dense(B)}\n" + main(
        f"%0 = util.global.load @w : {T}\nutil.global.store %x, @w : {T}"), "op0 'util.global'"),
    (f"util.global private mutable @w = {dense(B)}\n" + main(
        f"%p = util.global.address @w : !util.ptr<{T}>\nx.write %p"), "op0 'util.global'"),
    (f"memref.global @w : memref<2x8xf32> = {dense(B).split()[0]}", "op0 'memref.global'"),
    (main(f'%0 = "x.conv"(%x) {{kernel = {dense(B)}}} : ({T}) -> {T}'), "op1 'x.conv'"),
    (main(f'"x.kernel"() ({{ %0 = arith.constant {dense(B)} }}) : () -> ()'),
     "op2 'arith.constant': no function's argument"),
    (main(f"%0 = arith.constant {dense(B)}") + '"x.table"() {entry = @main} : () -> ()',
     "op3 'x.table': it names 'main'"),
    (main(f"%0 = arith.constant dense<1.0> : {T}"), "no weight to lift"),
], ids=range(7))
def test_what_is_in_doubt_is_refused(tool, text, cause):
    Path("m").write_text(text)
    assert cause in tool("lift", "m", *LIFT, status=1).err
    assert [path.name for path in Path().iterdir()] == ["m"]


@pytest.mark.parametrize("known, cause", [(b"call", "'f'"), (b"global_store", "'g'")])
def test_a_symbol_may_hide_in_unknown_properties(known, cause):
    text = f"""
      ml_program.global private mutable @g({dense(B)}) : {T}
      func.func private @f() -> {T} {{
        %w = arith.constant {dense(X)}
        return %w : {T}
      }}""" + main(f"%0 = call @f() : () -> {T}\n%1 = ml_program.global_load @g : {T}\n"
                   + (f"ml_program.global_store @g = %0 : {T}" if cause == "'g'" else ""))
    data = subprocess.check_output(["mlir-opt-22", "--emit-bytecode"], input=text.encode())
    model = mlattr.loads(data.replace(known + b"\0", known.upper() + b"\0"))
    with pytest.raises(mlattr.Error, match=f"such an operation may name {cause}"):
        model.lift()


def test_a_call_has_the_results_of_its_type(tool):
    Path("m").write_text(f"""func.func private @f() -> (i1, {T}) {{
      %w = arith.constant {dense(B)}
      %t = arith.constant true
      return %t, %w : i1, {T}
    }}""" + main(f"call @f() : () -> (i1, {T})"))
    tool("lift", "m", *LIFT)
    printed = subprocess.check_output(["mlir-opt-22", "out"], text=True)
    assert f"call @f(%arg1) : ({T}) -> (i1, {T})" in printed


def test_a_name_takes_a_splat_but_no_shape():
    model = mlattr.loads(main(f"""
      %zeros = arith.constant dense<0.0> : {T}
      %shape = arith.constant dense<[8, 2]> : tensor<2xi32>
      %0 = tensor.reshape %zeros(%shape) : ({T}, tensor<2xi32>) -> tensor<8x2xf32>"""))
    assert list(model.lift("zeros")) == ["shape"]
    with pytest.raises(mlattr.Error, match="'shape': it is a shape"):
        model.lift("shape")


def test_no_weights_are_lost_by_overwriting(tool):
    Path("m").write_text(TORCH)
    tool("lift", "m", "bias", "--weights-to", "w.safetensors", "-o", "m")
    before = Path("m").read_bytes()
    assert "--force" in tool("lift", "m", "--weights-to", "w.safetensors", "-o", "m", status=1).err
    tool("lift", "m", "--weights-to", "m", "-o", "out", status=1)
    tool("lift", "m", "--weights-to", "same", "-o", "./same", status=1)
    assert Path("m").read_bytes() == before and list(load_file("w.safetensors")) == ["bias"]

    tool("lift", "m", "--force", *LIFT)
    assert list(load_file("w.safetensors")) == ["fc.weight"]


def test_a_call_in_another_chunk_gets_no_argument():
    def chunk(line):
        return f"""func.func private @f() {{ {line}\nreturn }}
          func.func @main() {{ call @f() : () -> ()\nreturn }}\n"""

    model = mlattr.loads(chunk(f"%w = arith.constant {dense(B)}") + "// -----\n" + chunk(""))
    with pytest.raises(mlattr.Error, match="op9 'func.call': it calls 'f'"):
        model.lift(*model)
