# SPDX-License-Identifier: LGPL-2.1-or-later
"""The program for people."""

import json
import subprocess
from pathlib import Path

import mlattr
import pytest

TORCH = """\
module {
  util.global private @fc.weight = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  util.global private mutable @state = dense<[1.0, 2.0]> : tensor<2xf32>
  func.func @main(%x: !torch.vtensor<[1,2],f32> loc("x")) -> !torch.vtensor<[2,2],f32> {
    %g = util.global.load @fc.weight : tensor<2x2xf32>
    %w = torch_c.from_builtin_tensor %g : tensor<2x2xf32> -> !torch.vtensor<[2,2],f32>
    %none = torch.constant.none loc("none")
    %0 = torch.aten.linear %x, %w, %none : !torch.vtensor<[1,2],f32>, !torch.vtensor<[2,2],f32>,
        !torch.none -> !torch.vtensor<[1,2],f32> loc("fc")
    %half = torch.constant.float 5.000000e-01
    %1 = torch.aten.mul.Scalar %0, %half : !torch.vtensor<[1,2],f32>, !torch.float
        -> !torch.vtensor<[1,2],f32>
    %list = torch.prim.ListConstruct %0, %1 : (!torch.vtensor<[1,2],f32>,
        !torch.vtensor<[1,2],f32>) -> !torch.list<vtensor>
    %int0 = torch.constant.int 0
    %2 = torch.aten.cat %list, %int0 : !torch.list<vtensor>, !torch.int
        -> !torch.vtensor<[2,2],f32>
    %shape = torch.operator "onnx.Constant"() {torch.onnx.value = dense<[2, -1]> : tensor<2xsi64>}
        : () -> !torch.vtensor<[2],si64>
    %3 = torch.operator "onnx.Reshape"(%2, %shape)
        : (!torch.vtensor<[2,2],f32>, !torch.vtensor<[2],si64>) -> !torch.vtensor<[2,2],f32>
    %s = util.global.load @state : tensor<2xf32>
    util.global.store %s, @state : tensor<2xf32>
    return %3 : !torch.vtensor<[2,2],f32>
  }
}
"""

LINES = """\
op0   builtin.module
op2     util.global @state
op3     func.func @main(x: !torch.vtensor<[1,2],f32>)
op7       torch.aten.linear(x, fc.weight, none) -> !torch.vtensor<[1,2],f32>
op9       torch.aten.mul.Scalar(op7, 0.5) -> !torch.vtensor<[1,2],f32>
op12      torch.aten.cat([op7, op9], 0) -> !torch.vtensor<[2,2],f32>
op14      onnx.Reshape(op12, [2, -1]) -> !torch.vtensor<[2,2],f32>
op15      util.global.load @state -> tensor<2xf32>
op16      util.global.store @state(op15)
op17      func.return(op14)
""".splitlines()

LOOP = """\
func.func @sum(%n: index, %a: f32) -> f32 {
  %c = arith.constant 1 : index
  %r:2 = scf.for %i = %c to %n step %c iter_args(%s = %a, %t = %a) -> (f32, f32) {
    %0 = arith.addf %s, %t : f32
    scf.yield %0, %s : f32, f32
  }
  return %r#1 : f32
}
func.func @other(%m: memref<f32>) {
  %0 = memref.atomic_rmw addf %m, %m[] : memref<f32>
  return
}
"""


@pytest.mark.parametrize("options", [None, ["--emit-bytecode"],
                                     ["--mlir-print-op-generic", "--mlir-print-debuginfo"]])
def test_each_form_reads_the_same(tool, options):
    Path("m").write_text(TORCH)
    if options:
        subprocess.run(["iree-opt", "m", *options, "-o", "m"], check=True)
    lines = tool("ops", "m").out.splitlines()
    assert [line.split("  at ")[0] for line in lines] == LINES
    assert lines[3].endswith("  at fc")


def test_lines_lead_to_each_other():
    listing = mlattr.loads(TORCH).ops()
    _, _, main, linear, product, cat, *_ = listing
    assert (len(listing), listing[-1].id, listing.list_functions()) == (10, "op17", [2])
    assert [line.id for line in listing[3:5]] == [linear.id, product.id]
    assert linear.dup_operand_constant(1).name == "fc.weight"
    assert linear.dup_operand_constant(0) is None and linear.dup_operand(3) is None
    assert [linear.list_definitions(i) for i in range(3)] == [[main.get_position()], [], []]
    assert cat.list_definitions(0) == [3, 4] and cat.dup_operand_type(0) == "!torch.list<vtensor>"
    assert (linear.list_users(), product.list_users()) == ([4, 5], [5])
    assert [listing.find_operation(id) for id in (7, 8, 99)] == [3, -1, -1]
    assert [line.get_n_nested() for line in listing][:4] == [9, 0, 7, 0]
    with pytest.raises(IndexError):
        listing[10]


