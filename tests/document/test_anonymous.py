"""What `strip --anonymous` leaves. Every private name here has "acme" in it."""

import collections
import re
import subprocess
from pathlib import Path

import jax
import numpy as np
import pytest
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir.dialects import stablehlo
from safetensors.numpy import save_file

import mlattr

DATA = np.random.default_rng(1).standard_normal(300).astype("f4")
BLOB = f'"0x04000000{DATA.tobytes().hex().upper()}"'


@pytest.fixture(params=["text", "0", "6"])
def anonymous(request, mlir_opt, tool):
    """Strips a text in each format, and gives what MLIR reads of the result."""

    def run(text, *options):
        Path("m").write_text(text)
        if request.param != "text":
            mlir_opt("--emit-bytecode", f"--emit-bytecode-version={request.param}", "-o", "m",
                     text=text)
        run.notes = tool("strip", "m", "--anonymous", *options, "-o", "out").err
        return mlir_opt("out", "--mlir-print-local-scope")

    return run


def is_private(path="out"):
    return b"acme" in Path(path).read_bytes().lower()


def iree(name, *arguments):
    return subprocess.run([f"iree-{name}", *arguments], check=True, capture_output=True,
                          text=True).stdout


def run_with_iree(path, *options):
    iree("compile", path, "--iree-hal-target-device=local",
         "--iree-hal-local-target-device-backends=vmvx", "-o", "m.vmfb")
    iree("run-module", "--module=m.vmfb", "--function=main", "--output=@out.npy", *options)
    return np.load("out.npy")


# Names

NAMED = f"""
#acme_map = affine_map<(acme_row)[acme_n] -> (acme_row mod 2 + acme_n)>
#acme_set = affine_set<(acme_row) : (acme_row <= 5, acme_row >= 0)>
!acme_type = tensor<300xf32>
module @acme_net attributes {{torch.debug_module_name = "AcmeNet"}} {{
  memref.global "private" @"acme table\\22" : memref<2xi64> = dense<[3, 4]>
  memref.global @acme_public : memref<2xf32> = dense<[1.0, 2.0]>
  func.func private @acme_layer(%acme_in: i1) -> !acme_type {{
    cf.assert %acme_in, "acme went wrong"
    cf.br ^acme_exit
  ^acme_exit:
    %acme_w = arith.constant dense_resource<acme.key> : !acme_type
    %acme_pair:2 = "x.op"() {{map = #acme_map, set = #acme_set}} : () -> (i1, i1)
    "x.op"(%acme_pair#1) {{onnx_node_name = "acme_relu", padding = "SAME"}} : (i1) -> ()
    %0 = memref.get_global @"acme table\\22" : memref<2xi64>
    return %acme_w : !acme_type
  }}
  func.func @main(%x: i1 {{tf_saved_model.index_path = ["acme_x"]}})
      -> (!acme_type {{jax.result_info = "result['acme_score']"}})
      attributes {{tf.entry_function = {{inputs = "acme:0"}}}} {{
    %0 = call @acme_layer(%x) : (i1) -> !acme_type
    return %0 : !acme_type
  }}
}}
{{-# dialect_resources: {{builtin: {{acme.key: {BLOB}}}}} #-}}
"""


@pytest.mark.parametrize("options", [[], ["--zeros"], ["--fill=random"], ["--keep=*key"]], ids=str)
def test_no_name_stays_but_that_of_a_public_function(anonymous, options):
    text = anonymous(NAMED, *options)
    assert not is_private()
    assert "func.func @main" in text and '"SAME"' in text and "d0 mod 2 + s0" in text
    assert "2 strings that the program may need: 'SAME', 'main'\n" in anonymous.notes
    if "--keep=*key" in options:
        assert np.array_equal(mlattr.load("out").constants[2].get_value(), DATA)
    if "--fill=random" in options:
        assert np.std(mlattr.load("out").constants[2].get_value()) > 0.5


def test_a_new_key_does_not_tell_the_name_of_its_constant(anonymous):
    anonymous("memref.global @acme_a : memref<300xf32> = dense_resource<__elided__>\n"
              "memref.global @acme_b : memref<300xf32> = dense_resource<__elided__>\n"
              "memref.global @acme_c : memref<300xf32> = dense_resource<k>\n"
              "memref.global @acme_d : memref<300xf32> = dense_resource<k>\n"
              f"{{-# dialect_resources: {{builtin: {{k: {BLOB}}}}} #-}}",
              "--fill=random", "--keep=acme_c")
    assert not is_private() and all(c.has_data for c in mlattr.load("out").constants)


