"""A constant is known by how it is used."""

import json
import re

import mlattr
import numpy as np
import pytest


def test_an_operator_goes_by_its_own_name():
    model = mlattr.loads(r'''%0 = torch.operator "onnx.Neg"() : () -> i32
    %1 = "torch.operator"(%0) <{name = "onnx.Abs"}> : (i32) -> i32
    %2 = "torch.operator"(%0) <{name = "two\0Alines"}> : (i32) -> i32
    "x.y"() {name = "z"} : () -> ()''')
    assert [op.operator for op in model.root.walk()] == [
        "builtin.module", "onnx.Neg", "onnx.Abs", "torch.operator", "x.y",
    ]


def literal(length, element):
    numbers = [f"{i}.5" if element[0] == "f" else str(i) for i in range(length)]
    return f"dense<[{', '.join(numbers)}]> : tensor<{length}x{element}>"


def graph(constant, steps):
    """`a = Add c x; b = Relu a` is a function of x and y, where c is the constant."""
    lines = [f'%c = torch.operator "onnx.Constant"() {{torch.onnx.value = {constant}}} : () -> !t']
    for step in steps.split("; "):
        results, name, *operands = step.replace(" = ", " ").split()
        name = name if "." in name else f"onnx.{name}"
        lines.append(
            f'{", ".join("%" + result for result in results.split(","))} = torch.operator "{name}"'
            f'({", ".join("%" + operand for operand in operands)}) '
            f': ({", ".join(["!t"] * len(operands))}) -> ({re.sub("[a-z]+", "!t", results)})')
    body = "\n".join(lines)
    return f"""!t = !torch.vtensor
    func.func @main(%x: !t, %y: !t) -> !t {{\n{body}\nreturn %r : !t\n}}"""


SHORT_FLOATS, LONG_FLOATS = literal(4, "f32"), literal(17, "f32")
SHORT_INTEGERS, LONG_INTEGERS = literal(4, "si32"), literal(17, "si64")
BYTES = literal(17, "si8")


@pytest.mark.parametrize("constant, steps, is_weight", [
    (SHORT_FLOATS, "r = Resize x y c", False),
    (SHORT_FLOATS, "r = Resize c y x", True),
    (LONG_FLOATS, "r = Resize x y c", True),
    (SHORT_FLOATS, "a = Concat c y; b = Cast a; r = Resize x y b", False),
    (SHORT_FLOATS, "a = Resize x y c; r = Unheard a c", True),
    (LONG_INTEGERS, "r,b = Split x c", False),
    (LONG_INTEGERS, "a,b = Split c y; r = Reshape x b", False),
    (LONG_INTEGERS, "r = Unheard x c", True),
    (SHORT_INTEGERS, "r = Unheard x c", False),
    (SHORT_INTEGERS, "r = DequantizeLinear c x", True),
    (SHORT_INTEGERS, "a = Reshape x c; r = MatMul a c", True),
    (SHORT_INTEGERS, "a = Transpose c; r = MatMul x a", True),
    (SHORT_INTEGERS, "r = Transpose c", False),
    # A bias is known by what it is added to, or by what becomes of the sum.
    (SHORT_INTEGERS, "a = MatMulInteger x y; b = Cast a; d = Add b c; r = Unheard d", True),
    (SHORT_INTEGERS, "a = Cast c; b = Mul a y; r = Conv x y b", True),
    (SHORT_INTEGERS, "r = Add x c", True),
    (SHORT_INTEGERS, "a = Add x c; r = Unheard a", False),
    # A shape stays one where it is also a number, and where data decides a part of it.
    (SHORT_INTEGERS, "a = Reshape x c; b = Sqrt c; r = MatMul a b", False),
    (SHORT_INTEGERS, "a = MatMul x y; b = ReduceSum a; d = Concat b c; r = Reshape x d", False),
    # Indices into a constant, and narrow ones, may be weights that share a palette.
    (LONG_INTEGERS, "a = Relu x; r = Gather a c", False),
    (LONG_INTEGERS, "a = Constant; r = Gather a c", True),
    (BYTES, "r = Gather x c", True),
    (LONG_INTEGERS, "r = torch.aten.view.any x c", False),
    (LONG_INTEGERS, "r = mhlo.dynamic_reshape x c", False),
    (SHORT_INTEGERS, "r = vhlo.dot_general_v2 x c", True),
    (SHORT_INTEGERS, "r = tfl.fully_connected x y c", True),
    (SHORT_INTEGERS, "r = tfl.transpose_conv c x y", False),
    (BYTES, "r = BitShift x c", False),
    (BYTES, "r = torch.aten.bitwise_right_shift.Tensor x c", False),
    (BYTES, "r = tfl.right_shift x c", False),
    (BYTES, "r = llvm.shl x c", False),
    (LONG_INTEGERS, "r = RotaryEmbedding x y y c", False),
    (LONG_INTEGERS, "r,b = tf.SplitV x c y", False),
    (SHORT_FLOATS, "r = OneHot x y c", False),
    (LONG_INTEGERS, "r = Attention x y y y y y c", False),
    (SHORT_FLOATS, "r = Attention x y y c", True),
    (LONG_INTEGERS, "r = GroupQueryAttention x y y y y c y y y", False),
    (LONG_INTEGERS, "r = GroupedMatMul x y c", False),
    (SHORT_INTEGERS, "r = MatMulNBits x c y", True),
    (SHORT_INTEGERS, "a = torch.linear_params.create y c; r = torch.quantized.linear x a y y",
     True),
    (SHORT_INTEGERS, "r = torch.aten._make_per_channel_quantized_tensor x y c y", True),
    (LONG_INTEGERS, "r = torch.aten.embedding_bag.padding_idx y x c y y", False),
    (LONG_INTEGERS, "r = torch.aten.scatter_reduce.two x y c y y y", False),
    (LONG_INTEGERS, "r = tfl.unsorted_segment_max x c y", False),
    (SHORT_INTEGERS, "r = tf.BiasAdd x c", True),
    (LONG_INTEGERS, "r = vector.gather x y c y y", False),
    (LONG_INTEGERS, "a = Constant; r = vector.gather a y c y y", True),
    (LONG_INTEGERS, "r = vector.scatter x y c y y", False),
    (LONG_INTEGERS, "r = vector.scatter x y y y c", True),
    (SHORT_INTEGERS, "a = vector.transfer_read c y y; r = vector.contract x a y", True),
    (BYTES, "r = tosa.rescale x y c y y", False),
    (BYTES, "r = tosa.rescale x y c y y y", True),
])
def test_what_takes_a_constant_decides(constant, steps, is_weight):
    assert mlattr.loads(graph(constant, steps)).constants[0].is_weight == is_weight


