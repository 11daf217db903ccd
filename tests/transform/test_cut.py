# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a cut keeps, drops and refuses. IREE judges whether it is valid."""

import functools
import io
import re
from pathlib import Path

import iree.compiler
import jax
import mlattr
import pytest
from iree.compiler import ir

from networks import X, assert_close, export, run_with_iree, run_with_jax

T = "tensor<4xf32>"

LAYERS = f"""\
#kept = affine_map<(d0) -> (d0)>
#gone = loc("third layer")
module {{
  util.global private @first = dense<[1.0, 2.0, 3.0, 4.0]> : {T}
  util.global private @second = dense_resource<second_blob> : {T}
  util.global private @third = dense_resource<third_blob> : {T}
  func.func private @twice(%v: {T}) -> {T} {{
    %0 = arith.addf %v, %v : {T} loc("layer1/twice")
    return %0 : {T}
  }}
  func.func @main(%x: {T}, %y: {T} {{my.tag}}) -> {T} {{
    %w0 = util.global.load @first : {T}
    %w1 = util.global.load @second : {T}
    %w2 = util.global.load @third : {T}
    %a = arith.mulf %x, %w0 : {T} loc("layer0")
    %negated = arith.negf %w1 : {T}
    // The user's own words.
    %b =   arith.mulf %a,%negated : {T} loc("layer1/product")
    %c = call @twice(%b) : ({T}) -> {T} loc("layer1/call")
    %d = linalg.generic {{indexing_maps = [#kept, #kept], iterator_types = ["parallel"]}}
        ins(%c : {T}) outs(%y : {T}) {{
    ^bb0(%in: f32, %out: f32):
      %sum = arith.subf %in, %out : f32
      linalg.yield %sum : f32
    }} -> {T}
    %e = arith.divf %d, %w2 : {T} loc(#gone)
    return %e : {T} loc(#gone)
  }}
}}
{{-# dialect_resources: {{ builtin: {{
  second_blob: "0x04000000{"11" * 16}", third_blob: "0x04000000{"22" * 16}"
}} }} #-}}
"""


@functools.cache  # since the operations of a module do not keep it alive
def parse(data):
    context = ir.Context()
    context.allow_unregistered_dialects = True
    return ir.Module.parse(data, context)


def to_bytecode(text):
    stream = io.BytesIO()
    parse(text).operation.write_bytecode(stream)
    return stream.getvalue()


@pytest.fixture(params=["text", "bytecode"])
def load(request):
    return lambda text: mlattr.loads(text if request.param == "text" else to_bytecode(text))


def members(model):
    return {each.operation.attributes["sym_name"].value if "sym_name" in each.attributes
            else each.operation.name: each.operation for each in parse(model.tobytes()).body}


def body(model, function="main"):
    """Each operation as IREE reads it. An operand is `a0`, or the position of its operation."""
    block = members(model)[function].regions[0].blocks[0]
    names = {argument: f"a{i}" for i, argument in enumerate(block.arguments)}
    lines = []
    for i, each in enumerate(block.operations):
        names.update(dict.fromkeys(each.results, str(i)))
        lines.append(" ".join([each.operation.name.split(".", 1)[1],
                               *(names[operand] for operand in each.operands)]))
    return lines


def signature(model, function="main"):
    return str(members(model)[function].attributes["function_type"])


def test_a_layer_has_its_own_weights_and_callees(load):
    part = load(LAYERS).cut(from_="layer0", to="layer1/call")
    assert body(part) == ["global.load", "negf 0", "mulf a0 1", "call 2", "return 3"]
    assert list(members(part)) == ["second", "twice", "main"]
    assert signature(part) == f"({T}) -> {T}"

    data = part.tobytes()
    assert not re.search(rb"first|third|layer0|my\.tag|#kept|divf|2222|\x22{16}", data)
    assert re.search(rb"1{32}|\x11{16}", data)


def test_a_glob_that_matches_in_a_callee_too_means_the_public_function(load):
    model = load(LAYERS)
    assert model.cut("layer1/*").tobytes() == model.cut(from_="layer0", to="*/call").tobytes()


def test_from_alone_goes_on_to_the_results_and_old_arguments_come_first(load):
    part = load(LAYERS).cut(from_="layer1/call")
    assert body(part) == ["global.load", "generic a1 a0", "divf 1 0", "return 2"]
    assert str(members(part)["main"].attributes["arg_attrs"]) == "[{my.tag}, {}]"


