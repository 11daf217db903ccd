# SPDX-License-Identifier: LGPL-2.1-or-later
"""Weights go back to their own places, or nowhere."""

import itertools
import re
from pathlib import Path

import mlattr
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from cases import values
from models import (
    MLIR, encode, list_data, load, make_blobs, make_constants, make_globals, meaning, reopen,
    write,
)

WEIGHTS = "w.safetensors"
PAIR = make_globals(first="A", second="B")

# Text has these in another order than bytecode, and all have one type.
LAYERS = """
#shared = dense<$E> : tensor<24xf32>
"x.lstm"() {weight = dense<$A> : tensor<24xf32>, bias = dense<$B> : tensor<24xf32>} : () -> ()
"x.op"() {z = [dense<$C> : tensor<24xf32>, dense<$D> : tensor<24xf32>], a = #shared} : () -> ()
"x.op"() {a = #shared} : () -> ()
memref.global @g : memref<24xf32> = dense<$F>
%0 = arith.constant dense_resource<k> : tensor<24xf32>
%1 = arith.constant dense_resource<k> : tensor<24xf32>
""" + make_blobs(k="G")


@pytest.fixture
def join(tool):
    """Extracts from one model into another, and returns the result or else the error."""

    def run(source, target, *options, forms=("text", "text"), status=0):
        tool("extract", write("source", source, forms[0]), "-o", WEIGHTS, "--force")
        target = write("target", target, forms[1])
        done = tool("replace", target, "--from", WEIGHTS, *options, "-o", "out", status=status)
        assert Path("out").exists() == (status == 0)
        return done.err if status else meaning(Path("out"))

    return run


def split_and_join(tool, model, form="text"):
    tool("extract", write("model", model, form), "-o", WEIGHTS)
    tool("strip", "model", "-o", "small")
    assert Path("small").read_bytes() != encode(model, form)
    tool("replace", "small", "--from", WEIGHTS, "-o", "out")
    return Path("out")


def rewrite_weights(tensors=(), **metadata):
    with safe_open(WEIGHTS, "numpy") as file:
        metadata = {**file.metadata(), **metadata}
    save_file({**load_file(WEIGHTS), **dict(tensors)}, WEIGHTS, metadata)


@pytest.mark.parametrize("forms", itertools.product(["text", "0", "6"], repeat=2), ids="-".join)
def test_weights_fit_every_form_of_their_model(tool, forms):
    tool("extract", write("source", LAYERS, forms[0]), "-o", WEIGHTS)
    tool("strip", write("target", LAYERS, forms[1]), "-o", "small")
    tool("replace", "small", "--from", WEIGHTS, "--require-all", "-o", "out")
    assert meaning(Path("out")) == meaning(encode(LAYERS))


@pytest.mark.parametrize("form", ["text", "6"])
@pytest.mark.parametrize("options", [["--zeros"], ["--fill", "random"], ["--anonymous"]], ids=str)
def test_weights_fit_after_any_strip(tool, form, options):
    model = write("model", LAYERS, form)
    tool("extract", model, "-o", WEIGHTS)
    tool("strip", model, *options, "-o", "small")
    tool("replace", "small", "--from", WEIGHTS, "-o", "out")
    assert set(list_data(mlattr.load("out")).values()) == {values(x).tobytes() for x in "ABCDEFG"}
    assert meaning(Path("out")).split("global @")[0] == meaning(model).split("global @")[0]


OTHERS = {
    "one more": make_constants("CAB", names="c c_0 c_1"),
    "a type": make_constants("AB", names="c c_0").replace("24xf32>\n", "24xi32>\n", 1),
    "a shape": make_constants("AB", names="c c_0").replace("24xf32>\n", "4x6xf32>\n", 1),
    "an owner": make_constants("A", names="c")
    + '%c_0 = "x.c"() {value = dense<$B> : tensor<24xf32>} : () -> i1',
}


@pytest.mark.parametrize("form", ["text", "6"])
@pytest.mark.parametrize("change", OTHERS)
def test_another_model_is_refused(join, change, form):
    source = make_constants("AB", names="c c_0")
    assert "different model" in join(source, OTHERS[change], forms=(form, form), status=1)


def test_other_attributes_make_another_model(join):
    model = '"x.op"() {a = dense<$A> : tensor<24xf32>, b = dense<$B> : tensor<24xf32>} : () -> ()'
    assert "different model" in join(model, model.replace("b =", "c ="), status=1)


def test_by_name_trusts_the_names(join):
    target = make_globals(third="C", second="C", first="C")
    assert "--by-name" in join(PAIR, target, status=1)
    expected = make_globals(third="C", second="B", first="A")
    assert join(PAIR, target, "--by-name") == meaning(encode(expected))