@pytest.mark.parametrize("attribute", [
    '#x.b<loc("acme.py":3:1)>',
    '#x.b<at loc("acme":3:1)>',
    '#x.b<"/home/acme/model">',
    '"C:\\\\Users\\\\acme"',
    '"acme/dense/MatMul"',
    '"raised in /home/acme/x at line 3"',
    '["acme.py"]',
    '{"/home/acme/x" = 1, b = 2}',
    '{"onnx-mlir.symbol-postfix" = "acme"}',
    '{description = #x.text<"acme">}',
    '{torch.onnx_meta.producer_version = "1.0+acme"}',
    '!x.t<name = "acme">',
    '!llvm.struct<"acme", (i32)>',
    '#llvm.di_file<"acme" in "">',
    '#flow.parameter.named<"acme"::"acme.w"> : tensor<4xf32>',
])
def test_no_attribute_keeps_a_name_or_a_path(anonymous, attribute):
    anonymous(f'"x.y"() {{a = {attribute}}} : () -> ()')
    assert is_private("m") and not is_private()


def test_a_printed_message_goes(anonymous):
    assert "vector.print" in anonymous('func.func @f() {\n vector.print str "acme"\n return\n}')
    assert not is_private()


def test_debug_information_goes(anonymous):
    assert "llvm.func @f" in anonymous("""
      #file = #llvm.di_file<"acme.c" in "/home/acme">
      #sp = #llvm.di_subprogram<scope = #file, name = "acme", linkageName = "_Z4acme", file = #file>
      llvm.func internal @acme() {
        llvm.return
      }
      llvm.func @f() {
        llvm.return
      } loc(fused<#sp>["a":1:1])""")
    assert not is_private()


def test_what_the_program_may_need_stays_and_is_listed(anonymous):
    text = anonymous("""
      func.func private @sinf(f32) -> f32
      func.func private @relu() { return }
      func.func private @acme() { return }
      func.func private @quoted() { return }
      "x.call"() {activation = "relu", call_target_name = "Sharding", s = "<@quoted>"} : () -> ()
      "x.op"() {k = "n1"} : () -> ()
      "torch.operator"() {name = "onnx.Erf"} : () -> ()
      {-# external_resources: {mlir_reproducer: {pipeline: "builtin.module(cse)"}} #-}""")
    assert not is_private() and "@n1" not in text
    for word in "@sinf", "@relu", "@quoted", '"Sharding"', '"onnx.Erf"':
        assert word in text
    listed = set(re.findall("'(.*?)'", anonymous.notes))
    assert listed >= {"sinf", "relu", "Sharding", "<@quoted>", "n1", "builtin.module(cse)"}
    assert "onnx.Erf" not in listed


def test_custom_syntax_of_unknown_dialects():
    model = mlattr.loads("""
      sdy.mesh @mesh = <["x"=2]>
      flow.executable private @acme_0 { builtin.module { func.func @acme_1() { return } } }
      util.func public @main(%x: !hal.buffer_view) {
        hal.buffer_view.assert<%x : !hal.buffer_view> message("acme_x") shape([%c2])
        %0 = hal.tensor.import %x "acme_input" : !hal.buffer_view -> tensor<2xf32>
        %1 = stablehlo.custom_call @Sharding(%0) {called_computations = [@acme_1]} : (f32) -> f32
        %2 = stablehlo.composite "odml.norm" %1 {decomposition = @acme_0::@acme_1} : (f32) -> f32
        stablehlo.custom_call @Sharding(%0) : (f32) -> ()
        call @acme_1() : () -> ()
        %3 = torch.operator "onnx.Pad"(%2) {torch.onnx.mode = "edge"} : (f32) -> f32
        "x.op"() {name = "acme_op"} : () -> ()
        %4 = stream.parameter.load "acme"::"acme.w"[%3] : !stream.resource<constant>
        %5 = stablehlo.slice %4 [0:4:2] : (f32) -> f32
        %str = torch.constant.str "floor"
      }""")
    [note] = model.strip_weights(anonymous=True)
    assert b"acme" not in model.tobytes()
    assert re.findall("'(.*?)'", note) == ["Sharding", "edge", "floor", "main", "odml.norm", "x"]
    assert b'@Sharding(%0) {called_computations = [@n2]}' in model.tobytes()
    assert b"@n1::@n2" in model.tobytes() and b'"onnx.Pad"' in model.tobytes()


@pytest.mark.parametrize("place", ['loc("/home/acme/m.py":3:1)', 'loc("acme"("m.py":3:1))'])
def test_a_pretty_location_stops_it(tool, mlir_opt, place):
    Path("m").write_text(mlir_opt("--mlir-print-debuginfo", "--mlir-pretty-debuginfo",
                                  text=f"%0 = arith.constant 1 : i32 {place}"))
    assert "pretty-debuginfo" in tool("strip", "m", "--anonymous", "-o", "out", status=1).err
    tool("strip", "m", "--anonymous", "--allow-leftovers", "-o", "out")


