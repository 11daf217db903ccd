# SPDX-License-Identifier: LGPL-2.1-or-later
"""A split model and a map go into another export only where each constant is used the same way."""

import json
from pathlib import Path

import mlattr
import pytest
from safetensors.numpy import load_file, save_file

from cases import expand, values
from judges import JUDGES
from models import MLIR, encode, list_data, make_globals, write

T = "tensor<24xf32>"
M = "memref<24xf32>"
WEIGHTS = "w.safetensors"


def function(body, name="main", arguments="%x: T", results="T", visibility=""):
    text = f"func.func {visibility} @{name}({arguments}) -> ({results}) {{\n{body}\n}}\n"
    return text.replace("T", T).replace("M", M)


def main(body, **options):
    """The constants %0 and %1 come first, whatever the body does with them."""
    return function("%0 = arith.constant dense<$A> : T\n%1 = arith.constant dense<$B> : T\n" + body,
                    **options)


def layer(name, letter, visibility="private"):
    return function(f"%0 = arith.constant dense<${letter}> : T\n%1 = arith.mulf %x, %0 : T\n"
                    "return %1 : T", name, visibility=visibility)


def elementwise(result, operation, *operands):
    return (f"{result} = linalg.{operation} ins({', '.join(operands)} : "
            f"{', '.join('T' * len(operands))}) outs(%x : T) -> T\n")


def generic(result, operation, operand):
    return (f"{result} = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, "
            f'affine_map<(i) -> (i)>], iterator_types = ["parallel"]}} ins({operand} : T) '
            f"outs(%x : T) {{\n^bb0(%in: f32, %out: f32):\n%v = {operation} %in : f32\n"
            "linalg.yield %v : f32\n} -> T\n")


def swapped(text, a, b):
    return text.replace(a, "\0").replace(b, a).replace("\0", b)


GATED = ("%g = arith.mulf %x, %0 : T\n%u = arith.mulf %x, %1 : T\n"
         "%t = math.tanh %g : T\n%y = arith.mulf %t, %u : T\nreturn %y : T")
CALLS = function("%0 = call @f(%x) : (T) -> T\n%1 = call @g(%0) : (T) -> T\nreturn %1 : T")
LOOP = """%n = arith.constant 1 : index
%y:2 = scf.for %i = %n to %n step %n iter_args(%p = %0, %q = %1) -> (T, T) {
  %d = arith.subf %p, %q : T
  scf.yield %d, %d : T, T
}
return %y#0 : T"""
BRANCHES = """%y = scf.if %c -> T { scf.yield %0 : T } else { scf.yield %1 : T }
return %y : T"""
BLOCKS = "cf.cond_br %c, ^a, ^b\n^a: return %0 : T\n^b: return %1 : T"
JUMPS = "cf.br ^a\n^a: cf.cond_br %c, ^b, ^c\n^b: cf.br ^d\n^c: cf.br ^e\n" \
    "^d: return %0 : T\n^e: return %1 : T"
BUFFERS = make_globals(__constant_0="A", __constant_1="B") + function("""
%0 = memref.get_global @__constant_0 : M
%1 = memref.get_global @__constant_1 : M
%p = memref.alloc() : M
%q = memref.alloc() : M
linalg.mul ins(%x, %0 : M, M) outs(%p : M)
linalg.mul ins(%x, %1 : M, M) outs(%q : M)
linalg.sub ins(%p, %q : M, M) outs(%x : M)
return""", arguments="%x: M", results="")
OPERATORS = """%p = "torch.operator"(%0) <{name = "onnx.Erf"}> : (T) -> T
%q = "torch.operator"(%1) <{name = "onnx.Neg"}> : (T) -> T
return %p, %q : T, T"""

