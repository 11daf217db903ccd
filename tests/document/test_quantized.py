"""Quantized and packed constants through the tool and Python, judged by numpy."""

import contextlib
import json
import re
from pathlib import Path

import mlattr
import numpy as np
import pytest

U8 = "!quant.uniform<u8<1:255>:f32, 5.000000e-01:128>"
ROWS = "!quant.uniform<i8:f32:0, {2.000000e+00:1,4.000000e+00}>"
BIAS = "!quant.uniform<i32:f32, 2.500000e-01>"

MODEL = f"""
!u8 = {U8}
%u8 = "q.const"() {{value = dense<[-76, -128, 1, 127]> : tensor<4xi8>}} : () -> tensor<4x!u8>
  loc("u8")
%rows = "q.const"() {{value = dense<[[3, 5], [1, -1]]> : tensor<2x2xi8>}}
  : () -> tensor<2x2x{ROWS}> loc("rows")
%bias = "q.const"() {{value = dense<[4, -70000]> : tensor<2xi32>}} : () -> tensor<?x{BIAS}>
  loc("bias")
%blob = "q.const"() {{value = dense_resource<blob> : tensor<2x!u8>}} : () -> i1
%plain = "q.const"() {{value = dense<[1.5, 2.5]> : tensor<2xf32>}} : () -> tensor<2xf32>
  loc("plain")
{{-# dialect_resources: {{builtin: {{blob: "0x01000000B402"}}}} #-}}
"""
REAL = {"u8": [26, 0, -63.5, -0.5], "rows": [[4, 8], [4, -4]], "bias": [1, -17500],
        "blob": [26, -63], "plain": [1.5, 2.5]}


@pytest.fixture(params=["text", "bytecode"])
def model(request, tool, mlir_opt):
    Path("m").write_text(MODEL)
    if request.param == "bytecode":
        mlir_opt("--emit-bytecode", "-o", "m", text=MODEL)
    return "m"


def listing(tool, *arguments):
    return {row["name"]: row for row in json.loads(tool("list", "--json", *arguments).out)}


def test_a_listing_has_types_and_real_statistics(tool, model):
    rows = listing(tool, model, "--stats")
    assert {name: row["quantization"] for name, row in rows.items()} == {
        "u8": U8, "rows": ROWS, "bias": BIAS, "blob": U8, "plain": None}
    for name, real in REAL.items():
        assert (rows[name]["min"], rows[name]["max"]) == (np.min(real), np.max(real))
        assert rows[name]["weight"]
    assert "4 quantized constants are of real values" in tool("list", "--stats", model).out


def test_python_gives_real_values(model):
    *quantized, plain = mlattr.load(model).constants
    for constant in quantized:
        assert constant.dequantize().tolist() == REAL[constant.name]
        assert constant.statistics().min == np.min(REAL[constant.name])
    assert quantized[0].quantization == mlattr.Type.parse(U8) and plain.quantization is None
    with pytest.raises(mlattr.Error, match="'plain'.*not quantized"):
        plain.dequantize()


@pytest.mark.parametrize("operation", [
    '"q.pool"(%x) {strides = dense<[1, 2]> : tensor<2xi32>} : (i1) -> tensor<2x!q>',
    '"q.fill"() {shape = dense<[3, 4]> : tensor<2xi32>} : () -> tensor<3x4x!q>',
    '"q.fill"() {shape = dense<[3, 4]> : tensor<2xi32>} : () -> tensor<12x!q>',
    '"q.const"() {value = dense<[3, 4]> : tensor<2xi64>} : () -> tensor<2x!q>',
])
def test_options_are_not_quantized(operation):
    [constant] = mlattr.loads(f"!q = {U8}\n%0 = {operation}").constants
    assert constant.quantization is None and not constant.is_weight


@pytest.mark.parametrize("type, stored", [(U8, "i8"), (ROWS, "i8"), (BIAS, "i32"),
                                          ("!quant.uniform<i4:bf16, 0.1:-3>", "i4")])
def test_stablehlo_and_its_artifacts(tool, type, stored):
    stablehlo = pytest.importorskip("jaxlib.mlir.dialects.stablehlo")
    text = f"""func.func @main() -> tensor<2x3x{type}> {{
      %0 = stablehlo.constant() {{value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3x{stored}>}}
        : () -> tensor<2x3x{type}>
      return %0 : tensor<2x3x{type}>
    }}"""
    Path("source.mlir").write_text(text)
    Path("vhlo.mlirbc").write_bytes(stablehlo.serialize_portable_artifact_str(text, "1.0.0"))
    tool("convert", "vhlo.mlirbc", "-o", "vhlo.mlir")
    for path in "source.mlir", "vhlo.mlirbc", "vhlo.mlir":
        [constant] = mlattr.load(path).constants
        assert constant.quantization == mlattr.Type.parse(type) and constant.is_weight

    [line] = re.findall(r'%0 = "vhlo.constant.*>>', Path("vhlo.mlir").read_text())
    for end in range(line.index("->"), len(line) - 1):
        with contextlib.suppress(mlattr.InvalidError):  # most of these are known to be cut short
            assert mlattr.loads(line[:end]).constants[0].quantization is None