def test_selected_results_are_returned_unless_a_kept_operation_uses_them(load):
    assert body(load(LAYERS).cut("layer0", "*/product", "arith.divf"))[-1] == "return 5 6"


def test_an_operation_in_a_region_stands_for_the_one_around_it(load):
    assert body(load(LAYERS).cut("arith.subf")) == ["generic a1 a0", "return 0"]


def test_a_value_that_depends_on_no_argument_comes_along(load):
    assert body(load(LAYERS).cut(from_=["arith.negf", "layer0"], to="*/product")) == [
        "global.load", "negf 0", "mulf a0 1", "return 2"]


def test_a_private_function_becomes_public(load):
    for part in load(LAYERS).cut("arith.addf"), load(LAYERS).cut(function="twice"):
        assert list(members(part)) == ["twice"] and "private" not in str(members(part)["twice"])


def test_kept_text_stays_as_it_was_written():
    text = mlattr.loads(LAYERS).cut("%b").tobytes().decode()
    assert f"@main(%a: {T}) -> {T} {{" in text
    assert "    // The user's own words.\n    %b =   arith.mulf %a,%negated :" in text


def test_an_argument_takes_no_name_that_a_region_has():
    part = mlattr.loads("""func.func @main(%c: i1, %x: f32) -> f32 {
      %0 = scf.if %c -> f32 {
        %1 = arith.negf %x : f32
        scf.yield %1 : f32
      } else { scf.yield %x : f32 }
      %1 = math.exp %x : f32
      %2:2 = "my.pair"(%x) : (f32) -> (f32, f32)
      %3 = math.fma %0, %1, %2#1 : f32
      return %3 : f32
    }""").cut("scf.if", "math.fma")
    assert body(part) == ["if a0", "fma 0 a2 a3", "return 1"]


TORCH = """\
!t = !torch.vtensor<[?],f32>
func.func @main(%x: !t) -> !t {
  %s = torch.symbolic_int "s0" {min_val = 1, max_val = 9} : !torch.int
  %0 = torch.aten.relu %x : !t -> !t
  torch.bind_symbolic_shape %0, [%s], affine_map<()[s0] -> (s0)> : !t
  %1 = torch.aten.tanh %0 : !t -> !t
  %list = torch.prim.ListConstruct %1, %0 : (!t, !t) -> !torch.list<vtensor>
  %int0 = torch.constant.int 0
  // change
  %2 = torch.aten.cat %list, %int0 : !torch.list<vtensor>, !torch.int -> !t
  return %2 : !t
}"""


def test_a_list_comes_along_and_arguments_are_in_the_order_of_the_file(load):
    assert body(load(TORCH).cut("torch.aten.cat")) == [
        "prim.ListConstruct a1 a0", "constant.int", "aten.cat 0 1", "return 2"]


def test_an_operation_without_effect_does_not_hide_a_result(load):
    assert body(load(TORCH).cut("*.relu", "torch.bind_symbolic_shape"))[-1] == "return 1"


def test_a_change_of_a_list_is_a_write(load):
    model = load(TORCH.replace("// change", "%3 = torch.aten.append.t %list, %x : "
                               "!torch.list<vtensor>, !t -> !torch.list<vtensor>"))
    with pytest.raises(ValueError, match="'torch.aten.append.t': it would be dropped"):
        model.cut("torch.aten.cat")
    assert "aten.append.t 2 a0" in body(model.cut(to="torch.aten.cat"))


def test_an_operation_that_comes_along_for_one_result_gives_its_others_too(load):
    model = load("""func.func @main(%x: f32) {
      %0:2 = "my.split"(%x) : (f32) -> (f32, !my.handle)
      %1 = "my.join"(%0#0, %0#1) : (f32, !my.handle) -> f32
      return
    }""")
    assert signature(model.cut("my.join")) == "(f32) -> f32"


def test_what_the_file_never_used_goes_too():
    text = "#spare = dense<7> : tensor<i8>\n" + LAYERS
    text = text.replace("second_blob:", 'spare: "0x01000000", second_blob:')
    assert b"spare" not in mlattr.loads(text).cut(function="main").tobytes()


def test_a_random_value_is_not_drawn_again():
    part = mlattr.loads(f"""func.func @main() -> {T} {{
      %0 = "onnx.RandomNormal"() : () -> {T}
      %1 = arith.negf %0 : {T}
      return %1 : {T}
    }}""").cut(from_="%0")
    assert body(part) == ["negf a0", "return 0"]