def test_a_symbol_counts_before_a_place(join):
    expected = make_globals(second="B", first="A")
    assert join(PAIR, make_globals(second="C", first="D")) == meaning(encode(expected))


def test_other_names_must_agree_with_their_places(join):
    source, target = make_constants("AB", names="p q"), make_constants("CD", names="q p")
    assert "another place" in join(source, target, status=1)
    assert join(source, target, "--by-name") == meaning(encode(make_constants("BA")))


def test_a_printer_may_rename_values(join):
    source, target = make_constants("AB", names="p q"), make_constants("CD")
    assert join(source, target) == meaning(encode(source))


def test_a_renamed_symbol_gets_nothing(join):
    target = make_globals(first="C", other="D")
    assert "second" in join(PAIR, target, status=1)
    expected = make_globals(first="A", other="D")
    assert join(PAIR, target, "--ignore-extra") == meaning(encode(expected))


def test_one_constant_cannot_take_two_values(join):
    model = '#a = dense<$C> : tensor<24xf32>\n' + '"x.op"() {a = #a} : () -> ()\n' * 2
    source = "".join(f'"x.op"() {{a = dense<${x}> : tensor<24xf32>}} : () -> ()\n' for x in "AB")
    assert "two tensors" in join(source, model, status=1)


def test_an_alias_that_nothing_uses_comes_back(tool):
    model = "#unused = dense<$C> : tensor<24xf32>\n" + PAIR
    assert list_data(mlattr.load(split_and_join(tool, model))) == list_data(load(model))


@pytest.mark.parametrize("form", ["text", "6"])
def test_a_blob_keeps_its_key_and_alignment(tool, form):
    model = "%0 = arith.constant dense_resource<k> : tensor<24xf32>\n" + make_blobs(k="A, 128")
    assert 'k: "0x80000000' in MLIR.print(split_and_join(tool, model, form).read_bytes())


def test_a_blob_that_was_replaced_keeps_its_alignment(tmp_path):
    model = "%0 = arith.constant dense_resource<k> : tensor<24xf32>\n" + make_blobs(k="A, 64")
    document = load(model)
    document["k"] = values("N")
    document.save_safetensors(tmp_path / WEIGHTS)
    document.strip("k")

    document = reopen(document)
    document.update(mlattr.load_safetensors(tmp_path / WEIGHTS))
    assert b'k: "0x40000000' in document.tobytes()


@pytest.mark.parametrize("blob", ["21436507", "0102030405060700"], ids=["packed", "a byte each"])
def test_narrow_elements_come_back_as_they_were_stored(tool, blob):
    model = "%0 = arith.constant dense_resource<k> : tensor<8xi4>\n"
    model += f'{{-# dialect_resources: {{ builtin: {{ k: "0x01000000{blob}" }} }} #-}}'
    assert meaning(split_and_join(tool, model)) == meaning(encode(model))


def test_literals_without_an_owner_keep_their_order(tool):
    literals = "dense<[1, 2]> : tensor<2xi8>, dense<[3, 4]> : tensor<2xi8>"
    model = f'"x.op"() {{d = distinct[0]<#x.wrap<{literals}>>}} : () -> ()'
    assert meaning(split_and_join(tool, model, "6")) == meaning(encode(model))


def test_a_strip_spares_the_blobs_that_are_kept_or_not_its_own(tool):
    model = "".join(f"%{k} = arith.constant dense_resource<{k}> : tensor<24xf32>\n" for k in "kp")
    model += make_blobs(k="A", p="B") + "{-# external_resources: { tool: { note: $blob(C) } } #-}"
    tool("strip", write("model", model, "6"), "--keep", "k", "-o", "small")
    assert [values(x).tobytes() in Path("small").read_bytes() for x in "ABC"] == [True, False, True]


def test_unchanged_weights_change_no_byte(tool):
    model = write("model", LAYERS)
    tool("extract", model, "-o", WEIGHTS)
    tool("replace", model, "--from", WEIGHTS, "-o", "out")
    assert Path("out").read_bytes() == model.read_bytes()


@pytest.mark.parametrize(
    "metadata, words",
    [
        ({"mlattr.version": "4"}, "later version"),
        ({"mlattr.tensor.first": "1 0 0 0 2"}, "damaged"),
        ({"mlattr.tensor.first": "1 0"}, "damaged"),
        ({"mlattr.tensor.first": "1 0 0 0 x"}, "damaged"),
        ({"mlattr.tensor.first": "1 0 0 9"}, "different model"),
    ],
)
def test_metadata_that_cannot_be_trusted(tool, metadata, words):
    tool("extract", write("model", PAIR), "-o", WEIGHTS)
    rewrite_weights(**metadata)
    assert words in tool("replace", "model", "--from", WEIGHTS, "-o", "out", status=1).err
    tool("replace", "model", "--from", WEIGHTS, "--by-name", "-o", "out")