# The length of each tensor tells it from the others. Without its use, each would be judged the
# other way.
PROGRAM = f"""
#all = affine_map<(i) -> (i)>
memref.global constant @sizes : memref<17xi64> = {literal(17, "i64").split(" : ")[0]}
ml_program.global private mutable @stored : tensor<18xi64>
func.func private @same(%first: i1, %v: tensor<?xi64>) -> (i1, tensor<?xi64>) {{
  return %first, %v : i1, tensor<?xi64>
}}
func.func @initialize() {{
  %0 = arith.constant {literal(18, "i64")}
  ml_program.global_store @stored = %0 : tensor<18xi64>
  return
}}
func.func @shapes(%x: tensor<*xf32>, %m: memref<*xf32>, %b: i1) {{
  %0 = memref.get_global @sizes : memref<17xi64>
  %1 = memref.cast %0 : memref<17xi64> to memref<?xi64>
  %2 = memref.reshape %m(%1) : (memref<*xf32>, memref<?xi64>) -> memref<*xf32> loc("behind")
  %3 = ml_program.global_load @stored : tensor<18xi64>
  %4 = tensor.cast %3 : tensor<18xi64> to tensor<?xi64>
  %5 = tensor.reshape %x(%4) : (tensor<*xf32>, tensor<?xi64>) -> tensor<*xf32>
  %6 = arith.constant {literal(19, "i64")}
  %7 = tensor.cast %6 : tensor<19xi64> to tensor<?xi64> loc("before")
  %8:2 = call @same(%b, %7) : (i1, tensor<?xi64>) -> (i1, tensor<?xi64>)
  %9 = tensor.reshape %x(%8#1) : (tensor<*xf32>, tensor<?xi64>) -> tensor<*xf32>
  "x.call"(%b) {{segment_sizes = {literal(3, "i16")}}} : (i1) -> ()
  return
}}
func.func @biased(%w: tensor<4x4xi32>, %x: tensor<4xi32>) {{
  %bias = arith.constant {literal(4, "i32")}
  %0 = linalg.matvec ins(%w, %x : tensor<4x4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>)
    -> tensor<4xi32>
  %1 = linalg.generic {{indexing_maps = [#all, #all, #all], iterator_types = ["parallel"]}}
      ins(%0, %bias : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) {{
  ^bb0(%p: i32, %q: i32, %o: i32):
    %sum = arith.addi %p, %q : i32
    linalg.yield %sum : i32
  }} -> tensor<4xi32>
  "x.take"(%1) : (tensor<4xi32>) -> ()
  return
}}
"""


@pytest.fixture(params=[None, "--mlir-print-op-generic", "--emit-bytecode"])
def program(request, mlir_opt, tmp_path):
    path = tmp_path / "program"
    path.write_text(PROGRAM)
    if request.param is not None:
        mlir_opt(request.param, "--mlir-print-debuginfo", "-o", path, text=PROGRAM)
    return path


def lengths(constants):
    return sorted(constant.type.shape[0] for constant in constants)


def test_every_form_has_the_same_weights(program):
    assert {
        c.type.shape[0]: (c.is_weight, [user.operator for user in c.reaches])
        for c in mlattr.load(program).constants
    } == {
        3: (False, []),
        4: (True, ["linalg.generic"]),
        17: (False, ["memref.reshape"]),
        18: (False, ["ml_program.global_store"]),
        19: (False, ["func.call"]),
    }