BUFFER = """\
func.func @main(%v: f32) -> f32 {
  %m = memref.alloca() : memref<4xf32>
  %alias = memref.cast %m : memref<4xf32> to memref<?xf32>
  %i = arith.constant 0 : index
  %early = math.exp %v : f32
  memref.store %early, %alias[%i] : memref<?xf32>
  %0 = memref.load %m[%i] : memref<4xf32>
  %1 = arith.negf %0 : f32
  memref.store %1, %m[%i] : memref<4xf32> loc("late")
  return %1 : f32
}"""


def test_a_write_is_kept_or_the_cut_is_refused(load):
    model = load(BUFFER)
    assert [each for each in body(model.cut(to="memref.load")) if "store" in each] == [
        "store 3 1 2"]
    assert body(model.cut("arith.negf")) == ["negf a0", "return 0"]
    assert len(body(model.cut(from_="math.exp"))) == 8

    for selectors, options in [(["memref.load"], {}), (["memref.alloca"], {}),
                               ([], {"from_": "arith.negf"})]:
        with pytest.raises(ValueError, match=r"op\d+ 'memref.store': it would be dropped"):
            model.cut(*selectors, **options)


GLOBALS = f"""\
util.global private mutable @state : {T}
util.global private @made : {T}
util.global private @seed = dense<1.0> : {T}
util.global private @other : {T}
util.func private @make() {{
  %0 = util.global.load @seed : {T}
  util.global.store %0, @made : {T}
  util.return
}}
util.initializer {{
  util.call @make() : () -> ()
  util.return
}}
util.initializer {{
  %0 = util.global.load @seed : {T}
  util.global.store %0, @other : {T}
  util.return
}}
util.func private @set(%v: {T}) {{
  util.global.store %v, @state : {T}
  util.return
}}
util.func private @wrap(%v: {T}) {{
  util.call @set(%v) : ({T}) -> ()
  util.return
}}
util.func public @main(%x: {T}) -> {T} {{
  %made = util.global.load @made : {T}
  util.call @wrap(%x) : ({T}) -> ()
  %state = util.global.load @state : {T} loc("state")
  %seed = util.global.load @seed : {T}
  %0 = arith.addf %x, %made : {T}
  %1 = arith.mulf %state, %seed : {T}
  util.return %1 : {T}
}}"""


def test_a_global_keeps_its_own_initializer(load):
    part = load(GLOBALS).cut("arith.addf")
    assert list(members(part)) == ["made", "seed", "make", "util.initializer", "main"]
    assert len(list(parse(part.tobytes()).body)) == 5


def test_a_callee_may_write_a_global(load):
    model = load(GLOBALS)
    assert body(model.cut("arith.mulf")) == ["global.load", "mulf a0 0", "return 1"]
    assert body(model.cut(to="state")) == ["call a0", "global.load", "return 1"]
    with pytest.raises(ValueError, match="'util.call': it would be dropped"):
        model.cut("state")


def test_what_describes_the_old_signature_goes(load):
    model = load("""module attributes {my.device = @device} {
      "my.device"() {sym_name = "device"} : () -> ()
      func.func @main(%x: f32 {tf.aliasing_output = 1, my.tag}) -> (f32, f32)
          attributes {tf.entry_function = {outputs = "a,b"}, my.flag} {
        %0 = arith.negf %x : f32
        return %0, %x : f32, f32
      }
      "onnx.EntryPoint"() {func = @main} : () -> ()
    }""")
    part = members(model.cut("arith.negf"))
    assert list(part) == ["device", "main", "onnx.EntryPoint"]
    assert re.findall(r"(?:tf|my)\.\w+", str(part["main"])) == ["my.tag", "my.flag"]
    assert "tf.entry_function" in str(members(model.cut(function="main"))["main"])


def test_a_symbol_in_properties_that_cannot_be_read_stays(load):
    def rename(data, old, new):
        assert data.count(old) == 1
        return data.replace(old, new)

    data = to_bytecode(f"""ml_program.global private @needed(dense<1.0> : {T}) : {T}
      func.func @main() -> {T} {{
        %0 = ml_program.global_load_const @needed : {T}
        %1 = arith.negf %0 : {T}
        return %1 : {T}
      }}""")
    part = mlattr.loads(rename(data, b"global_load_const", b"global_load_cOnst")).cut("arith.negf")
    restored = mlattr.loads(rename(part.tobytes(), b"global_load_cOnst", b"global_load_const"))
    assert list(members(restored)) == ["needed", "main"]

    with pytest.raises(ValueError, match="does not name its properties"):
        mlattr.loads(rename(data, b"global\0", b"glObal\0")).cut("arith.negf")


