"""What `strip` removes, what it leaves, and what it refuses to leave."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import mlattr

RANDOM = np.random.default_rng(1)
DATA = RANDOM.standard_normal(400).astype("f4")
HEX = DATA.tobytes().hex().upper()
NUMBERS = ", ".join(f"{x:e}" for x in DATA)


def blobs(**digits):
    entries = ", ".join(f'{key}: "0x04000000{value}"' for key, value in digits.items())
    return f"\n{{-# dialect_resources: {{builtin: {{{entries}}}}} #-}}\n"


@pytest.fixture(params=["text", "bytecode"])
def write(request, mlir_opt, tool):
    """Writes a model as `m`, in each format."""

    def run(text):
        Path("m").write_text(text)
        if request.param == "bytecode":
            mlir_opt("--emit-bytecode", "-o", "m", text=text)

    run.is_text = request.param == "text"
    return run


def holds(path, array=DATA):
    content = Path(path).read_bytes()
    return array.tobytes() in content or array.tobytes().hex().upper().encode() in content


MODEL = f"""
memref.global @bias : memref<2xf32> = {{}}
memref.global @kernel : memref<400xf32> = {{}}
memref.global @shape : memref<2xi64> = dense<[3, 4]>
memref.global @scale : memref<9xf32> = dense<0.5>
"x.op"(%0) {{{{groups = dense<{list(range(100))}> : tensor<100xi64>}}}} : (i8) -> ()
%0 = "x.source"() : () -> i8
"""
FULL = MODEL.format("dense<[1.0, 2.0]>", "dense_resource<k>") + blobs(k=HEX)


@pytest.mark.parametrize("options, bias, kernel, summary", [
    ([], "dense<0.0>", "dense_resource<k>", "2 of 2"),
    (["--zeros"], "dense<0.0>", "dense<0.0>", "2 of 2"),
    (["--fill=zeros"], "dense<0.0>", "dense<0.0>", "2 of 2"),
    (["--min-size=9"], "dense<[1.0, 2.0]>", "dense_resource<k>", "1 of 2"),
    (["--keep=b*"], "dense<[1.0, 2.0]>", "dense_resource<k>", "1 of 2"),
])
def test_weights_go_and_structure_stays(write, tool, mlir_opt, options, bias, kernel, summary):
    write(FULL)
    notes = tool("strip", "m", *options, "-o", "out").err
    assert mlir_opt("out") == mlir_opt(text=MODEL.format(bias, kernel))
    assert not holds("out") and f"stripped {summary} weights" in notes
    assert re.search(r"kept 2 integer tensors.*: shape, \w", notes)


@pytest.mark.parametrize("options, status", [
    (["--keep=typo*"], 1), (["--fill=ones"], 2), (["--seed=1"], 2), (["--archive=a"], 2),
    (["--fill=random", "--zeros"], 2), (["--fill=random", "--seed=-1"], 2),
])
def test_wrong_options_write_nothing(tool, options, status):
    Path("m").write_text(FULL)
    tool("strip", "m", *options, "-o", "out", status=status)
    assert not Path("out").exists()


def test_a_blob_that_nothing_uses_goes(write, tool, mlir_opt):
    small = DATA[:2].tobytes().hex()
    text = "memref.global @a : memref<2xi32> = dense_resource<used>\n"
    write(text + '"x.op"() {k = dense_resource<gone> : tensor<400xf32>} : () -> ()'
          + blobs(used=small, gone=HEX))
    content = Path("m").read_bytes()
    if write.is_text:
        content = content.replace(b"dense_resource<gone>", b"dense<0.0>")
    else:
        # The code of a resource's entry becomes that of a unit attribute.
        [constant] = mlattr.load("m").select("gone")
        content = content[:constant.offset] + b"\x0f" + content[constant.offset + 1:]
    Path("m").write_bytes(content)
    assert holds("m") and "gone" not in mlattr.load("m")
    tool("strip", "m", "-o", "out")
    assert not holds("out") and mlattr.load("out")["a"].view.tobytes() == DATA[:2].tobytes()


def test_the_scales_of_a_type_stay(write, tool, mlir_opt):
    rows = ", ".join(f"{{{0.5 + i}:{i % 7}}}" for i in range(300))
    type = f"tensor<300x2x!quant.uniform<i8:f32:{{0:1, 1:2}}, {{{rows}}}>>"
    write(f'%0 = "x.op"() : () -> {type}')
    tool("strip", "m", "-o", "out")
    assert not mlattr.load("m") and mlir_opt("out") == mlir_opt("m")


ESCAPED = "".join(chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:02X}" for b in DATA.tobytes())
HIDDEN = {
    "rows": "[" + ", ".join(f"[{a:e}, {b:e}]" for a, b in DATA.reshape(-1, 2)) + "]",
    "dense rows": "[" + ", ".join(f"array<f32: {', '.join(f'{x:e}' for x in row)}>"
                                  for row in DATA.reshape(-1, 8)) + "]",
    "hex in a string": f'"0x{HEX}"',
    "escapes": f'"{ESCAPED}"',
    "base64": f'"{base64.b64encode(DATA.tobytes()).decode()}"',
    "a dense array": f"array<f32: {NUMBERS}>",
    "an array": "[" + ", ".join(f"{x:e} : f32" for x in DATA) + "]",
    "a dialect's attribute": f"#x.weights<[{NUMBERS}]>",
    "a dialect's type": f"!x.weights<[{NUMBERS}]>",
    "beside a literal": f'#x.pair<dense<[1.0, 2.0]> : tensor<2xf32>, "0x{HEX}">',
    "strings": f'dense<["0x{HEX}", "b"]> : tensor<2x!x.string>',
}


@pytest.mark.parametrize("place", HIDDEN)
def test_data_in_another_spelling_stops_it(write, tool, place):
    write(f'"x.nop"() : () -> ()\n"x.op"() {{k = {HIDDEN[place]}}} : () -> ()')
    message = tool("strip", "m", "-o", "out", status=1).err
    assert ("line 2" if write.is_text else "byte ") in message and not Path("out").exists()
    tool("strip", "m", "--allow-leftovers", "-o", "out")


@pytest.mark.parametrize("text", [
    f'"x.op"() : () -> ()\n{{-# external_resources: {{x: {{k: "0x04000000{HEX}"}}}} #-}}',
    '"x.op"() {k = dense_resource<k> : tensor<400x!x.word>} : () -> ()' + blobs(k=HEX),
], ids=["a tool's resource", "elements of a dialect"])
def test_a_blob_that_is_not_understood_stops_it(write, tool, text):
    write(text)
    assert "--allow-leftovers" in tool("strip", "m", "-o", "out", status=1).err


def test_floats_in_dense_arrays_count_over_the_file(write, tool):
    def arrays(count):
        return "".join(f'"x.conv"() {{bias = array<f32: {", ".join(f"{x:e}" for x in row)}>}}'
                       " : () -> ()\n" for row in DATA[:count].reshape(-1, 8))

    write(arrays(248))
    tool("strip", "m", "-o", "out")
    write(arrays(256))
    assert "dense arrays" in tool("strip", "m", "-o", "out", status=1).err


@pytest.mark.parametrize("name, count, status", [
    ("packed", 255, 0), ("packed", 256, 1), ("segment_sizes", 256, 0),
])
def test_a_large_integer_attribute_must_be_a_known_one(write, tool, name, count, status):
    write(f'%0 = "x.in"() : () -> i8\n"x.op"(%0) {{{name} = dense<{list(range(count))}>'
          f" : tensor<{count}xi32>}} : (i8) -> ()")
    assert ("--allow-leftovers" in tool("strip", "m", "-o", "out", status=status).err) == status
    tool("strip", "m", "--allow-leftovers", "-o", "out")
    assert Path("out").read_bytes() == Path("m").read_bytes()


def test_an_executable_stops_it_and_is_never_spoiled(write, tool):
    write(f'"hal.executable.binary"() {{data = dense<"0x{HEX}"> : vector<1600xi8>}} : () -> ()')
    assert "executable" in tool("strip", "m", "-o", "out", status=1).err
    assert "executable" in tool("strip", "m", "--allow-leftovers", "-o", "out").err
    assert holds("out")


def test_it_counts_the_scalars_and_scales_that_stay(write, tool):
    type = "tensor<3x!quant.uniform<i8:f32:0, {0.1, 0.2, 0.3}>>"
    write(f'%0 = "x.op"() {{a = 0.7 : f32, b = dense<0.9> : tensor<f32>}} : () -> {type}\n'
          f'"x.op"(%0) : ({type}) -> ()')
    assert "kept 2 scalars and 3 scales" in tool("strip", "m", "-o", "out").err


def test_the_leftover_of_an_earlier_edit_stops_it(tool, mlir_opt):
    mlir_opt("--emit-bytecode", "-o", "m", text=f"""
      memref.global @w : memref<400xf32> = dense<"0x{HEX}">
      emitc.global @v : !emitc.array<400xf32> = dense<"0x{HEX}">""")
    model = mlattr.loads(Path("m").read_bytes().replace(b"emitc", b"other"))
    model["w"] = np.ones(400)
    with pytest.raises(ValueError, match="'w': its old data would stay"):
        model.strip_weights()


def test_prose_and_short_runs_do_not(write, tool):
    prose = "the 2 layers of a net,\\0Aand then some more words " * 200
    write(f'"x.op"() {{a = "{prose}", b = "0x{HEX[:1000]}", c = array<i8: 1, 2>}} : () -> ()'
          + "\n" * 2000 + "//" + "-" * 2000)
    tool("strip", "m", "-o", "out")


@pytest.mark.parametrize("text", [
    "".join(f"// {x:e}, {x:e},\n" for x in DATA) + "a.op",
    f'a.op\n{{-# dialect_resources: {{x: {{k: "0x04000000{HEX}"}}}} #-}}',
    f'%0 = a.c dense<"0x{HEX}"> : what',
    "%0 = a.c dense_resource<k> : what" + blobs(k=HEX),
])
def test_data_that_only_text_can_hide(text):
    model = mlattr.loads(text)
    with pytest.raises(ValueError, match="allow_leftovers=True"):
        model.strip_weights()
    assert model.tobytes() == text.encode()


def test_a_weight_that_cannot_be_read_goes(tool):
    Path("m").write_text(f'%w = a.c dense<"0x{HEX}"> : tensor<7xf32>')
    tool("strip", "m", "-o", "out")
    assert Path("out").read_text() == "%w = a.c dense<0.000000e+00> : tensor<7xf32>"


def test_a_sparse_constant_in_hex_has_its_size():
    indices = [[i, 0] for i in range(400)]
    [constant] = mlattr.loads(f'a.c sparse<{indices}, "0x{HEX}"> : tensor<400x9xf32>').constants
    assert constant.size == 400 * (2 * 8 + 4)


# Random values

WEIGHTS = {
    "kernel": (DATA * 0.02, "f32"),
    "outlier": (np.append(DATA, 1000).astype("f4"), "f32"),
    "variance": (np.exp(DATA * 4), "f32"),
    "negative": (-1 - np.abs(DATA), "f32"),
    "near_one": (1 + DATA * 1e-4, "f32"),
    "near_two": (np.float32([1.97, 1.99] * 200), "f32"),
    "extreme": (np.float16([65504, -65504] * 200), "f16"),
    "indices": (RANDOM.integers(5, 9, 400), "i64"),
    "bytes": (RANDOM.integers(-128, 128, 400).astype("i1"), "i8"),
    "unsigned": (RANDOM.integers(200, 256, 400).astype("u1"), "ui8"),
}


def fill(seed=0):
    text = "".join(
        f'%{name} = a.c dense<"0x{array.tobytes().hex()}"> : tensor<{len(array)}x{type}>\n'
        for name, (array, type) in WEIGHTS.items()
    )
    model = mlattr.loads(text)
    model.strip_weights(fill="random", seed=seed)
    return {name: np.asarray(value) for name, value in mlattr.loads(model.tobytes()).items()}


@pytest.mark.parametrize("name", WEIGHTS)
def test_random_values_keep_sign_and_range(name):
    old, new = WEIGHTS[name][0].astype("f8"), fill()[name].astype("f8")
    assert np.isfinite(new).all() and len(set(new)) > 3 and np.mean(old == new) < 0.4
    assert np.abs(new).max() <= np.abs(old).max()
    assert set(np.sign([new.min(), new.max()])) == set(np.sign([old.min(), old.max()]))
    if "i" in WEIGHTS[name][1]:
        assert old.min() <= new.min() < new.max() <= old.max()
    if name in ("kernel", "outlier"):
        assert 0.4 < new.std() / old.std() < 1.2


@pytest.mark.parametrize("hidden, is_mask", [(-np.inf, 1), (-1e4, 1), (-9e3, 0), (1e9, 0)])
def test_a_random_fill_keeps_a_mask(hidden, is_mask):
    mask = np.triu(np.full((40, 40), hidden, "f4"), 1)
    model = mlattr.loads(f'%m = a.c dense<"0x{mask.tobytes().hex()}"> : tensor<40x40xf32>')
    assert model.strip_weights(fill="random") == ["kept 1 mask: m"] * is_mask
    assert np.array_equal(model["m"], mask) == is_mask


@pytest.mark.parametrize("mask, is_mask", [
    (np.tri(9, 12, dtype=bool), 1),
    (np.stack([np.tri(9, k=k, dtype=bool) ^ np.tri(9, k=-3, dtype=bool) for k in (0, 2)]), 1),
    (np.random.default_rng(0).random((9, 12)) < 0.5, 0),
    (np.random.default_rng(0).random((1, 99)) < 0.5, 0),
], ids=["causal", "windows", "learned", "one row"])
def test_a_random_fill_keeps_booleans_in_the_order_of_a_mask(mask, is_mask):
    shape = "x".join(map(str, mask.shape))
    model = mlattr.loads(f"%m = a.c dense<{str(mask.tolist()).lower()}> : tensor<{shape}xi1>")
    assert model.strip_weights(fill="random") == ["kept 1 mask: m"] * is_mask
    assert np.array_equal(model["m"], mask) == is_mask


@pytest.mark.parametrize("size", [12, 100])
def test_anonymous_does_not_round_a_mask_of_booleans(tool, size):
    mask = np.tri(size, dtype=bool)
    model = mlattr.loads(f"%m = a.c dense<false> : tensor<{size}x{size}xi1>")
    model["m"] = mask
    model.save("m")
    done = tool("strip", "m", "--fill=random", "--anonymous", "-o", "out")
    assert "kept 1 mask" in done.err and "stripped 0 of 1" in done.err
    assert np.array_equal(next(iter(mlattr.load("out").values())), mask)


PARAMETERS = """
util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<400xf32>
util.global private @mask = #flow.parameter.named<"model"::"mask"> : tensor<2xf32>
"""


@pytest.mark.parametrize("fill", ["zeros", "random"])
def test_a_fill_can_stay_in_an_archive(tool, fill):
    mask = np.float32([0, -np.inf])
    Path("m").write_text(PARAMETERS)
    save_file({"w": DATA, "mask": mask, "unused": DATA}, "w.safetensors")
    options = ["--parameters", "w.safetensors", "--fill", fill, "-o", "out"]
    assert "--archive" in tool("strip", "m", *options).err
    assert np.array_equal(mlattr.load("out")["mask"], mask) == (fill == "random")

    tool("strip", "m", *options, "--archive", "new.irpa")
    new = mlattr.load("new.irpa")
    assert Path("out").read_text() == PARAMETERS and not holds("new.irpa")
    assert list(new) == ["w", "mask"] and (np.std(new["w"]) > 0.5) == (fill == "random")
    assert np.array_equal(new["mask"], mask) == (fill == "random")


def test_a_spared_parameter_does_not_count_as_filled(tool):
    Path("m").write_text(PARAMETERS)
    done = tool("strip", "m", "--fill=zeros", "--min-size=100", "-o", "out")
    assert Path("out").read_text().count("#flow.parameter") == 1
    assert "put the values of 1 parameter in the file" in done.err


def test_python_fills_parameters_that_have_no_data(tool):
    model = mlattr.loads(PARAMETERS)
    model.strip_weights(fill="random", keep_parameters=True)
    model.save("out", archive="new.irpa")
    assert Path("out").read_text() == PARAMETERS and np.std(mlattr.load("new.irpa")["w"]) > 0


def test_a_fill_does_not_overwrite_the_real_archive(tool):
    Path("m").write_text(PARAMETERS)
    save_file({"w": DATA, "mask": DATA[:2]}, "w.safetensors")
    tool("extract", "m", "--parameters", "w.safetensors", "-o", "real.irpa")
    for options in [], ["--parameters", "real.irpa"], ["--anonymous"]:
        assert "--force" in tool("strip", "m", *options, "--fill=random", "--archive", "real.irpa",
                                 "-o", "out", status=1).err
    assert holds("real.irpa")


def test_the_seed_alone_picks_the_values():
    first = fill(1)
    assert np.array_equal(first["kernel"], fill(1)["kernel"])
    assert not np.any(first["kernel"] == fill(2)["kernel"])
    assert abs(np.corrcoef(first["kernel"], first["negative"])[0, 1]) < 0.2


def test_every_kind_of_weight_gets_values(write, tool, mlir_opt):
    write(f"""
      memref.global @elided : memref<400xf32> = dense_resource<__elided__>
      memref.global @blob : memref<400xf32> = dense_resource<k>
      memref.global @nibbles : memref<400xi4> = dense_resource<absent>
      memref.global @few : memref<40xf32> = sparse<[[1], [2]], [1.0, 2.0]>
      memref.global @waves : memref<2xcomplex<f32>> = dense<[(1.0, 2.0), (3.0, 4.0)]>
      memref.global @huge : memref<1000000000xf32> = sparse<[[1]], [1.0]>{blobs(k=HEX)}""")
    tool("strip", "m", "--fill=random", "-o", "out")
    storages = [mlattr.storage_to_string(c.storage) for c in mlattr.load("out").constants]
    assert storages == ["resource", "resource", "inline", "inline", "inline", "splat"]
    assert not holds("out") and mlir_opt("out") and mlattr.load("out")["elided"].view[0] > 0


@pytest.mark.parametrize("options", [[], ["--zeros"], ["--fill=random", "--seed=77"]])
def test_splitting_twice_loses_nothing(write, tool, options):
    write(f'memref.global @w : memref<400xf32> = dense<"0x{HEX}">')
    tool("extract", "m", "-o", "w.safetensors")
    tool("strip", "m", *options, "-o", "m")
    assert "--force" in tool("extract", "m", "-o", "w.safetensors", status=1).err
    tool("replace", "m", "--from", "w.safetensors", "-o", "m")
    assert holds("m")


# Anonymous models

LOCATED = """// secret: made by someone
#secret_alias = loc("secret.py":1:2)
#wanted = loc("secret_too.py":3:4)
func.func @main(%x: f32 loc("secret_argument")) { // secret remark
  "x.op"() {url = #x.url<https://kept>, text = "// kept loc(kept)"} : () -> () loc(#secret_alias)
  "x.op"() {where = #wanted, also = [loc("secret_value")]} : () -> () loc("main")
  %0 = arith.constant dense<[1, // secret inside
                             2]> : tensor<2xi64> loc(fused<"secret">["secret(", "secret)"])
  return loc(callsite("secret_inner"("secret.py":5:6) at #secret_alias))
} loc(#secret_alias)
"""
ANONYMOUS = """
func.func @main(%x: f32) {
  "x.op"() {url = #x.url<https://kept>, text = "// kept loc(kept)"} : () -> ()
  "x.op"() {where = loc(unknown), also = [loc(unknown)]} : () -> ()
  %0 = arith.constant dense<[1, 2]> : tensor<2xi64>
  return
}
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_anonymous(write, tool, mlir_opt, line_end):
    write(LOCATED.replace("\n", line_end))
    tool("strip", "m", "--anonymous", "-o", "out")
    assert b"secret" not in Path("out").read_bytes()
    assert mlir_opt("out") == mlir_opt(text=ANONYMOUS)

    model = mlattr.load("m")
    model.strip_weights(anonymous=True)
    assert "secret" not in model.root.get_asm()


def test_anonymous_text_keeps_its_chunks_and_loses_commented_data():
    text = f'a.op\n// {HEX}\n// ----- secret\n  // secret\nb.op loc(#l)\n#l = loc("s")'
    model = mlattr.loads(text)
    model.strip_weights(anonymous=True)
    assert model.tobytes() == b"a.op\n// -----\nb.op\n"


def test_a_string_that_an_unknown_operation_may_use_stops_it(tool, mlir_opt):
    mlir_opt("--emit-bytecode", "-o", "m", text='emitc.include "secret" loc("secret")')
    Path("m").write_bytes(Path("m").read_bytes().replace(b"emitc", b"other"))
    assert "'secret' from a location" in tool("strip", "m", "--anonymous", "-o", "o", status=1).err

    tool("strip", "m", "--anonymous", "--allow-leftovers", "-o", "o")
    Path("o").write_bytes(Path("o").read_bytes().replace(b"other", b"emitc"))
    assert 'emitc.include "secret"' in mlir_opt("o")