def test_a_path_without_quotes_stops_it(tool):
    Path("m").write_text('a.op\n"x.y"() {a = #x.b</home/acme/m>} : () -> ()')
    assert "line 2" in tool("strip", "m", "--anonymous", "-o", "out", status=1).err


def test_the_program_of_an_anonymous_document_is_anonymous(anonymous):
    anonymous(NAMED)
    model = mlattr.load("m")
    model.strip_weights(anonymous=True)
    assert "acme" not in model.root.get_asm().lower()
    model.root.clone().save("again")
    assert not is_private("again")


# Floats

FLOATS = [
    "$ : f32", "$ : f64", "[$]", "array<f32: 1.0, $>", "array<f64: $>",
    "dense<$> : tensor<f32>", "dense<$> : tensor<9xf64>", "dense<[$]> : tensor<1xf32>",
    "dense<($, 1.0)> : tensor<complex<f32>>", "#x.a<$>", "!quant.uniform<i8:f32, $:3>",
    "!quant.uniform<i8:f32:0, {0.5, $}>", "!quant.calibrated<f32<0.0:$>>",
    "tensor<2x2x!quant.uniform<i8:f32:{0:1, 1:2}, {{$}, {0.5}}>>",
]


def test_a_learned_float_is_rounded_wherever_it_is(anonymous, mlir_opt):
    def program(number):
        return "".join(f'"x.op"() {{a = {form.replace("$", number)}}} : () -> ()\n'
                       for form in FLOATS)

    assert anonymous(program("2.6592603")) == mlir_opt("--mlir-print-local-scope",
                                                       text=program("2.660000e+00"))
    assert "2.66" in anonymous('"x.op"() {a = 2.6592603 : f80} : () -> ()')
    assert "2.66" in anonymous('"x.op"() {a = 0x402A3152 : f32} : () -> ()')


@pytest.mark.parametrize("shape", ["", "1x"])
def test_a_scalar_in_a_resource_is_rounded(anonymous, shape):
    """iree-import-onnx puts every tensor into a resource."""
    anonymous(f'"x.op"() {{a = dense_resource<k> : tensor<{shape}f32>}} : () -> ()\n'
              '{-# dialect_resources: {builtin: {k: "0x0400000052312A40"}} #-}')
    assert [np.asarray(x).item() for x in mlattr.load("out").values()] == [np.float32(2.66)]
    assert "kept 1 scalar" in anonymous.notes
    assert not any(x in Path("out").read_bytes() for x in (b"52312A40", bytes.fromhex("52312A40")))


PLAIN = [np.pi, 2**0.5, np.log(2), 1 / np.log(2), 1 / 255, 2 / 3, 384**-0.5, 3072**-0.5, 1 / 12544,
         (2 / np.pi) ** 0.5, 0.044715, 50257, 2.0**-20, 65504, np.finfo("f4").min, 1e-12, np.inf]


def test_a_plain_number_stays():
    plain = np.float32(PLAIN)
    learned = np.random.default_rng(0).uniform(0.001, 3, 300).astype("f4")
    model = mlattr.loads("".join(f'a.c dense<"0x{x.tobytes().hex()}"> : tensor<f32>\n'
                                 for x in [*plain, *learned]))
    assert "317 scalars" in model.strip_weights(anonymous=True)[0]
    found = [np.asarray(value).item() for value in mlattr.loads(model.tobytes()).values()]
    assert found == [*plain, *np.float32([f"{x:.2e}" for x in learned])]


# JAX

Pair = collections.namedtuple("Pair", "acme_left acme_right")
jax.export.register_namedtuple_serialization(Pair, serialized_name="acme.Pair")


@pytest.fixture(scope="module")
def exported():
    @jax.jit
    def acme_layer(x):
        with jax.named_scope("acme_scope"):
            return x * 2.6592603

    def acme_forward(acme_p):
        parts = [x * (i + 1) for i, x in enumerate(jax.tree.leaves(acme_p))]
        return {"acme_sum": Pair(acme_layer(sum(parts)), parts[0])}

    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("2*acme_batch, 3"), "f4")
    arguments = {f"acme{i}": shape for i in range(10)} | {"acme_last": [shape]}
    return jax.export.export(jax.jit(acme_forward))(arguments)


@pytest.mark.parametrize("way", ["tool", "root"])
def test_a_jax_export_still_runs(tool, exported, way):
    Path("m").write_bytes(exported.serialize())
    if way == "tool":
        tool("strip", "m", "--anonymous", "-o", "out")
    else:
        model = mlattr.load("m")
        model.strip_weights(anonymous=True)
        model.root.clone().save("out")
    assert not is_private() and b"test_anonymous" not in Path("out").read_bytes()

    again = jax.export.deserialize(bytearray(Path("out").read_bytes()))
    leaves = [np.full((4, 3), i, "f4") for i in range(11)]
    arguments, _ = jax.tree.unflatten(again.in_tree, leaves)
    assert isinstance(arguments[0][max(arguments[0])], list)
    total, _ = jax.tree.leaves(again.call(*arguments))
    assert np.allclose(total, 2.66 * sum(i * (i + 1) for i in range(11)), rtol=1e-6)