@pytest.mark.parametrize("text, selector, message", [
    ("func.func @f(%x: f32) { %0 = arith.negf %x : f32\n cf.br ^b\n ^b: return }", "%0",
     "op0 'func.func': a function of several blocks"),
    ("func.func @f(%x: f32) -> f32 { %0 = call @f(%x) : (f32) -> f32\n return %x : f32 }", "%0",
     "op1 'func.call': it would stay"),
    ("func.func @f(%x: f32, %i: index) { %0 = my.shift %x, %i : f32, index\n return }", "%0",
     "op1 'my.shift'.*does not settle"),
    ("func.func @f(%x: f32) { %0 = my.op %x\n %1 = arith.negf %0 : f32\n return }", "%1",
     "op1 'my.op'.*does not settle"),
    ("my.kernels @k { func.func @f(%x: f32) { %0 = arith.negf %x : f32\n return } }", "%0",
     "op0 'my.kernels': a function inside it"),
    (LAYERS.replace("%x, %w0", "%x, %lost"), "%a", "line 15.*'%lost' is used but not defined"),
    (LAYERS[:LAYERS.index("    %e =")], "%a", "expected '}'"),
    (LAYERS, "util.global", "no selected operation is in a function"),
    (LAYERS, "op16..op9", "no operation matches 'op16..op9'"),
    (LAYERS, "op19", "op19 'func.return': it is not among"),
    (LAYERS.replace("func private", "func"), "layer1/*", "both 'twice' and 'main'"),
], ids=lambda text: text[:20])
def test_refusals(text, selector, message):
    with pytest.raises(ValueError, match=message):
        mlattr.loads(text).cut(selector)


def test_a_cut_does_not_start_after_its_end(load):
    model = load(LAYERS)
    with pytest.raises(ValueError, match="'arith.divf': the cut would start there"):
        model.cut(from_="arith.divf", to="layer0")
    assert body(model.cut(from_="layer0", to="layer0")) == ["return a0"]


def test_a_selector_that_matches_only_in_another_function_is_an_error(load):
    with pytest.raises(ValueError, match="no operation in 'main' matches 'arith.addf'"):
        load(LAYERS).cut("arith.addf", "arith.divf")


def test_a_tensor_that_an_opaque_operation_may_hold_stays_only_if_allowed(tool):
    data = to_bytecode(f"""func.func @main() -> tensor<9xf32> {{
      %0 = "tosa.const"() <{{values = dense<{[0.5] + [1.5] * 8}> : tensor<9xf32>}}>
          : () -> tensor<9xf32>
      %1 = arith.constant dense<{[0.5] + [1.5] * 8}> : tensor<9xf32>
      return %1 : tensor<9xf32>
    }}""")
    Path("m.mlirbc").write_bytes(data.replace(b"const\0", b"cOnst\0"))
    assert "--allow-leftovers" in tool("cut", "m.mlirbc", "op2", "-o", "o.mlirbc", status=1).err
    tool("cut", "m.mlirbc", "op2", "--allow-leftovers", "-o", "o.mlirbc")
    tool("cut", "m.mlirbc", "--each", "--allow-leftovers", "-o", "parts")
    part = mlattr.load("m.mlirbc").cut("op2", allow_leftovers=True)
    assert part.tobytes() == Path("o.mlirbc").read_bytes()


def with_opaque_operation(count):
    """Layers of distinct types. The last has no known layout, and its properties could be the
    index of any of the first strings."""
    layers = "".join(f'%{i} = "x.layer"() : () -> i{i + 1} loc("private{i}")\n'
                     for i in range(count))
    data = to_bytecode(f"""func.func @main(%x: tensor<9x9x9x9xf32>) {{ {layers}
      %s = tensor.extract_slice %x[0, 1, 2, 3] [4, 4, 4, 4] [1, 1, 1, 1]
          : tensor<9x9x9x9xf32> to tensor<4x4x4x4xf32> loc("private")
      return
    }}""")
    return data.replace(b"extract_slice\0", b"extrAct_slice\0")