# Each has a model, and two words. With those swapped it has the same constants in the same order.
EXPORTS = {
    "what follows": (main(GATED), "%x, %0", "%x, %1"),
    "the order of operands": (main("%y = arith.subf %0, %1 : T\nreturn %y : T"),
                              "%0, %1", "%1, %0"),
    "the arguments": (main(GATED.replace("%x, %1", "%z, %1"), arguments="%x: T, %z: T"),
                      "%x,", "%z,"),
    "the results": (main('%r:2 = "x.split"(%x) : (T) -> (T, T)\n'
                         + GATED.replace("%x, %0", "%r#0, %0").replace("%x, %1", "%r#1, %1")),
                    "#0", "#1"),
    "a callee": (CALLS + layer("f", "A") + layer("g", "B"), "call @f", "call @g"),
    "an entry point": (layer("encode", "A", "") + layer("decode", "B", ""), "encode", "decode"),
    "the body of a loop": (main(LOOP), "%p, %q", "%q, %p"),
    "a branch": (main(BRANCHES, arguments="%c: i1"), "yield %0", "yield %1"),
    "a block": (main(BLOCKS, arguments="%c: i1"), "return %0", "return %1"),
    "a jump": (main(JUMPS, arguments="%c: i1"), "br ^d", "br ^e"),
    "a buffer": (BUFFERS, "outs(%p", "outs(%q"),
    "a global": (BUFFERS, "get_global @__constant_0", "get_global @__constant_1"),
    "an implied region": (main(elementwise("%y", "sub", "%0", "%1") + "return %y : T"),
                          "%0, %1", "%1, %0"),
    "a payload": (main(generic("%p", "math.exp", "%0") + generic("%q", "math.log", "%1")
                       + "return %p, %q : T, T", results="T, T"), "math.exp", "math.log"),
    "an operator": (main(OPERATORS, results="T, T"), "Erf", "Neg"),
}


def list_forms(model):
    text = encode(model)
    return [text, MLIR.run(text, "--mlir-print-op-generic"), encode(model, "6")]


def save_and_match(data):
    """Gives the two ways of putting A and B into a model."""
    source = mlattr.loads(data)
    source.save_safetensors(WEIGHTS, force=True)
    checkpoint = {"a": values("A"), "b": values("B")}
    source.match(checkpoint).save("names.json")
    return [{"weights": WEIGHTS}, {"weights": checkpoint, "names": "names.json"}]


def update(data, weights, **options):
    document = mlattr.loads(data)
    document.update(weights, require_all=True, **options)
    return [data for data in list_data(document).values() if len(data) == values("A").nbytes]


def retrain(model):
    return model.replace("$A", "$M").replace("$B", "$N")


EXPECTED = [values(x).tobytes() for x in "AB"]
pytestmark = pytest.mark.usefixtures("tool")


@pytest.mark.parametrize("what", EXPORTS)
def test_every_form_takes_them_and_no_other_flow_does(what):
    model, a, b = EXPORTS[what]
    for way in save_and_match(encode(model)):
        for target in list_forms(retrain(model)):
            assert update(target, **way) == EXPECTED

        other = swapped(retrain(model), a, b)
        with pytest.raises(mlattr.Error, match="used in another way.*by_name"):
            update(encode(other), **way)
        with pytest.raises(mlattr.Error, match="another way|not for this model"):
            update(encode(other, "6"), **way)
        assert update(encode(other), **way, by_name=True) == EXPECTED


@pytest.mark.parametrize("what", ["a callee", "an entry point", "a global"])
@pytest.mark.parametrize("form", ["text", "6"])
def test_an_anonymous_model_takes_them(tool, what, form):
    tool("extract", write("model", EXPORTS[what][0], form), "-o", WEIGHTS)
    tool("strip", "model", "--anonymous", "-o", "small")
    assert update(Path("small").read_bytes(), WEIGHTS) == EXPECTED


def test_an_anonymous_executable_takes_them(tool):
    functions = layer("f", "A", "") + layer("g", "B", "")
    tool("extract", write("model", f'"x.executable"() ({{ module {{ {functions} }} }}) : () -> ()'),
         "-o", WEIGHTS)
    tool("strip", "model", "--anonymous", "-o", "small")
    assert "@f" not in Path("small").read_text()
    assert update(Path("small").read_bytes(), WEIGHTS) == EXPECTED


@pytest.mark.parametrize("other", [
    swapped(GATED, "%g = arith.mulf %x, %0", "%u = arith.mulf %x, %1"),
    GATED.replace("%g : T", "%g fastmath<fast> : T"),
], ids=["the order of independent operations", "an attribute"])
def test_what_is_no_use_does_not_count(other):
    for way in save_and_match(encode(main(GATED))):
        assert update(encode(main(other, name="forward")), **way) == EXPECTED