def test_a_tensor_that_was_added_goes_by_its_name(tool):
    tool("extract", write("model", PAIR), "first", "-o", WEIGHTS)
    rewrite_weights({"second": values("N")})
    tool("replace", "model", "--from", WEIGHTS, "-o", "out")
    assert meaning(Path("out")) == meaning(encode(make_globals(first="A", second="N")))


# Checkpoints that mlattr did not write


CHECKPOINTS = [
    ([], {}, "no tensor"),
    (["step"], {"ignore_extra": True}, "no tensor"),
    (["first"], {}, None),
    (["first"], {"require_all": True}, "1 of 2 weights get no values, such as 'second'"),
    (["first", "second"], {"require_all": True}, None),
    (["first", "second", "step"], {}, "step"),
    (["first", "second", "step"], {"ignore_extra": True, "require_all": True}, None),
]


@pytest.mark.parametrize("names, options, words", CHECKPOINTS, ids=str)
def test_a_checkpoint_in_the_tool(tool, names, options, words):
    save_file({name: values("N") for name in names}, WEIGHTS)
    flags = ["--" + option.replace("_", "-") for option in options]
    command = "replace", write("model", PAIR), "--from", WEIGHTS, *flags, "-o", "out"
    if words:
        assert words in tool(*command, status=1).err and not Path("out").exists()
        return
    assert f"replaced {min(len(names), 2)} of 2 weights" in tool(*command).err
    expected = make_globals(first="N", second="N" if "second" in names else "B")
    assert meaning(Path("out")) == meaning(encode(expected))


@pytest.mark.parametrize("read", [mlattr.load_safetensors, load_file], ids=["weights", "dict"])
@pytest.mark.parametrize("names, options, words", CHECKPOINTS[1:], ids=str)
def test_a_checkpoint_in_python(tmp_path, read, names, options, words):
    save_file({name: values("N") for name in names}, tmp_path / WEIGHTS)
    document, weights = load(PAIR), read(tmp_path / WEIGHTS)
    if words is None:
        document.update(weights, **options)
        assert {c.name for c in document.constants if c.is_edited} == set(names) - {"step"}
        return
    with pytest.raises((mlattr.Error, KeyError), match=re.escape(words)):
        document.update(weights, **options)
    assert document.tobytes() == encode(PAIR)


@pytest.mark.parametrize("bad", [np.zeros(5, "f4"), np.full(24, 1j), "words"], ids=repr)
def test_update_is_all_or_none(bad):
    document = load(PAIR)
    with pytest.raises((ValueError, TypeError)):
        document.update({"first": values("N"), "second": bad})
    assert document.tobytes() == encode(PAIR)


def test_by_name_in_python(tmp_path):
    load(PAIR).save_safetensors(tmp_path / WEIGHTS)
    document = load(make_globals(first="C"))
    with pytest.raises(mlattr.Error, match="different model"):
        document.update(mlattr.load_safetensors(tmp_path / WEIGHTS), ignore_extra=True)
    document.update(mlattr.load_safetensors(tmp_path / WEIGHTS), by_name=True, ignore_extra=True)
    assert np.array_equal(document["first"], values("A"))


def test_constants_that_are_named_are_counted_alone(tool):
    np.save("new.npy", values("N"))
    command = "replace", write("model", PAIR), "-o", "out", "first=new.npy"
    assert tool(*command).err == "mlattr: replaced 1 constant\n"
    assert tool(*command, "second=new.npy").err == "mlattr: replaced 2 constants\n"


def test_a_stripped_model_knows_how_many_weights_it_lacks(tool):
    tool("extract", write("model", PAIR), "first", "-o", WEIGHTS)
    tool("strip", "model", "-o", "small")
    command = "replace", "small", "--from", WEIGHTS, "-o", "out"
    assert "1 of 2" in tool(*command, "--require-all", status=1).err
    assert "replaced 1 of 2" in tool(*command).err


def test_weights_may_come_in_parts(tool):
    for name in ("first", "second"):
        tool("extract", write("model", PAIR), name, "-o", f"{name}.safetensors")
    tool("strip", "model", "-o", "small")
    parts = "--from", "first.safetensors", "--from", "second.safetensors"
    tool("replace", "small", *parts, "--require-all", "-o", "out")
    assert meaning(Path("out")) == meaning(encode(PAIR))


# Overwriting


@pytest.mark.parametrize("form", ["text", "6"])
@pytest.mark.parametrize("options", [[], ["--zeros"], ["--fill", "random", "--seed", "5"]], ids=str)
@pytest.mark.parametrize("text", [PAIR, LAYERS], ids=["inline", "mixed"])
def test_a_second_split_keeps_the_weights(tool, text, form, options):
    tool("extract", write("model", text, form), "-o", WEIGHTS)
    before = Path(WEIGHTS).read_bytes()
    tool("strip", "model", *options, "-o", "model")

    assert "--force" in tool("extract", "model", "-o", WEIGHTS, status=1).err
    with pytest.raises(mlattr.Error, match="would lack"):
        mlattr.load("model").save_safetensors(WEIGHTS)
    assert Path(WEIGHTS).read_bytes() == before

    tool("extract", "model", "-o", WEIGHTS, "--force")
    assert Path(WEIGHTS).read_bytes() != before