def test_a_layer_name_that_an_opaque_operation_may_hold_stays_only_if_allowed():
    model = mlattr.loads(with_opaque_operation(40))
    refusal = r"the name 'private\d+' would stay.*tensor.extrAct_slice"
    with pytest.raises(mlattr.Error, match=refusal):
        model.cut("tensor.*")
    assert re.search(rb"private\d", model.cut("tensor.*", allow_leftovers=True).tobytes())
    assert re.findall(rb"private\d*", model.cut("op7").tobytes()) == [b"private5"]


@pytest.mark.parametrize("count", [12, 200])
def test_each_goes_on_after_a_part_that_would_have_leftovers(tool, count):
    Path("m.mlirbc").write_bytes(with_opaque_operation(count))
    done = tool("cut", "m.mlirbc", "--each", "-o", "parts", status=1)
    assert re.findall(r"left out (op\d+)", done.err) == [f"op{count + 2}"]
    assert ({path.name: re.findall(rb"private\d*", path.read_bytes())
             for path in Path("parts").iterdir()}
            == {f"op{i + 2}-x.layer.mlirbc": [b"private%d" % i] for i in range(count)})


def test_an_operation_of_shardy_keeps_the_cast_before_it(tool):
    sharding = jax.NamedSharding(jax.sharding.Mesh(jax.devices()[:1], "x"), jax.P("x"))
    model = mlattr.load(
        export("vhlo", lambda x: -jax.lax.with_sharding_constraint(x * x, sharding), X))
    model.cut("sdy.sharding_constraint").save("out")
    assert_close(run_with_jax("out", X), [X])

    model.cut("vhlo.negate*").save("out")
    assert b"sharding_constraint" not in Path("out").read_bytes().replace(b"/sharding", b"")
    assert_close(run_with_jax("out", X), [-X])


@pytest.mark.parametrize("stage", ["dispatch-creation", "flow"])
def test_a_dispatch_writes_only_its_results(tool, stage):
    U = "tensor<2x8xf32>"
    Path("m").write_bytes(iree.compiler.compile_str(f"""func.func @main(%x: {U}) -> {U} {{
      %0 = arith.mulf %x, %x : {U}
      %1 = util.optimization_barrier %0 : {U}
      %2 = arith.negf %1 : {U}
      return %2 : {U}
    }}""", target_backends=["vmvx"], extra_args=[f"--compile-to={stage}"]))
    model = mlattr.load("m")
    dispatches = model.ops("flow.dispatch*", function="main")
    model.cut(dispatches[-1].id).save("out.mlir")
    assert_close(run_with_iree("out.mlir", X.ravel()), [-X.ravel()])
    tool("cut", "m", "--each", "-o", "parts")
    assert len(list(Path("parts").glob("*dispatch*"))) == 2


def test_a_callee_that_unreadable_properties_name_comes_along(tool):
    data = to_bytecode("""
      func.func private @inner(%x: f32) -> f32 { return %x : f32 }
      func.func private @other(%x: f32) -> f32 { return %x : f32 }
      func.func @main(%x: f32) -> f32 {
        %0 = call @other(%x) : (f32) -> f32
        %1 = call @inner(%0) : (f32) -> f32
        return %1 : f32
      }""")
    Path("m.mlirbc").write_bytes(data.replace(b"call\0", b"cAll\0"))
    tool("cut", "m.mlirbc", "op7", "-o", "o.mlirbc")
    part = mlattr.loads(Path("o.mlirbc").read_bytes().replace(b"cAll\0", b"call\0"))
    assert [each.attributes["sym_name"].value for each in part.root.body] == ["inner", "main"]


def test_a_jax_export_with_another_signature_is_a_bare_artifact(samples, tool):
    [first, *_] = [each for each in mlattr.load(samples / "affine.jax").ops() if each.results]
    tool("cut", samples / "affine.jax", first.id, "-o", "part.mlirbc")
    assert Path("part.mlirbc").read_bytes().startswith(b"ML\xefR")
    assert first.name in [each.name for each in mlattr.load("part.mlirbc").ops()]