def test_a_bias_is_followed_into_a_function_of_vhlo():
    jax = pytest.importorskip("jax")
    inner = jax.jit(lambda x, w: x @ w)
    network = jax.jit(lambda x: inner(x, np.int32([3, 1, 4, 1]))[np.int32([0, 1])])
    artifact = jax.export.export(network)(np.zeros((2, 4), "int32")).mlir_module_serialized
    assert b"call_v1" in artifact
    assert lengths(c for c in mlattr.loads(artifact).constants if c.is_weight) == [4]


@pytest.mark.parametrize("holder, is_weight", [
    ("hal.executable.binary @b attributes {{data = {}}}", False),
    ('vm.rodata @b {{mime_type = "application/x-elf"}} {}', False),
    ("vm.rodata @b {}", True),
])
def test_an_executable_is_no_weight(holder, is_weight):
    assert mlattr.loads(holder.format(literal(20, "i8"))).constants[0].is_weight == is_weight


def test_only_the_value_of_an_operation_flows_to_its_users():
    model = mlattr.loads(f'''%0 = "x.make"() {{size = {literal(2, "i64")}}} : () -> i32
    %1 = "tosa.matmul"(%0, %0) : (i32, i32) -> i32''')
    assert not model.constants[0].is_weight


def test_a_cast_of_itself_ends_the_search():
    model = mlattr.loads(f'''"x.global"() {{sym_name = "g", value = {SHORT_INTEGERS}}} : () -> ()
    %0 = "tensor.cast"(%0) {{from = @g}} : (i32) -> i32''')
    assert model.constants[0].reaches == () and not model.constants[0].is_weight


def test_people_see_the_operator_that_a_weight_reaches(tool, tmp_path):
    path = tmp_path / "m.mlir"
    path.write_text(graph(SHORT_FLOATS, "a = Transpose c; b = MatMul x a; r = MatMul b a"))
    [constant] = mlattr.load(path).constants
    assert (constant.owner, constant.operator) == ("torch.operator", "onnx.Constant")
    assert constant.users == (("torch.operator", None),)
    assert constant.users[0].operator == "onnx.Transpose"

    [row] = json.loads(tool("list", path, "--json").out)
    assert row["operator"] == "onnx.Constant"
    assert row["reaches"] == 2 * [
        {"operation": "torch.operator", "operator": "onnx.MatMul", "location": None}]
    assert "onnx.Constant  onnx.MatMul, onnx.MatMul\n" in tool("list", path, "--users").out

    info = json.loads(tool("info", path, "--json").out)
    assert (info["operations"]["torch.operator"], info["operators"]["onnx.MatMul"]) == (4, 2)
    assert info["reaches"] == mlattr.load(path).info().reaches == {"onnx.MatMul": 1}
    assert re.search(r"onnx.MatMul +1\n\nOPERATIONS +COUNT\nonnx +4\n  MatMul +2\n",
                     tool("info", path).out)


def test_constants_of_one_operation_share_their_users(tool, tmp_path):
    path = tmp_path / "m.mlir"
    path.write_text(
        f"#shared = {SHORT_FLOATS}\n"
        f'%0 = "x.many"() {{a = {SHORT_FLOATS}, b = {SHORT_FLOATS}, c = #shared}} : () -> i32\n'
        + '"x.take"(%0) : (i32) -> ()\n' * 5
        + '%1 = "x.one"() {a = #shared} : () -> i32\n"x.other"(%1) : (i32) -> () loc("last")')
    model = mlattr.load(path)
    assert re.findall(r"and (\d) more", tool("list", path, "--users").out) == ["3", "2", "2"]
    assert model.info().reaches == {"x.take": 3, "x.other": 1}
    assert [len(model.select(glob)) for glob in ("last", "x.take")] == [1, 3]


def test_a_glob_matches_what_a_constant_reaches(program):
    model = mlattr.load(program)
    assert lengths(model.select("behind")) == [17]
    assert lengths(model.select("before", "linalg.*")) == [4, 19]
    assert lengths(model.select("*.cast")) == [17, 19]
    # An operator counts only for a glob that matches nothing else.
    assert lengths(model.select("be*e")) == lengths(model.select("*ore")) == [19]


def test_many_globs_match_as_each_does_alone():
    rng = np.random.default_rng(0)
    names = {"".join(rng.choice(list("ab."), rng.integers(1, 7))) for _ in range(60)}
    model = mlattr.loads("".join(f'x.global @"{name}" = {SHORT_FLOATS}\n' for name in names))
    for _ in range(200):
        globs = ["".join(rng.choice(list("aab.*?"), rng.integers(1, 6))) for _ in range(4)]
        found = [{name for name in names if re.fullmatch(
            glob.replace(".", r"\.").replace("?", ".").replace("*", ".*"), name)} for glob in globs]
        if all(found):
            assert {constant.name for constant in model.select(*globs)} == set().union(*found)
        else:
            with pytest.raises(mlattr.Error):
                model.select(*globs)
