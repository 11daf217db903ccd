"""Owners, attributes, functions, users and weights, in custom syntax as in MLIR's other forms."""

import json
from pathlib import Path

import pytest

import mlattr

FORMS = {
    "generic": ["--mlir-print-op-generic", "--mlir-print-debuginfo"],
    "reprinted": ["--mlir-print-debuginfo"],
    "bytecode 0": ["--emit-bytecode", "--emit-bytecode-version=0"],
    "bytecode 6": ["--emit-bytecode"],
}

# The length of each tensor tells it from the others.
PROGRAM = """
#shared = dense<[1.5, 2.5]> : tensor<2xf32>
module @outer {
  memref.global constant @table : memref<3xf32> = dense<[1.0, 2.0, 3.0]>
  llvm.mlir.global constant @lookup(dense<[1, 2, 3, 4]> : tensor<4xi8>) : !llvm.array<4 x i8>
  module @inner {
    memref.global constant @table : memref<5xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0]>
    func.func @nested(%i: index) -> f32 {
      %0 = memref.get_global @table : memref<5xf32>
      %1 = affine.load %0[symbol(%i)] : memref<5xf32>
      return %1 : f32
    }
  }
  func.func @globals(%i: index) {
    %0 = memref.get_global @table : memref<3xf32>
    %1 = memref.load %0[%i] : memref<3xf32> loc("read"("model.py":3:4))
    %2 = llvm.mlir.addressof @lookup : !llvm.ptr
    %3 = llvm.load %2 : !llvm.ptr -> vector<4xi8>
    %4 = llvm.add %3, %3 : vector<4xi8> loc(fused["a", "b"])
    return
  }
  func.func @loops(%n: index, %0: tensor<6xf32>) -> tensor<6xf32> {
    %first = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
    %r = scf.for %k = %n to %n step %n iter_args(%late = %first) -> tensor<6xf32> {
      %sum = arith.addf %late, %0 : tensor<6xf32>
      %own = arith.constant dense<[1, 2, 3, 4, 5, 6, 7]> : tensor<7xi16>
      "x.take"(%own) : (tensor<7xi16>) -> () loc(callsite("inner" at "outer.py":1:1))
      scf.yield %sum : tensor<6xf32>
    }
    %late = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi32>
    %own = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]> : tensor<9xi32>
    %shape = tensor.cast %own : tensor<9xi32> to tensor<?xi32> loc("model.py":9:1)
    return %r : tensor<6xf32>
  }
  func.func @blocks() -> tensor<2xf32> {
    cf.br ^later
  ^earlier:
    return %w : tensor<2xf32>
  ^later:
    %w = arith.constant #shared
    cf.br ^earlier
  }
  func.func @options(%x: f32) {
    "x.op"(%x) {"a b" = [1, {c = dense<1.0> : tensor<10xf32>}], d = #x.in<dense<1> : tensor<11xi8>>,
                e = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]>
                    : tensor<17xi64>}
        : (f32) -> ()
    %0 = arith.constant
        dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]> : tensor<18xi64>
    return
  }
}
"""

# Length: owner, function, users, whether it is a weight.
EXPECTED = {
    2: ("arith.constant", "blocks", ["func.return"], True),
    3: ("memref.global", "outer", ["memref.load"], True),
    4: ("llvm.mlir.global", "outer", ["llvm.add"], True),
    5: ("memref.global", "inner", ["affine.load"], True),
    6: ("arith.constant", "loops", ["scf.for"], True),
    7: ("arith.constant", "loops", ["x.take"], True),
    8: ("arith.constant", "loops", [], False),
    9: ("arith.constant", "loops", ["tensor.cast"], False),
    10: ("x.op", "options", [], False),
    11: ("x.op", "options", [], False),
    17: ("x.op", "options", [], False),
    18: ("arith.constant", "options", [], True),
}


@pytest.fixture(params=["as written", *FORMS])
def program(request, mlir_opt, tmp_path):
    path = tmp_path / "program"
    path.write_text(PROGRAM)
    if request.param in FORMS:
        mlir_opt(*FORMS[request.param], "-o", path, text=PROGRAM)
    return path


def by_length(path):
    return {constant.type.shape[0]: constant for constant in mlattr.load(path).constants}


def describe(constant):
    users = [user.operation for user in constant.users]
    return constant.owner, constant.function, users, constant.is_weight


def test_every_form_tells_the_same(program):
    assert {length: describe(c) for length, c in by_length(program).items()} == EXPECTED


def test_an_attribute_is_the_outermost_key(program):
    constants = by_length(program)
    assert [constants[length].attribute for length in (10, 11, 17)] == ["a b", "d", "e"]
    is_custom = b"arith.constant dense" in program.read_bytes()
    assert constants[6].attribute == (None if is_custom else "value")


def test_an_attribute_ends_with_its_dictionary():
    model = mlattr.loads(f"a.op {{outer = {{inner = {T}}}}} {T}")
    assert [constant.attribute for constant in model.constants] == ["outer", None]


def test_locations_read_as_short_text(program):
    constants = by_length(program)
    places = [constants[length].users[0].location for length in (3, 4, 7, 9)]
    assert places == ["read", "a, b", "inner", "model.py:9:1"]


