# SPDX-License-Identifier: LGPL-2.1-or-later
"""Rare spellings that go in, and the names and permissions of the files that come out."""

import copy
import os
from pathlib import Path

import mlattr
import numpy as np
import pytest
from safetensors.numpy import load_file

from cases import values
from models import load, make_blobs, make_globals, meaning, reopen, write

SEVEN = '{-# dialect_resources: { builtin: { k: "0x0400000007000000" } } #-}'
SPELLINGS = {
    "parentheses": ("%0 = arith.constant dense<((5), (7))> : tensor<2x1xi32>", [[5], [7]]),
    "type first": ("%0 = arith.constant dense<tensor<2xi16> : [7 : i16, -9 : i16]>", [7, -9]),
    "type first, splat": ("%0 = arith.constant dense<tensor<2xi16> : 7 : i16>", [7, 7]),
    "one element": ("%0 = arith.constant dense_resource<k> : tensor<3xi32>\n" + SEVEN, [7] * 3),
    "emitc": ("emitc.global static const @t : !emitc.array<1x2xi32> = dense<[[1, 2]]>", [[1, 2]]),
    "no dialect": ("unrealized_conversion_cast to i32 {a = dense<[3, 4]> : tensor<2xi8>}", [3, 4]),
}


@pytest.mark.parametrize("storage", ["inline", "resource"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_are_read_and_edited(spelling, storage):
    text, expected = SPELLINGS[spelling]
    document = mlattr.loads(text)
    [name] = document
    assert np.asarray(document[name]).tolist() == expected

    document.repack(name, storage)
    assert [np.asarray(value).tolist() for value in reopen(document).values()] == [expected]

    new = np.arange(np.size(expected)).reshape(np.shape(expected)) + 10
    document[name] = new
    assert [np.asarray(value).tolist() for value in reopen(document).values()] == [new.tolist()]
    if "type first" not in spelling:
        assert meaning(document.tobytes())


def test_a_bare_builtin_operation_without_constants():
    assert len(mlattr.loads("unrealized_conversion_cast to i32")) == 0


UNREADABLE = {
    "blob": "memref.global @bad : memref<25xf32> = dense_resource<k>\n" + make_blobs(k="B"),
    "hex": 'memref.global @bad : memref<25xf32> = dense<"0x0102030405">\n',
    "digits": f'memref.global @bad : memref<25xf32> = dense<"0x{"0Z" * 100}">\n',
    "list": "memref.global @bad : memref<25xf32> = dense<[1.0, 2.0]>\n",
}


@pytest.mark.parametrize("fault", UNREADABLE)
def test_unreadable_data_stops_nothing(tool, fault):
    model = write("model", make_globals(good="A") + UNREADABLE[fault])
    assert "bad" in tool("extract", model, "-o", "w.safetensors").err
    assert list(load_file("w.safetensors")) == ["good"]

    np.save("new.npy", np.arange(25, dtype="f4"))
    tool("replace", model, "bad=new.npy", "-o", "replaced")
    assert np.array_equal(mlattr.load("replaced")["bad"], np.arange(25))
    tool("strip", model, "-o", "stripped")
    assert meaning(Path("replaced")) and meaning(Path("stripped"))


@pytest.mark.parametrize("element", ["i1", "i4"])
def test_narrow_elements_stay_inline(tool, element):
    model = write("model", f"memref.global @m : memref<2048x{element}> = dense<{[0, 1] * 1024}>")
    done = tool("repack", model, "--storage", "resource", "--min-size", "0", "-o", "out")
    assert "narrower than a byte" in done.err and Path("out").read_bytes() == model.read_bytes()
    with pytest.raises(mlattr.Error, match="narrower than a byte"):
        mlattr.load(model).repack("m", "resource")


@pytest.mark.parametrize("release", [19, 22])
@pytest.mark.parametrize(
    "new",
    ["dense<[1.5, 2.5]> : tensor<2xtf32>", "sparse<1, 5> : tensor<2xi8>"],
    ids=["tf32", "sparse"],
)
def test_releases_agree_on_what_an_edit_writes(tool, mlir_opt, new, release):
    model = '"x.op"() {{a = {}}} : () -> ()'
    value = mlattr.Attribute.parse(new)
    document = load(model.format(f"sparse<> : {value.type}"), "0")
    document[next(iter(document))] = value
    document.save("out")
    assert mlir_opt("out", release=release) == mlir_opt(text=model.format(new), release=release)


def test_the_indices_of_a_sparse_constant_go_with_it():
    indices = np.arange(0, 48, 2, dtype="<i8").tobytes()
    document = load("memref.global @s : memref<48xf32> = sparse<$indices, $A>", "6")
    assert indices in document.tobytes()
    document.strip("s")
    assert indices not in document.tobytes()


def test_a_literal_in_a_location_goes_with_it():
    document = load('"x.op"() : () -> () loc(fused<dense<$A> : tensor<24xf32>>["a", "b"])')
    document.strip_weights(anonymous=True)
    assert document.tobytes().strip() == b'"x.op"() : () -> ()'


def join_in_python(model, weights):
    document = mlattr.load(model)
    document.update(mlattr.load_safetensors(weights))
    document.save("out")


def save_a_copy(model, weights):
    document = mlattr.load(model)
    document.update(mlattr.load_safetensors(weights))
    copy.copy(document).save("out")


def copy_in_python(change=lambda value: value):
    document = mlattr.load("public")
    document["w"] = change(mlattr.load("model")["w"])
    document.save("out")


def write_view():
    stream = mlattr.SaveStream.new("out")
    mlattr.load("model")["w"].view.write(stream)
    stream.commit()


def save_derived(derive):
    return lambda tool: mlattr.save_npy("out", derive(mlattr.load("model")["w"]))


def quantize_and_back(value):
    type = mlattr.Type.parse("!quant.uniform<i8:f32, 0.5>")
    return value.view.quantize(type)[0].dequantize(type)


def join_from_views():
    document = mlattr.load("public")
    document.update(mlattr.Weights.new_from_views(["w"], [mlattr.load("model")["w"].view]))
    document.save("out")


MAKERS = {
    "strip": lambda tool: tool("strip", "model", "-o", "out"),
    "repack": lambda tool: tool("repack", "model", "--storage", "resource", "-o", "out"),
    "extract": lambda tool: tool("extract", "model", "--to", "safetensors", "-o", "out"),
    "convert": lambda tool: tool("convert", "model", "--to", "bytecode", "-o", "out"),
    "convert weights": lambda tool: tool("convert", "weights", "--to", "text", "-o", "out"),
    "replace": lambda tool: tool("replace", "public", "--from", "weights", "-o", "out"),
    "save": lambda tool: mlattr.load("model").save("out"),
    "save of a mapped file": lambda tool: mlattr.load("model", mmap=True).save("out"),
    "save_safetensors": lambda tool: mlattr.load("model").save_safetensors("out"),
    "root.save": lambda tool: mlattr.load("model").root.save("out", mlattr.FileFormat.TEXT),
    "extract an array": lambda tool: tool("extract", "model", "--to", "npy", "-o", "out"),
    "real values": lambda tool: tool("extract", "scaled", "--dequantize", "--to=npy", "-o", "out"),
    "replace by an array": lambda tool: tool("replace", "public", "w=array.npy", "-o", "out"),
    "save_npy": lambda tool: mlattr.save_npy("out", mlattr.load("model")["w"]),
    "save_npy of weights": lambda tool: mlattr.save_npy("out", mlattr.load_weights("weights")["w"]),
    "copy": lambda tool: save_a_copy("public", "weights"),
    "assign": lambda tool: copy_in_python(),
    "assign a view": lambda tool: copy_in_python(lambda value: value[::-1]),
    "write a view": lambda tool: write_view(),
    "an element of a view": save_derived(lambda value: value[0, ...]),
    "a transposed copy": save_derived(lambda value: value.T.copy()),
    "another type": save_derived(lambda value: value.view.convert("f64")),
    "quantized values": save_derived(quantize_and_back),
    "sparse values": save_derived(mlattr.SparseElementsAttr.from_dense),
    "a difference": save_derived(lambda value: value.subtract(mlattr.load("public")["w"])),
    "update": lambda tool: join_in_python("public", "weights"),
    "update from views": lambda tool: join_from_views(),
}


@pytest.fixture
def umask():
    old = os.umask(0o022)
    yield
    os.umask(old)


@pytest.mark.parametrize("mode", [0o600, 0o644], ids=oct)
@pytest.mark.parametrize("maker", MAKERS)
def test_a_result_is_as_private_as_its_source(tool, umask, maker, mode):
    write("public", make_globals(w="B"))
    load(make_globals(w="A")).save_safetensors("weights")
    write("model", make_globals(w="A"))
    Path("scaled").write_text(
        '"x.c"() {v = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>')
    np.save("array.npy", values("A"))
    for name in ("model", "weights", "scaled", "array.npy"):
        Path(name).chmod(mode)

    MAKERS[maker](tool)
    assert Path("out").stat().st_mode & 0o777 == mode


@pytest.mark.parametrize(
    "form, wrong, right", [("text", "mlirbc", "mlir"), ("6", "mlir", "mlirbc")]
)
def test_a_suffix_must_fit_the_format(tmp_path, form, wrong, right):
    document = load(make_globals(w="A"), form)
    with pytest.raises(ValueError, match="that suffix is for"):
        document.save(tmp_path / f"out.{wrong}")
    assert not list(tmp_path.iterdir())

    for suffix in (right, "bin"):
        document.save(tmp_path / f"out.{suffix}")
        assert np.array_equal(mlattr.load(tmp_path / f"out.{suffix}")["w"], values("A"))


SUFFIXES = ("mlir", "mlirbc", "bc", "safetensors", "irpa", "npy")
WRITERS = {
    "strip model -o": ["mlir"],
    "convert model --to text -o": ["mlir"],
    "convert model --to bytecode -o": ["mlirbc", "bc"],
    "extract model --to safetensors -o": ["safetensors"],
    "extract model --to irpa -o": ["irpa"],
    "extract model --to npy -o": ["npy"],
    "match model w.safetensors -o": [],
    "repack iree --storage parameter --min-size 0 -o moved --archive": ["irpa"],
}


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("command", WRITERS)
def test_no_command_overwrites_a_file_of_another_format(tool, command, suffix):
    mlattr.load(write("model", make_globals(w="A"))).save_safetensors("w.safetensors")
    Path("iree").write_text("util.global @w = dense<[1.0, 2.0]> : tensor<2xf32>")
    target = Path(f"precious.{suffix}")
    target.write_text("precious")

    is_right = suffix in WRITERS[command]
    refusal = 2 if command.startswith("strip") else 1
    said = tool(*command.split(), target, status=0 if is_right else refusal).err
    assert ("that suffix is for" not in said) == (target.read_bytes() != b"precious") == is_right


def test_a_program_cannot_write_under_another_suffix_either(tmp_path):
    document = load(make_globals(w="A"), "6")
    for attempt in (
        lambda: document.save(tmp_path / "out.safetensors"),
        lambda: document.save_safetensors(tmp_path / "out.mlirbc"),
        lambda: document.root.save(tmp_path / "out.npy"),
        lambda: document.write(mlattr.SaveStream.new(tmp_path / "out.mlir"), None, None),
        lambda: mlattr.save_npy(tmp_path / "out.irpa", document["w"]),
    ):
        with pytest.raises(ValueError, match="that suffix is for"):
            attempt()
    with pytest.raises(ValueError, match="write safetensors to .*: that suffix is for MLIR text$"):
        document.save_safetensors(tmp_path / "out.mlir")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["model.mlir", "link.mlir"])
def test_a_shortened_text_does_not_replace_its_model(tool, name):
    model = write("model.mlir", make_globals(w="A"))
    Path("link.mlir").symlink_to(model)
    assert "lose the weights" in tool("convert", model, "--elide", "1", "-o", name, status=2).err
    assert np.array_equal(mlattr.load(model)["w"], values("A"))


def test_an_array_that_does_not_fit_names_its_constant():
    with pytest.raises(ValueError, match="constant 'v': the shape"):
        load(make_globals(w="A", v="B")).update({"w": values("B"), "v": values("A")[:3]})


@pytest.mark.parametrize("mmap", [False, True])
def test_layouts_do_not_keep_a_folder_of_weights_from_opening(tmp_path, mmap):
    load(make_globals(w="A")).save_safetensors(tmp_path / "model.safetensors")
    assert np.array_equal(mlattr.load(tmp_path, mmap=mmap, layouts=[])["w"], values("A"))