def test_a_symbol_takes_its_use_along():
    model = BUFFERS.replace("__constant_", "w")
    first, second, rest = model.split("\n", 2)
    for way in save_and_match(encode(model)):
        assert update(encode(retrain(f"{second}\n{first}\n{rest}")), **way) == EXPECTED[::-1]
        with pytest.raises(mlattr.Error, match="'w0'.* another way"):
            update(encode(swapped(model, "outs(%p", "outs(%q")), **way)


def scaled(first="2.0", second="3.0"):
    """Gives x * A * first + x * B * second, whose branches only their constants tell apart."""
    return main(f"""%2 = arith.constant dense<{first}> : T\n%3 = arith.constant dense<{second}> : T
%a = arith.mulf %x, %0 : T\n%p = arith.mulf %a, %2 : T
%b = arith.mulf %x, %1 : T\n%q = arith.mulf %b, %3 : T
%y = arith.addf %p, %q : T\nreturn %y : T""")


def save_weights_and_match(tool, model, form):
    ways = save_and_match(encode(model, form))
    tool("extract", write("model", model, form), "--weights", "-o", WEIGHTS, "--force")
    return ways


@pytest.mark.parametrize("form", ["text", "6"])
@pytest.mark.parametrize("other", [
    swapped(scaled(), "$A", "$B"),
    retrain(scaled("3.0", "2.0")),
    swapped(scaled("3.1", "2.1"), "$A", "$B"),
], ids=["weights", "scalars", "weights beside learned scalars"])
def test_constants_that_traded_values_are_refused(tool, form, other):
    for way in save_weights_and_match(tool, scaled(), form):
        for target in list_forms(other):
            with pytest.raises(mlattr.Error, match="traded values.*by_name"):
                update(target, **way)
        assert update(encode(other, form), **way, by_name=True)[:2] == EXPECTED


@pytest.mark.parametrize("other", [
    retrain(scaled("2.1", "2.9")), scaled("3.0", "3.0"), scaled("3.0", "4.0"),
    scaled().replace("$A", "$B"),
], ids=["learned scalars", "equal scalars", "one scalar moved", "tied weights"])
def test_values_may_change_in_any_other_way(tool, other):
    for way in save_weights_and_match(tool, scaled(), "text"):
        for target in list_forms(other):
            assert update(target, **way)[:2] == EXPECTED


def test_a_value_that_an_unchanged_constant_has_too_is_not_traded():
    def model(first):
        return scaled(first).replace("return", f"%4 = arith.constant dense<2.0> : {T}\nreturn")

    for way in save_and_match(encode(model("2.0"))):
        assert update(encode(model("3.0")), **way)[:2] == EXPECTED


@pytest.mark.parametrize("options", [[], ["--fill=zeros"], ["--fill=random"], ["--anonymous"]])
def test_a_stripped_model_takes_its_own_weights_and_not_a_reordered_one(tool, options):
    split, _ = save_weights_and_match(tool, scaled("2.6593", "0.12345"), "6")
    tool("strip", "model", *options, "-o", "small")
    assert update(Path("small").read_bytes(), **split)[:2] == EXPECTED

    split, _ = save_weights_and_match(tool, scaled(), "6")
    tool("strip", write("other", scaled("3.0", "2.0")), *options, "-o", "small")
    with pytest.raises(mlattr.Error, match="traded values"):
        update(Path("small").read_bytes(), **split)


def test_complex_weights_that_traded_values_are_refused():
    a, b = "dense<[(1.0, 2.0), (3.0, 4.0)]>", "dense<[(1.0, 2.0), (3.0, 5.0)]>"
    model = main("return %0, %1 : T, T", results="T, T").replace(T, "tensor<2xcomplex<f32>>")
    model = model.replace("dense<$A>", a).replace("dense<$B>", b)
    mlattr.loads(model).save_safetensors(WEIGHTS)
    with pytest.raises(mlattr.Error, match="traded values"):
        update(swapped(model, a, b), WEIGHTS)