@pytest.mark.parametrize("options", [[], ["--fill", "random"]], ids=str)
def test_a_second_split_keeps_an_array(tool, options):
    tool("extract", write("model", PAIR), "first", "-o", "w.npy")
    tool("strip", "model", *options, "-o", "model")

    assert "--force" in tool("extract", "model", "first", "-o", "w.npy", status=1).err
    assert np.array_equal(np.load("w.npy"), values("A"))
    tool("extract", "model", "first", "-o", "w.npy", "--force")
    assert not np.array_equal(np.load("w.npy"), values("A"))


@pytest.mark.parametrize("literal, expected", [
    ("dense<$B> : tensor<24xf32>", values("B")),
    ("dense<1.0> : tensor<24xf32>", np.ones(24)),
], ids=["other values", "ones"])
def test_an_array_gives_way_to_what_no_strip_made_of_it(tool, literal, expected):
    np.save("w.npy", values("A"))
    tool("extract", write("model", f"%w = arith.constant {literal}"), "-o", "w.npy")
    assert np.array_equal(np.load("w.npy"), expected)


def test_fewer_weights_do_not_take_the_place_of_all(tool):
    tool("extract", write("model", PAIR), "-o", WEIGHTS)
    assert "'second'" in tool("extract", "model", "first", "-o", WEIGHTS, status=1).err


@pytest.mark.parametrize(
    "later",
    [PAIR, make_globals(first="M", second="N")],
    ids=["the same", "trained further"],
)
def test_newer_weights_may_overwrite(tool, later):
    tool("extract", write("model", PAIR), "-o", WEIGHTS)
    tool("extract", write("model", later), "-o", WEIGHTS)
    found = {name: array.tobytes() for name, array in load_file(WEIGHTS).items()}
    assert found == list_data(load(later))


SHARED_LOCATION = """
%0 = arith.constant dense_resource<r> : tensor<24xf32> loc("w")
%1 = arith.constant dense<$B> : tensor<{}xf32> loc("w")
""" + make_blobs(r="A").replace("{", "{{").replace("}", "}}")


@pytest.mark.parametrize("form", ["text", "6"])
@pytest.mark.parametrize("shape", ["24", "4x6"])
def test_a_location_that_two_share_moves_no_data(tool, form, shape):
    """Once the first constant loses its key, it is the one that is called `w`."""
    model = write("model", SHARED_LOCATION.format(shape), form)
    tool("extract", model, "-o", WEIGHTS)
    tool("strip", model, "--fill", "zeros", "-o", "thin")
    tool("replace", "thin", "--from", WEIGHTS, "-o", "joined")
    expected = [values(x).tobytes() for x in "AB"]
    assert list_data(mlattr.load("joined")) == dict(zip(["w", "w#2"], expected))

    tool("repack", model, "--storage", "inline", "-o", "inline")
    for other in "joined", "inline":
        tool("diff", model, other)


def test_a_repeated_name_does_not_agree_with_another_name(join):
    def model(names):
        lines = make_constants("ABC").splitlines()
        return "".join(f'{line} loc("{name}")\n' for line, name in zip(lines, names))

    assert "another place" in join(model("wxy"), model("vww"), status=1)


@pytest.mark.parametrize("form", ["text", "6"])
def test_a_model_without_data_joins_what_it_gives(tool, form):
    model = write("model", "%0 = arith.constant dense_resource<__elided__> : tensor<24xf32>", form)
    tool("extract", model, "-o", WEIGHTS)
    assert "0 of 1" in tool("replace", model, "--from", WEIGHTS, "-o", "out").err
    assert Path("out").read_bytes() == model.read_bytes()

    full = write("full", make_constants("A"), form)
    assert "no tensor" in tool("replace", full, "--from", WEIGHTS, "-o", "out", status=1).err


@pytest.mark.parametrize("literal", ["dense<[1.0, 2.0]>", 'dense<"0x0000803F0000803F">'])
def test_random_values_are_not_made_for_a_damaged_constant(tool, literal):
    Path("m").write_text(f"%c = arith.constant {literal} : tensor<5000000xf32>")
    error = tool("strip", "m", "--fill", "random", "-o", "out", status=1).err
    assert "'c'" in error and "--fill zeros" in error
    tool("strip", "m", "--fill", "zeros", "-o", "out")
    assert Path("out").stat().st_size < 100