def test_a_glob_matches_a_name_or_a_location(program, tool):
    def lengths(*arguments):
        rows = json.loads(tool("list", program, "--json", *arguments).out)
        return sorted(mlattr.Type.parse(row["type"]).shape[0] for row in rows)

    assert lengths("table*") == [3, 5]
    assert lengths("model.py:*", "read") == [3, 9]
    assert lengths("model.py:*", "read", "--weights") == [3]
    assert "matches" in tool("list", program, "z*", status=1).err
    assert "nearest name is 'lookup'" in tool("list", program, "lokup", status=1).err


def test_the_listing_has_the_context(program, tool):
    [row] = json.loads(tool("list", program, "--json", "lookup").out)
    assert (row["owner"], row["function"], row["weight"]) == ("llvm.mlir.global", "outer", True)
    assert row["users"] == [{"operation": "llvm.add", "operator": "llvm.add", "location": "a, b"}]
    assert "llvm.add at a, b" in tool("list", program, "--users", "lookup").out


T = "dense<[1.0, 2.0]> : tensor<2xf32>"


@pytest.mark.parametrize("text, expected", [
    (f"func.func @f() {{ %0 = a.c {T} %1 = a.use %0 : f32 return %0 : f32 }}",
     ("a.c", "f", ["a.use", "func.return"])),
    (f"%0 = a.c {T}\n%1 = stablehlo.reduce(%0 init: %z) applies stablehlo.add across %0 : f32",
     ("a.c", None, ["stablehlo.reduce"])),
    (f'%0 = torch.operator "onnx.Constant"() {{torch.onnx.value = {T}}} : () -> f32\na.use %0',
     ("torch.operator", None, ["a.use"])),
    (f"%0 = a.c {T}\n%a, %b:2 = a.split\n  ins(%0 : f32)\n  outs(%z : f32)",
     ("a.c", None, ["a.split"])),
    (f"%0 = a.c {T}\nfunc.func @f(%0: f32) {{\n  a.use %0\n}}", ("a.c", None, [])),
    (f"%0 = a.c {T}\n// -----\na.use %0", ("a.c", None, [])),
    (f'%0 = a.c {T}\n// a.use %0\na.say "%0" #a.b<%0>', ("a.c", None, [])),
    (f"#a = {T}\n#b = [#a]\na.op {{k = #x.in<#b>}}", ("a.op", None, [])),
    (f"%0 = a.c %x {{k = {T}}}\na.use %0", ("a.c", None, [])),
    (f"#unused = {T}\na.op", (None, None, [])),
    (f'a.op loc(fused<{T}>["a"])', (None, None, [])),
    (f'a.func @"é\\0A"() {{\n^bb0(%x: f32): a.op {{flag, k = {T}}}\n}}', ("a.op", "é\\0A", [])),
    (f"a.if {{\n}} else {{\n  a.nop\n}} {{k = {T}}}", ("a.if", None, [])),
])
def test_syntax_that_no_tool_here_parses(text, expected):
    [constant] = mlattr.loads(text).constants
    assert describe(constant)[:3] == expected


@pytest.mark.parametrize("literal, is_weight", [
    ("dense<[1.0, 2.0]> : tensor<2xbf16>", True),
    ("dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>", True),
    ("dense<[1, 0]> : tensor<2xi2>", True),
    ("dense<[1, 0]> : tensor<2xui16>", True),
    ("dense<[1, 0]> : tensor<2xi17>", False),
    ("dense<[true, false]> : tensor<2xi1>", False),
    ("dense<1.0> : tensor<100xf32>", False),
    ("dense<[1.0, 1.0]> : tensor<2xf32>", False),
    ("dense<> : tensor<0xf32>", False),
    ("sparse<[[1]], [2.0]> : tensor<4xf32>", True),
    ("dense_resource<absent> : tensor<2xf32>", True),
    ("dense_resource<absent> : tensor<16xi64>", False),
    ("dense_resource<absent> : tensor<17xi64>", True),
    ("dense_resource<one> : tensor<100xf32>", False),
])
def test_the_rule_for_weights(literal, is_weight):
    blobs = '{-# dialect_resources: {builtin: {one: "0x040000000000803F"}} #-}'
    [constant] = mlattr.loads(f"%0 = a.c {literal}\n{blobs}").constants
    assert constant.is_weight == is_weight


def test_an_edit_can_make_a_weight_or_unmake_it():
    model = mlattr.loads("%w = a.c dense<0.0> : tensor<2xf32>")
    [constant] = model.constants
    model["w"] = [1.0, 2.0]
    assert constant.is_weight
    model.strip("w")
    assert not constant.is_weight


@pytest.mark.parametrize("form", ["text", "artifact"])
def test_a_layer_of_jax_is_found_by_its_users(form, tool):
    jax = pytest.importorskip("jax")
    kernels = [jax.numpy.arange(9.0).reshape(3, 3) + i for i in range(3)]

    def network(x):
        for i, kernel in enumerate(kernels):
            with jax.named_scope(f"layer_{i}"):
                x = x @ kernel
        return x.T

    exported = jax.export.export(jax.jit(network))(jax.ShapeDtypeStruct((2, 3), "float32"))
    is_text = form == "text"
    data = exported.mlir_module().encode() if is_text else exported.mlir_module_serialized
    Path("m").write_bytes(data)
    model = mlattr.load("m")
    [constant] = [c for c in model.select("*layer_1/dot_general*") if c.is_weight]
    assert constant.value.view.tolist() == kernels[1].tolist() and constant.function == "main"
    assert sum(c.is_weight for c in model.constants) == 3