@pytest.mark.parametrize("form", ["stablehlo", "vhlo"])
def test_the_texts_of_a_jax_export(tool, exported, form):
    if form == "vhlo":
        Path("m.mlirbc").write_bytes(exported.mlir_module_serialized)
        tool("convert", "m.mlirbc", "-o", "m.mlir")
    else:
        Path("m.mlir").write_text(exported.mlir_module())
    tool("strip", "m.mlir", "--anonymous", "-o", "out")
    text = Path("out").read_text()
    assert not is_private() and "2.659" not in text
    assert "jax.result_info" in text and "main" in text and "shape_assertion" in text


def test_the_scales_and_floats_of_an_artifact_are_rounded(tool):
    def program(number):
        return f"""
          !a = tensor<2x!quant.uniform<i8:f32, {number}:3>>
          !b = tensor<2x!quant.uniform<i8:f32:0, {{0.5, {number}}}>>
          func.func @main(%a: !a, %b: !b) -> (!a, !b) attributes {{x.gain = {number} : f32}} {{
            return %a, %b : !a, !b
          }}"""

    with make_ir_context() as context:
        old, expected = (stablehlo.serialize_portable_artifact_str(program(x), "1.9.0")
                         for x in ("2.6592603", "2.66"))
        Path("m").write_bytes(old)
        assert "1 scalar and 3 scales" in tool("strip", "m", "--anonymous", "-o", "out").err
        found, expected = (str(stablehlo.deserialize_portable_artifact(context, data))
                           for data in (Path("out").read_bytes(), expected))
    assert found == expected and found.count("2.66") >= 3


# IREE

PARAMETERS = """
util.global private @acme_w = #flow.parameter.named<"model"::"acme.w"> : tensor<300xf32>
util.global private @acme_b = #flow.parameter.named<"model"::"acme.b"> : tensor<300xf32>
util.func public @main() -> tensor<300xf32> {
  %w = util.global.load @acme_w : tensor<300xf32>
  %b = util.global.load @acme_b : tensor<300xf32>
  %0 = arith.addf %w, %b : tensor<300xf32>
  util.return %0 : tensor<300xf32>
}"""


@pytest.mark.parametrize("form", ["text", "bytecode"])
def test_an_archive_gets_the_same_pseudonyms(tool, form):
    Path("m").write_text(PARAMETERS)
    if form == "bytecode":
        iree("opt", "m", "--emit-bytecode", "-o", "m")
    save_file({"acme.w": DATA, "acme.b": DATA * 0 + 100, "acme.unused": DATA}, "w.safetensors")
    tool("strip", "m", "--parameters", "w.safetensors", "--fill=random", "--anonymous",
         "--keep=acme_b", "--archive", "out.irpa", "-o", "out")
    assert not is_private() and not is_private("out.irpa")
    assert DATA[:4].tobytes() not in Path("out.irpa").read_bytes()
    total = run_with_iree("out", "--parameters=model=out.irpa")
    assert 99 < total.mean() < 101 and 0.5 < total.std() < 1.5


SMALL_PARAMETERS = """
util.global private @acme_t = #flow.parameter.named<"model"::"acme.t"> : tensor<f32>
util.global private @acme_i = #flow.parameter.named<"model"::"acme.i"> : tensor<i32>
util.func public @main() -> tensor<f32> {
  %t = util.global.load @acme_t : tensor<f32>
  %i = util.global.load @acme_i : tensor<i32>
  %0 = tensor.extract %t[] : tensor<f32>
  %1 = tensor.extract %i[] : tensor<i32>
  %f = arith.sitofp %1 : i32 to f32
  %2 = arith.mulf %0, %f : f32
  %3 = tensor.from_elements %2 : tensor<f32>
  util.return %3 : tensor<f32>
}"""


@pytest.mark.parametrize("archive", [[], ["--archive", "out.irpa"]], ids=["inline", "archive"])
def test_a_fill_keeps_parameters_that_are_no_weights(tool, archive):
    Path("m").write_text(SMALL_PARAMETERS)
    save_file({"acme.t": np.array(2.6592603, "f4"), "acme.i": np.array(2, "i4")}, "w.safetensors")
    tool("strip", "m", "--parameters", "w.safetensors", "--fill=random", "--anonymous", *archive,
         "-o", "out")
    result = run_with_iree("out", *["--parameters=model=out.irpa"] * bool(archive))
    assert not is_private() and result == pytest.approx(2.66 * 2, rel=1e-6)