def test_show_says_which_values_it_gives(tool, model):
    real = tool("show", model, "u8").out
    assert f"real values of {U8}" in real and "min -63.5, max 26," in real
    assert "[   26,     0, -63.5,  -0.5]" in real and "-76" not in real
    assert "min -4, max 4," in tool("show", model, "rows", "--slice", "1").out

    stored = tool("show", model, "u8", "--stored").out
    assert f"stored integers of {U8}" in stored and "-76" in stored and "max 127," in stored


def test_scales_that_do_not_suit_spoil_only_real_values(tool):
    Path("m").write_text(f"%w = q.const dense<[1, 2, 3]> : tensor<3xi8> -> tensor<3x{ROWS}>")
    assert "needs 3 scales" in tool("show", "m", "w", status=1).err
    done = tool("extract", "m", "w", "--dequantize", "-o", "w.safetensors", status=1)
    assert "needs 3" in done.err
    assert "[1, 2, 3]" in tool("show", "m", "w", "--stored").out


def test_real_values_go_back_only_as_such(tool, model):
    assert "real values of 4" in tool("extract", model, "--dequantize", "-o", "r.safetensors").err
    assert "stored integers of 4" in tool("extract", model, "-o", "q.safetensors").err
    assert {name: view.tolist() for name, view in mlattr.load_safetensors("r.safetensors").items()
            } == REAL
    tool("strip", model, "-o", "small")

    for source, flags in ("r.safetensors", ["--quantize"]), ("q.safetensors", []):
        tool("replace", "small", "--from", source, *flags, "-o", "again")
        assert dict(mlattr.load("again")) == dict(mlattr.load(model))
    tool("replace", "small", "--from=q.safetensors", "--quantize", "-o", "no", status=1)

    # These floats are whole, so they would convert.
    for target, source in ("r.npy", "rows=r.npy"), ("one.safetensors", "--from=one.safetensors"):
        tool("extract", model, "rows", "--dequantize", "-o", target)
        assert "--quantize" in tool("replace", "small", source, "-o", "no", status=1).err
    assert np.load("r.npy").tolist() == REAL["rows"] and not Path("no").exists()


def test_quantizing_rounds_to_even_and_counts_what_it_clamps(tool, model):
    np.save("w.npy", np.array([0.25, 0.75, -64, 1e9]))
    done = tool("replace", model, "u8=w.npy", "--quantize", "-o", "new")
    assert "quantized 4 values, and clamped 2" in done.err
    assert np.asarray(mlattr.load("new")["u8"]).view("u1").tolist() == [128, 130, 1, 255]

    for wrong, cause in (np.full(4, np.nan), "NaN"), (np.zeros(3), "shape"):
        np.save("w.npy", wrong)
        assert cause in tool("replace", model, "u8=w.npy", "--quantize", "-o", "no", status=1).err


def test_python_quantizes(model):
    document = mlattr.load(model)
    assert document.update({"blob": [1.0, 99.0], "plain": [3, 4]}, quantize=True) == 1
    document.save_safetensors("r.safetensors", dequantize=True)
    assert mlattr.load_safetensors("r.safetensors")["blob"].tolist() == [1, 63.5]

    document["blob"] = np.uint8([200, 3])
    document["rows"] = [[1, 2], [3, 4]]
    assert document["blob"].view.tolist() == [200, 3]
    with pytest.raises(mlattr.Error, match="takes integers"):
        document["rows"] = np.ones((2, 2))
    with pytest.raises(mlattr.Error, match="real values are floats"):
        document.update({"rows": [[1, 2], [3, 4]]}, quantize=True)


@pytest.mark.parametrize("old, new", [("4.000000e+00", "1.0"), ("e+00:1,", "e+00:2,")])
@pytest.mark.parametrize("options", [[], ["--map=names.json"]])
def test_integers_do_not_go_under_other_scales(tool, model, old, new, options):
    Path("other").write_text(MODEL.replace(old, new))
    Path("names.json").write_text('{"rows": "rows"}')
    tool("extract", model, "-o", "q.safetensors")
    tool("replace", "other", "--from=q.safetensors", *options, "--by-name", "-o", "new")
    done = tool("replace", "other", "--from=q.safetensors", *options, "-o", "new", status=1)
    assert "'rows'" in done.err and "other scales" in done.err

    tool("extract", model, "--dequantize", "-o", "r.safetensors")
    tool("replace", "other", "--from=r.safetensors", "--quantize", "-o", "new")
    assert mlattr.load("new").lookup("rows").dequantize().tolist() == REAL["rows"]