def test_short_integers_may_trade_values_as_a_random_fill_makes_them():
    model = main(GATED).replace("f32", "i8").replace("24x", "2x").replace("mulf", "muli").replace(
        "tanh", "absi").replace("$A", "[0, 1]").replace("$B", "[1, 0]")
    mlattr.loads(model).save_safetensors(WEIGHTS)
    document = mlattr.loads(swapped(model, "[0, 1]", "[1, 0]"))
    document.update(WEIGHTS, require_all=True)
    assert list(list_data(document).values()) == [b"\0\1", b"\1\0"]


@pytest.mark.parametrize("form", ["mlir_module", "serialize"])
@pytest.mark.parametrize("what", ["sum", "cond"])
def test_reordered_branches_of_jax(form, what):
    import jax

    def export(*branches):
        f, g = (lambda x, w=values(letter), n=n: x * w * n for letter, n in branches)
        network = {"sum": lambda x: f(x) + g(x), "cond": lambda x: jax.lax.cond(x[0] > 0, f, g, x)}
        data = getattr(jax.export.export(jax.jit(network[what]))(values("A")), form)()
        return data.encode() if form == "mlir_module" else bytes(data)

    for way in save_and_match(export(("A", 2), ("B", 3))):
        assert update(export(("M", 2), ("N", 3)), **way) == EXPECTED
        for other in export(("N", 3), ("M", 2)), export(("B", 2), ("A", 3)):
            with pytest.raises(mlattr.Error, match="traded values"):
                update(other, **way)


def test_a_function_may_call_itself():
    model = main("%y = call @main(%0) : (T) -> T\n%z = arith.subf %y, %1 : T\nreturn %z : T")
    for way in save_and_match(encode(model)):
        assert update(encode(retrain(model), "6"), **way) == EXPECTED


STABLEHLO = function("""
%0 = stablehlo.constant dense<$A> : T
%1 = stablehlo.constant dense<$B> : T
%c = stablehlo.constant dense<0.0> : S
%d = stablehlo.constant dense<1.0> : S
%2 = call @f(%0, %1) : (T, T) -> T
%3 = stablehlo.reduce(%2 init: %c) applies stablehlo.add across dimensions = [0] : (T, S) -> S
%4:2 = stablehlo.reduce(%x init: %3), (%2 init: %d) across dimensions = [0] : (T, T, S, S) -> (S, S)
  reducer(%p: S, %q: S) (%r: S, %s: S) { stablehlo.return %q, %r : S, S }
return %4#0 : S""", results="S").replace("S", "tensor<f32>") + function(
    "%0 = stablehlo.subtract %x, %z : T\nreturn %0 : T", "f", "%x: T, %z: T", visibility="private")


def test_the_forms_of_stablehlo():
    def encode_as(model, form):
        return JUDGES["jax"].encode(expand(model, 1), form)

    split, mapped = save_and_match(encode_as(STABLEHLO, "text"))
    assert update(encode_as(retrain(STABLEHLO), "6"), **split) == EXPECTED
    assert update(encode_as(retrain(STABLEHLO), "vhlo"), **mapped) == EXPECTED
    for way in save_and_match(encode_as(STABLEHLO, "vhlo")):
        with pytest.raises(mlattr.Error, match="another way"):
            update(encode_as(STABLEHLO.replace("%x, %z", "%z, %x"), "vhlo"), **way)


REDUCTION = function("""
%0 = stablehlo.constant dense<$A> : T
%1 = stablehlo.constant dense<$B> : T
%c = stablehlo.constant dense<0.0> : S
%2:3 = stablehlo.reduce(%0 init: %c), (%1 init: %c), (%x init: %c) across dimensions = [0]
  : (T, T, T, S, S, S) -> (S, S, S) reducer(%p: S, %q: S) (%r: S, %s: S) (%t: S, %u: S) {
  %3 = stablehlo.maximum %p, %q : S
  %4 = stablehlo.add %r, %s : S
  stablehlo.return %3, %4, %u : S, S, S
}
return %2#0, %2#1 : S, S""", results="S, S").replace("S", "tensor<f32>")


