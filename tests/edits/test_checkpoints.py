# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checkpoints as training and importers leave them, and the placeholders that wait for them."""

from pathlib import Path

import mlattr
import numpy as np
import pytest
from safetensors.numpy import save_file

from cases import values
from models import MLIR, encode, list_data, load, make_blobs, make_globals, meaning, reopen, write

pytestmark = pytest.mark.usefixtures("tool")


def save(aliases=None, **letters):
    save_file({key: values(x) for key, x in letters.items()}, "w.safetensors", aliases)
    return "w.safetensors"


def update(model, weights, **options):
    """Gives the letter of each constant's values."""
    document, letters = load(model), {values(x).tobytes(): x for x in "ABCMN"}
    document.update(weights, **options)
    return "".join(letters[data] for data in list_data(document).values())


TIED = make_globals(embed="A", head="A")


def test_a_key_of_its_own_name_wins_a_match():
    model = load(TIED + make_globals(other="A", own="B"))
    names = model.match(save(embed="A", head="A", own="C", b="B"))
    assert dict(names) == {"embed": "embed", "head": "head", "own": "b"}
    assert "both 'embed' and 'head'" in names.omissions[0]


@pytest.mark.parametrize("names", [None, {"embed": "embed"}, {"embed": "head", "head": "head"}],
                         ids=str)
def test_an_alias_is_a_key(names):
    weights = save({"format": "pt", "head": "embed", "unused": "embed"}, embed="N")
    assert update(TIED, weights, names=names, require_all=True) == "NN"


def test_a_tensor_that_serves_by_its_alias_is_not_extra():
    assert update(make_globals(head="A"), save({"head": "embed"}, embed="N")) == "N"


def test_a_tensor_counts_before_an_alias():
    assert update(TIED, save({"head": "embed"}, embed="M", head="N")) == "MN"


def test_other_metadata_is_no_alias():
    assert update(TIED, save({"head": "tied"}, embed="N")) == "NA"


def imported(**letters):
    lines = (f'%{i} = arith.constant dense_resource<{key}> : tensor<24xf32>\n'
             for i, key in enumerate(letters))
    return "".join(lines) + make_blobs(**letters)


@pytest.mark.parametrize("name, key", [("_fc.w", "fc.w"), ("_onnx__Conv_1", "onnx::Conv_1"),
                                       ("_dense_kernel_0", "dense/kernel:0")])
def test_the_spelling_of_an_importer(name, key):
    assert update(imported(**{name: "A"}), save(**{key: "N"})) == "N"
    assert dict(load(imported(**{name: "A"})).match(save(a="A", **{key: "A"}))) == {name: key}


def test_an_exact_name_counts_before_an_underscore():
    assert update(imported(_w="A", w="B"), save(w="N")) == "AN"
    assert update(imported(_w="A"), save(_w="M", w="N"), ignore_extra=True) == "M"


def test_the_spelling_of_an_imported_parameter():
    model = 'util.global @w = #stream.parameter.named<"model"::"a/b_0"> : tensor<24xf32>'
    for letters, expected in ({"a/b:0": "N"}, "N"), ({"a/b:0": "N", "a/b_0": "M"}, "M"):
        document = mlattr.loads(model)
        document.update(save(**letters), ignore_extra=True)
        assert np.array_equal(document["w"], values(expected))


def test_null_marks_a_derived_constant(tool):
    model = make_globals(w="A", table="B")
    with pytest.raises(mlattr.Error, match="'table'"):
        update(model, save(w="N"), require_all=True)
    assert update(model, save(w="N"), names={"table": None}, require_all=True) == "NB"
    assert update(model, save(w="N", table="M"), names={"table": None}, ignore_extra=True) == "NB"

    mlattr.NameMap.new_from_json('{"table": null}').save("names.json")
    done = tool("replace", write("model", model), "--from", save(w="N"),
                "--map", "names.json", "-o", "out")
    assert "no checkpoint has: 'table'" in done.err


