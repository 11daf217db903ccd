# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checkpoints as training and importers leave them."""

import mlattr
import pytest
from safetensors.numpy import save_file

from cases import values
from models import list_data, load, make_blobs, make_globals, write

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