def test_stored_floats_are_told_from_real_values(tool):
    Path("m").write_text('%w = "q.const"() {value = dense<[1.0, 2.0, -4.0]> : tensor<3xf8E4M3FN>}'
                         " : () -> tensor<3x!quant.uniform<f8E4M3FN:f32, 0.5>>")
    tool("extract", "m", "-o", "q.safetensors")
    tool("extract", "m", "--dequantize", "-o", "r.safetensors")
    assert mlattr.load_safetensors("r.safetensors")["w"].tolist() == [0.5, 1, -2]

    tool("strip", "m", "-o", "small")
    for right, wrong, flags in ("q", "r", []), ("r", "q", ["--quantize"]):
        tool("replace", "small", f"--from={right}.safetensors", *flags, "-o", "again")
        assert dict(mlattr.load("again")) == dict(mlattr.load("m"))
        done = tool("replace", "small", f"--from={wrong}.safetensors", *flags, "-o", "no", status=1)
        assert "--quantize" in done.err


@pytest.mark.parametrize("result", [
    "tensor<2x!quant.uniform<i8:f32, 0.0>>", "tensor<2x!quant.novel<i8, 0.0>>",
    "!vhlo.tensor_v1<2x!vhlo.quant_v1<!vhlo.i8_v1:!vhlo.f32_v1, 0.0:0, -128:127, 1>>",
])
def test_a_type_that_cannot_be_read_still_counts_as_quantized(tool, result):
    text = f'%w = "q.const"() {{value = dense<[1, 2]> : tensor<2xi32>}} : () -> {result}'
    Path("m").write_text(text)
    [constant] = mlattr.load("m").constants
    assert isinstance(constant.quantization, mlattr.OpaqueType) and constant.is_weight
    assert listing(tool, "m")["w"]["quantization"] == str(constant.quantization)

    np.save("real.npy", np.float32([1, 2]))
    for command in (["show", "m", "w"], ["list", "m", "--stats"],
                    ["extract", "m", "w", "--dequantize", "-o", "r.safetensors"],
                    ["extract", "m", "--dequantize", "-o", "r.npy"],
                    ["replace", "m", "w=real.npy", "--quantize", "-o", "no"]):
        assert "cannot read scales" in tool(*command, status=1).err
    assert "--quantize" in tool("replace", "m", "w=real.npy", "-o", "no", status=1).err
    assert "[1, 2]" in tool("show", "m", "w", "--stored").out
    assert "left out" in tool("extract", "m", "--dequantize", "-o", "r.safetensors").err
    assert not mlattr.load_safetensors("r.safetensors")

    Path("other").write_text(text.replace("0.0", "-1.0"))
    tool("extract", "m", "-o", "q.safetensors")
    tool("replace", "m", "--from=q.safetensors", "-o", "new")
    done = tool("replace", "other", "--from=q.safetensors", "-o", "no", status=1)
    assert "other scales" in done.err


def test_bytecode_with_a_type_without_scales_counts_as_quantized(tool, mlir_opt):
    mlir_opt("--emit-bytecode", "-o", "m", text='%0 = "q.const"() {value = dense<[1, 2]> : '
             "tensor<2xi8>} : () -> tensor<2x!quant.any<i8>>")
    [constant] = mlattr.load("m").constants
    assert str(constant.quantization) == "!quant.any<i8>"
    with pytest.raises(mlattr.Error, match="cannot read scales from !quant.any<i8>"):
        constant.statistics()


def test_quantized_elements_become_a_blob_of_zeros(tool, model):
    tool("strip", model, "--fill", "zeros", "-o", "zeros")
    assert mlattr.load("zeros")["blob"].view.tolist() == [0, 0]

    tool("extract", model, "blob", "-o", "w.safetensors")
    tool("extract", "zeros", "blob", "-o", "w.safetensors", status=1)
    document = mlattr.load(model)
    document.update(mlattr.load_safetensors("w.safetensors"))
    assert not document.lookup("blob").is_edited


def test_inline_elements_of_a_quantized_type_are_strings(tool):
    Path("m").write_text(f'%w = q.const dense<"0x0102"> : tensor<2x{U8}>')
    assert listing(tool, "m", "--stats")["w"]["quantization"] is None
    assert '"0x0102"' in tool("show", "m", "w").out