def test_null_does_not_excuse_a_constant_without_data():
    document = load(imported(w="A", table="B"))
    document.strip("table")
    with pytest.raises(mlattr.Error, match="'table'"):
        document.update(save(w="N"), names={"table": None}, require_all=True)


# Placeholders

EXTERN = "ml_program.global private @{}({}) : tensor<24xf32>\n"
UTIL = '"util.global"() {{sym_name = "{}", initial_value = {}}} : () -> ()\n'
PLACEHOLDERS = {
    "extern": (EXTERN, "#ml_program.extern : tensor<24xf32>"),
    "byte pattern": (UTIL, "#util.byte_pattern<1> : tensor<24xf32>"),
}


def make_pair(line, first, second):
    return (line.format("a", first) + line.format("b", second)
            + "%0 = arith.constant dense<$C> : tensor<24xf32>\n")


def dense(letter):
    return f"dense<${letter}> : tensor<24xf32>"


@pytest.mark.parametrize("form", ["text", "printed", "0", "6"])
@pytest.mark.parametrize("kind", PLACEHOLDERS)
def test_a_placeholder_is_a_weight_without_data(kind, form):
    """MLIR prints one alias for both, and bytecode has one entry."""
    line, placeholder = PLACEHOLDERS[kind]
    model = make_pair(line, placeholder, placeholder)
    data = MLIR.run(encode(model)) if form == "printed" else encode(model, form)
    document = mlattr.loads(data)
    empty = [c for c in document.constants if c.storage == mlattr.Storage.NO_DATA]
    assert [(c.name, c.is_weight) for c in empty] == [("a", True), ("b", True)]
    assert list(document)[2] in ("const_0", "op3.value")
    with pytest.raises(mlattr.Error, match="'a'"):
        document.update(save(b="N"), require_all=True)

    document.update(save(b="N"))
    document.repack("b", "inline")
    expected = meaning(encode(make_pair(line, placeholder, dense("N"))))
    assert meaning(document.tobytes()) == expected
    assert "dense<" in str(document.root.regions[0].blocks[0].operations[1])
    assert list_data(reopen(document))["a"] is None


@pytest.mark.parametrize("printed", [False, True])
def test_a_placeholder_may_have_the_type_of_its_global(printed):
    data = encode(make_pair(EXTERN, "#ml_program.extern<tensor<24xf32>>", dense("B")))
    document = mlattr.loads(MLIR.run(data) if printed else data)
    document.update(save(a="N"))
    assert list_data(mlattr.loads(MLIR.run(document.tobytes())))["a"] == values("N").tobytes()


@pytest.mark.parametrize("kind", PLACEHOLDERS)
def test_extracted_weights_fill_placeholders(kind):
    line, placeholder = PLACEHOLDERS[kind]
    load(make_pair(line, dense("A"), dense("B"))).save_safetensors("w.safetensors")
    assert update(make_pair(line, placeholder, placeholder), "w.safetensors") == "ABC"


def test_a_strip_leaves_a_placeholder_unless_it_fills(tool):
    line, placeholder = PLACEHOLDERS["extern"]
    model = write("model", line.format("a", placeholder))
    tool("strip", model, "-o", "same")
    tool("strip", model, "--fill", "random", "-o", "filled")
    assert meaning(Path("same")) == meaning(model)
    assert np.std(mlattr.load("filled")["a"]) > 0


def test_null_leaves_a_placeholder():
    line, placeholder = PLACEHOLDERS["byte pattern"]
    document = load(line.format("a", placeholder) + line.format("b", placeholder))
    document.update(save(b="N"), names={"a": None}, require_all=True)
    assert list_data(document) == {"a": None, "b": values("N").tobytes()}


def test_a_pattern_of_no_tensor_is_no_constant():
    assert len(load(UTIL.format("a", "#util.byte_pattern<1> : i64"))) == 0