def test_the_command(tool):
    Path("m.mlir").write_text(LAYERS)
    expected = mlattr.loads(LAYERS).cut(from_="layer0", to=["%b", "%c"], function="main").tobytes()
    assert tool("cut", "m.mlir", "--from", "layer0", "--to", "%b", "--to", "%c", "--function",
                "main", "-o", "-").stdout == expected

    tool("cut", "m.mlir", "-o", "out.mlir", status=2)
    tool("cut", "m.mlir", "--each", "--to", "%b", "-o", "out", status=2)
    assert "m.mlir: no operation in 'twice' matches '%b'" in tool(
        "cut", "m.mlir", "%b", "--function", "twice", "-o", "out.mlir", status=1).err
    assert [each.name for each in Path().iterdir()] == ["m.mlir"]


def test_each_distinct_operation_is_a_file(load, tmp_path):
    def generic(result, operands):
        return f"""{result} = "my.map"(%x) ({{ ^bb0(%p: f32, %q: f32):
          {result}_r = arith.subf {operands} : f32 loc("in{result}")
          "my.yield"({result}_r) : (f32) -> () }}) : (f32) -> f32"""

    model = load(f"""module {{ func.func @main(%x: f32, %y: f64) {{
      %c = arith.constant 1.0 : f32
      %0 = arith.addf %x, %c : f32 loc("a (first")
      %1 = arith.addf %0,%x : f32 loc("second")
      %2 = arith.addf %y, %y : f64
      %3 = arith.addf %x, %x fastmath<fast> : f32
      {generic("%a", "%p, %q")}
      {generic("%b", "%p, %q")}
      {generic("%d", "%q, %p")}
      %4 = "../odd.name"(%x) : (f32) -> f32
      return
    }} }}""")
    names = model.cut_each(tmp_path / "parts")
    assert names == [*(f"op{name}{Path(names[0]).suffix}" for name in [
        "3-arith.addf", "5-arith.addf", "6-arith.addf", "7-my.map", "13-my.map", "16-.._odd.name"])]
    for name in names:
        assert (tmp_path / "parts" / name).read_bytes() == model.cut(name.split("-")[0]).tobytes()
    assert len(model.cut_each(tmp_path / "parts", "my.*")) == 2


def test_many_distinct_operations_are_cut_as_each_alone_is(load, tmp_path):
    lines = [f'%c{i} = arith.constant {i} : i32\n'
             f'%v{i + 2} = "my.op"(%v{i + 1}, %c{i}, %v{i // 2}) {{n = {i}}} : (i8, i32, i8) -> i8'
             for i in range(150)]
    model = load("func.func @main(%v0: i8, %v1: i8) {\n" + "\n".join(lines) + "\nreturn }")
    names = model.cut_each(tmp_path)
    assert len(names) == 150
    for name in names:
        alone = model.cut(name.split("-")[0])
        assert str(parse((tmp_path / name).read_bytes())) == str(parse(alone.tobytes()))


def test_each_goes_on_after_a_refusal(tool):
    Path("m.mlir").write_text(BUFFER)
    done = tool("cut", "m.mlir", "--each", "-o", "parts", status=1)
    assert "left out op6: op5 'memref.store'" in done.err and "wrote 3 of 7" in done.err
    assert (Path("parts") / "op7-arith.negf.mlir").exists()
    with pytest.warns(UserWarning, match="left out"):
        assert len(mlattr.loads(BUFFER).cut_each("parts")) == 3


def test_a_callee_comes_from_its_own_chunk():
    chunk = "func.func private @f() -> f32 attributes {x.%s}\n" + """func.func @main() -> f32 {
      %%0 = call @f() : () -> f32
      return %%0 : f32
    }\n"""
    text = mlattr.loads(chunk % "first" + "// -----\n" + chunk % "second").cut("op6").tobytes()
    assert b"second" in text and b"first" not in text


def layer(i):
    """Each table gets items of its own, which refer to others in every way that mlattr rewrites."""
    kind = f"tensor<{i + 70}xf32>"
    return f"""
      %w{i} = arith.constant dense<{[i + 0.5 * k for k in range(i + 70)]}> : {kind} loc("w{i}")
      %r{i} = arith.constant dense_resource<blob{i}> : tensor<1xi32> loc("file{i}":{i}:2)
      %m{i} = arith.mulf %w{i}, %w{i} fastmath<fast> : {kind} loc(fused<"m{i}">["a{i}", "b{i}"])
      %s{i} = tensor.extract_slice %m{i}[{i}] [2] [1] : {kind} to tensor<2xf32> loc("s{i}")
      %v{i} = "my.op"(%x, %s{i}, %r{i}) <{{p = {i}}}> {{
        words = dense<["x{i}", "y"]> : tensor<2x!my.s>,
        kinds = [tuple<i{i + 2}, {kind}>, (f32) -> i{i + 3}, vector<2xi{i % 3 + 2}>],
        typed = "t{i}" : i8, sparse = sparse<[[{i}]], [1.5]> : {kind}, path = @a{i}::@b{i}}}
        : (f32, tensor<2xf32>, tensor<1xi32>) -> tensor<{i}xi8> loc(callsite("v{i}" at "c{i}"))"""