@pytest.mark.parametrize("a, b", [("%0 init", "%1 init"), ("maximum", "add"), ("%p, %q", "%r, %s")])
def test_the_inputs_of_a_reduction_are_told_apart(a, b):
    def encode_as(model, form):
        return JUDGES["jax"].encode(expand(model, 1), form)

    for way in save_and_match(encode_as(REDUCTION, "text")):
        for form in "text", "6":
            assert update(encode_as(retrain(REDUCTION), form), **way) == EXPECTED
            with pytest.raises(mlattr.Error, match="another way|not for this model"):
                update(encode_as(swapped(REDUCTION, a, b), form), **way)


def test_an_index_that_custom_syntax_repeats():
    model = make_globals(w="A", v="B") + function("""
%0 = memref.get_global @w : M
%1 = memref.get_global @v : M
%p = affine.load %0[%i] : M
%q = affine.load %1[%i] : M
affine.store %p, %m[%i, %i] : memref<4x4xf32>
%r = affine.load %m[%i, %i] : memref<4x4xf32>
%y = arith.subf %r, %q : f32
return %y : f32""", arguments="%m: memref<4x4xf32>, %i: index", results="f32")
    for way in save_and_match(encode(model)):
        for target in list_forms(retrain(model)):
            assert update(target, **way) == EXPECTED


def test_a_name_that_only_one_form_repeats():
    """JAX gives constants one location, and custom syntax calls an integer one `%c`."""
    model = main(GATED).replace("<$A> : " + T, f'<$A> : {T} loc("f")').replace(
        "<$B> : " + T, f'<$B> : {T} loc("f")')
    mlattr.loads(encode(model)).save_safetensors(WEIGHTS)
    assert list(load_file(WEIGHTS)) == ["f", "f#2"]
    assert update(encode(retrain(model).replace("%0", "%c")), WEIGHTS) == EXPECTED


def test_a_map_finds_no_constant_by_a_use_that_two_have():
    model = main("return %x : T")
    _, mapped = save_and_match(encode(model))
    with pytest.raises(mlattr.Error, match="no constant 'const_0'"):
        update(encode(model, "6"), **mapped)


def test_a_file_takes_its_own_weights_under_other_layouts():
    """The layouts show which function the operation calls."""
    model = main('%y = func.call @f(%0, %1) : (T, T) -> T\nreturn %y : T') + function(
        "return %x : T", "f", "%x: T, %z: T", visibility="private")
    data = encode(model, "6").replace(b"func\0", b"cnuf\0", 1)
    Path("layouts").write_text(
        "cnuf.call arg_attrs?:array callee:symbol no_inline?:unit res_attrs?:array\n"
        "cnuf.cnuf arg_attrs?:array function_type:type no_inline?:unit res_attrs?:array "
        "sym_name:string sym_visibility?:string\n")
    for way in save_and_match(data):
        document = mlattr.loads(data, layouts="layouts")
        document.update(way.pop("weights"), require_all=True, **way)


def test_another_flow_does_not_overwrite_the_weights(tool):
    model, a, b = EXPORTS["what follows"]
    tool("extract", write("model", model), "-o", WEIGHTS)
    other = write("other", swapped(retrain(model), a, b))
    assert "another model" in tool("extract", other, "-o", WEIGHTS, status=1).err
    tool("extract", write("later", retrain(model)), "-o", WEIGHTS)
    assert load_file(WEIGHTS)["const_0"].tobytes() == values("M").tobytes()


def test_a_map_may_be_edited(tool):
    save_and_match(encode(main(GATED)))
    names = json.loads(Path("names.json").read_text())
    assert names["__metadata__"]["uses"].keys() == {"const_0", "const_1"}
    Path("names.json").write_text(json.dumps({**names, "const_0": "b", "const_1": "a"}))
    save_file({"a": values("A"), "b": values("B")}, "new.safetensors")
    assert update(encode(main(GATED)), "new.safetensors", names="names.json") == EXPECTED[::-1]


@pytest.mark.parametrize("metadata, words", [
    ({"version": 3}, "later version"),
    ({"version": 2}, "damaged"),
    ({"uses": {}}, "damaged"),
    ({"version": 2, "uses": {"const_0": 1}}, "damaged"),
], ids=str)
def test_metadata_of_a_map_that_cannot_be_trusted(metadata, words):
    with pytest.raises(mlattr.Error, match=words):
        update(encode(main(GATED)), {"a": values("A")},
               names={"const_0": "a", "__metadata__": metadata})