def test_regions_and_several_results():
    main, loop, add, _, end = mlattr.loads(LOOP).ops(function="sum")
    assert (loop.operands, loop.results) == (["1", "arg0", "1", "arg1", "arg1"], ["f32", "f32"])
    assert (add.operands, end.operands) == (["op2.arg1", "op2.arg2"], ["op2#1"])
    assert (add.parent, add.function, add.get_depth()) == ("op2", "sum", 2)
    assert (main.parent, main.function, main.get_symbol()) == (None, None, "sum")


def test_json_has_every_operation(tool):
    Path("m").write_text(TORCH)
    rows = json.loads(tool("ops", "m", "--json").out)
    assert [row["id"] for row in rows] == [f"op{i}" for i in range(18)]
    assert rows[7]["operands"] == ["arg0", "op5", "op6"]
    assert json.loads(tool("ops", "m", "--json", "onnx.Re*").out) == [{
        "id": "op14", "name": "torch.operator", "operator": "onnx.Reshape", "function": "main",
        "parent": "op3", "operands": ["op12", "op13"], "results": ["!torch.vtensor<[2,2],f32>"],
        "location": None,
    }]


@pytest.mark.parametrize("location, shown", [('"/home/a/net.py":7:0', ".../net.py:7:0"),
                                             ('"/fc/MatMul"', "/fc/MatMul")])
def test_a_line_leaves_out_the_folders_of_a_source_file(location, shown):
    assert str(mlattr.loads(f"x.y loc({location})").ops()) == f"op0  x.y  at {shown}"


def test_a_type_that_the_text_does_not_settle():
    [line] = mlattr.loads(LOOP).ops("memref.atomic_rmw")
    assert line.results == [None] and str(line).endswith("-> ?")


def test_a_selected_constant_has_a_line_if_it_is_alone(tool):
    model = mlattr.loads(TORCH)
    assert [line.id for line in model.ops("op7..op11")] == ["op7", "op9"]
    assert str(model.ops("%half")).split()[1:] == ["torch.constant.float", "0.5", "->",
                                                   "!torch.float"]
    with pytest.raises(mlattr.Error, match=r"no operation matches 'linear'; .* put \* around it"):
        model.ops("linear")
    with pytest.raises(mlattr.Error, match=r"no operation matches '\*nothing\*'$"):
        model.ops("*nothing*")


def test_a_place_is_short_and_not_repeated():
    far, near = '"/usr/lib/torch/utils.py":68:0', '"net.py":3:0'
    places = [far, far, near, near, far, '"/fc/Add"', '"/fc/Add"']
    model = mlattr.loads("".join(f'"x.op"() : () -> () loc({each})\n' for each in places))
    assert [str(line).partition("  at ")[2] for line in model.ops()] == [
        ".../utils.py:68:0", "", "net.py:3:0", "", ".../utils.py:68:0", "/fc/Add", "/fc/Add"]
    assert str(model.ops("op1")).endswith("  at .../utils.py:68:0")
    assert model.ops()[1].location == "/usr/lib/torch/utils.py:68:0"


def test_vhlo_reads_as_builtin_types(tool, samples):
    artifact = samples / "affine.vhlo.mlirbc"
    tool("convert", artifact, "-o", "text.mlir")
    results = [line.results for line in mlattr.load(artifact).ops(all=True)]
    assert results == [line.results for line in mlattr.load("text.mlir").ops(all=True)]
    assert "vhlo" not in str(results) and "tensor<" in str(results)


def test_each_result_has_its_own_users():
    pair, *_ = mlattr.loads("""
        %a, %b = "x.pair"() : () -> (i1, i1)
        "x.second"(%b) : (i1) -> ()
        "x.both"(%a, %b) : (i1, i1) -> ()""").ops()
    assert [pair.list_result_users(i) for i in range(3)] == [[2], [1, 2], []]


def test_a_long_list_is_cut_short_and_a_circle_of_casts_ends():
    operands, types = ", ".join(["%a"] * 100), ", ".join(["i1"] * 100)
    first, many = mlattr.loads(f"""
        %a = "tensor.cast"(%b) : (i1) -> i1
        %b = "tensor.cast"(%a) : (i1) -> i1
        "x.many"({operands}) : ({types}) -> ()""").ops()
    assert first.operands == ["op0"] and first.list_users() == [0, 1]
    assert len(many.operands) == 100 and str(many).endswith("op0 and 88 more)")