def many_layers(count):
    blobs = ", ".join(f'blob{i}: "0x04000000{i:08X}"' for i in range(count))
    return (f"func.func @main(%x: f32) {{ {''.join(map(layer, range(count)))}\n"
            'return loc("end") } loc("main")\n'
            f"{{-# dialect_resources: {{ builtin: {{ {blobs} }} }} #-}}")


def layer_with_locations(data):
    context = ir.Context()
    context.allow_unregistered_dialects = True
    module = ir.Module.parse(data, context)
    function = module.body.operations[0]
    return str(module), [str(each.location) for each in function.regions[0].blocks[0]][:-1]


@pytest.mark.parametrize("i", [0, 17, 199])
def test_a_cut_of_bytecode_has_no_place_for_what_it_drops(i):
    text = many_layers(200)
    part = mlattr.loads(to_bytecode(text)).cut(to=f"op{5 * i + 6}").tobytes()
    from_text = mlattr.loads(text).cut(to=f"%v{i}").tobytes()
    assert layer_with_locations(part) == layer_with_locations(from_text)
    assert len(part) < len(to_bytecode(from_text)) + 300


def test_a_renumbered_cut_has_the_edits_of_its_constants():
    model = mlattr.loads(to_bytecode(many_layers(200)))
    model["w150"] = [2.0] * 219 + [3.0]
    part = model.cut("op754")
    assert [list(each.value) for each in part.constants] == [[2.0] * 219 + [3.0]]
    assert len(part.tobytes()) < 1500


def test_no_index_moves_where_properties_cannot_be_read():
    data = to_bytecode(many_layers(200))
    odd = mlattr.loads(data.replace(b"extract_slice\0", b"extrAct_slice\0"))
    part = odd.cut(to="op755", allow_leftovers=True).tobytes()
    assert (layer_with_locations(part.replace(b"extrAct_slice\0", b"extract_slice\0"))
            == layer_with_locations(mlattr.loads(data).cut(to="op755").tobytes()))


def test_a_renumbered_cut_keeps_the_resources_of_a_tool(mlir_opt, tmp_path):
    foreign = '{-# external_resources: { tool: { note: "word" } },'
    mlir_opt("--emit-bytecode", "-o", tmp_path / "m", text=many_layers(200).replace("{-#", foreign))
    mlattr.load(tmp_path / "m").cut("op753").save(tmp_path / "part")
    text = mlir_opt(tmp_path / "part")
    assert 'note: "word"' in text and 'blob150: "0x0400000000000096"' in text
    assert (tmp_path / "part").stat().st_size < 1000


def test_a_name_that_comes_late_among_the_strings_is_not_renumbered(tool):
    lines = [f'%{i} = "my.op{i // 20}"(%x) {{k = "word{i}"}} : (i8) -> i8' for i in range(40)]
    Path("m.mlir").write_text('"func.func"() <{function_type = (i8) -> (), sym_name = "main"}> ({\n'
                              "^bb0(%x: i8):\n" + "\n".join(lines)
                              + f'\n"my.end"() {{k = {list(range(400))}}} : () -> ()'
                              + '\n"func.return"() : () -> () }) : () -> ()')
    tool("convert", "m.mlir", "-o", "m.mlirbc")
    part = mlattr.load("m.mlirbc").cut("op32").tobytes()
    assert '"my.op1"(%arg0) {k = "word30"}' in str(parse(part))


@pytest.mark.parametrize("attributes", ["<{{k = {}}}>", "{{k = {}}}"])
def test_an_operation_may_name_a_symbol_where_its_like_did_not(load, attributes):
    model = load(f"""module {{
      func.func private @named() {{ return }}
      func.func @main(%x: f32) -> f32 {{
        %0 = "my.op"(%x) {attributes.format(1)} : (f32) -> f32
        %1 = "my.op"(%0) {attributes.format("@named")} : (f32) -> f32
        return %1 : f32
      }} }}""")
    assert list(members(model.cut("my.op"))) == ["named", "main"]