def test_diff_measures_real_values(tool):
    Path("a").write_text(MODEL)
    Path("b").write_text(MODEL.replace("-76, -128", "-76, 127"))
    done = tool("diff", "a", "b", status=1)
    assert "1 of 4 elements differ, largest error 0.5 in real values" in done.out
    tool("diff", "a", "b", "--atol=0.5")
    tool("diff", "a", "b", "--atol=0.4", status=1)

    # f32 cannot tell these apart.
    Path("a").write_text(MODEL.replace("-70000", str(2**30)))
    Path("b").write_text(MODEL.replace("-70000", str(2**30 + 1)))
    assert "1 of 2 elements differ" in tool("diff", "a", "b", status=1).out


def write_trained(stored, type):
    tensor = f"tensor<{stored.size}x"
    Path("m").write_text(f'%w = q.const dense<"0x{stored.tobytes().hex()}"> : {tensor}i8> '
                         f"-> {tensor}{type}>")


def test_a_random_fill_keeps_the_real_range_and_overwrites_nothing(tool):
    write_trained(np.random.default_rng(0).integers(100, 157, 4096).astype("u1"), U8)
    tool("strip", "m", "--fill", "random", "-o", "filled")
    statistics = mlattr.load("filled").constants[0].statistics()
    assert (statistics.min, statistics.max) == (-14, 14)

    for flags in [], ["--dequantize"]:
        tool("extract", "m", *flags, "--force", "-o", "w.safetensors")
        assert "stripped" in tool("extract", "filled", *flags, "-o", "w.safetensors", status=1).err


def test_the_manual_is_right(tool, root, capsys):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (root / "docs/quantized.md").read_text(), re.S))
    Path("model.mlir").write_text(blocks["mlir"])
    for command in blocks["sh"].splitlines():
        tool(*command.split()[1:])
    assert Path("again.mlir").read_text() == blocks["mlir"]

    exec(blocks["python"], {})
    assert capsys.readouterr().out == "(0.5,)\n1\n"


def pack(values, width):
    bits = np.unpackbits(values.astype("u1")[:, None], axis=1, count=width, bitorder="little")
    return np.packbits(bits.ravel(), bitorder="little").tobytes()


@pytest.mark.parametrize("form", ["text", "bytecode"])
@pytest.mark.parametrize("element, width, low", [
    ("si4", 4, -8), ("ui4", 4, 0), ("si2", 2, -2), ("ui2", 2, 0),
    ("!quant.uniform<i4:f32, 1.0>", 4, -8),
])
def test_packed_blobs_stay_packed(tool, mlir_opt, form, element, width, low):
    old, new = np.random.default_rng(0).integers(low, low + 2**width, (2, 101))
    digits = pack(old, width).hex()
    text = (f'%0 = "x.c"() {{value = dense_resource<k> : tensor<101x{element}>}} : () -> i1\n'
            f'{{-# dialect_resources: {{builtin: {{k: "0x01000000{digits}"}}}} #-}}')
    Path("m").write_text(text)
    if form == "bytecode":
        mlir_opt("--emit-bytecode", "-o", "m", text=text)

    def blob(path):
        assert listing(tool, path)["k"]["size"] == len(pack(old, width))
        return bytes.fromhex(mlir_opt(path).partition('k: "0x')[2].partition('"')[0])[4:]

    assert f"min {low}, max {low + 2**width - 1}," in tool("show", "m", "k").out
    tool("extract", "m", "-o", "old.npy")
    assert np.array_equal(np.load("old.npy"), old)

    np.save("new.npy", new)
    tool("extract", "m", "-o", "old.safetensors")
    tool("strip", "m", "-o", "small")
    for start in "m", "small":
        for source, values in ("k=new.npy", new), ("--from=old.safetensors", old):
            tool("replace", start, source, "-o", "out")
            assert blob("out") == pack(values, width)

    tool("strip", "m", "--fill", "random", "-o", "out")
    assert blob("out") != pack(old, width)
    assert set(mlattr.load("out")["k"].view.convert("i8").tolist()) == set(old)


def test_raw_records_take_the_type_of_their_constant(tool):
    Path("m").write_text("%w = x.c dense<0.0> : tensor<2xbf16>\n"
                         "%h = x.c dense<0.0> : tensor<2xf32>")
    np.save("w.npy", np.uint16([0x3FC0, 0xC010]).view("V2"))
    tool("replace", "m", "w=w.npy", "-o", "new")
    assert mlattr.load("new")["w"].view.convert("f32").tolist() == [1.5, -2.25]
    tool("replace", "m", "h=w.npy", "-o", "new", status=1)
