# SPDX-License-Identifier: LGPL-2.1-or-later
"""What releases wrote, and the names that they gave, keep their meaning."""

import json
import re
from pathlib import Path

import mlattr
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from cases import values
from judges import JUDGES, resolve_resources
from models import list_data
from plain import spread

FOLDER = Path(__file__).parent / "released"  # its make.py tells how the files were made
NAMES = json.loads((FOLDER / "names.json").read_text())


def meaning(path):
    if path.name == "artifact.mlirbc":
        return JUDGES["jax"].print(path.read_bytes())
    if path.name == "spellings.mlir":  # which MLIR 22 cannot read
        return list_data(mlattr.load(path))
    data = path.read_bytes().replace(b"ctime", b"emitc")
    options = ["--split-input-file"] if path.name == "chunks.mlir" else []
    printed = JUDGES["mlir-opt"].run(data, *options).decode()

    # A sparse constant comes back dense.
    dense = str(mlattr.DenseElementsAttr.get(np.frombuffer(spread(values("J").tobytes()), "f4")))
    printed = re.sub(r"sparse<[^>]*>", dense.partition(" : ")[0], printed)
    return resolve_resources(printed)[0]


def join(tool, name, weights, status=0):
    model, weights = FOLDER / f"stripped-{name}", FOLDER / f"{weights}.safetensors"
    return tool("replace", model, "--from", weights, "-o", name, status=status)


@pytest.mark.parametrize("name", NAMES)
def test_a_split_model_joins(tool, name):
    join(tool, name, name)
    assert meaning(Path(name)) == meaning(FOLDER / name)


@pytest.mark.parametrize("other", ["mixed.v0.mlirbc", "mixed.mlir", "artifact.mlirbc"])
def test_the_weights_of_another_file_are_refused(tool, other):
    assert "different model" in join(tool, "mixed.mlirbc", other, status=1).err


def test_models_without_known_owners_are_told_apart(tool):
    assert "different model" in join(tool, "unknown.mlirbc", "crossed.mlirbc", status=1).err


def test_a_tensor_that_was_added_is_not_passed_over(tool):
    path = FOLDER / "artifact.mlirbc.safetensors"
    with safe_open(path, "numpy") as file:
        save_file({**load_file(path), "step": values("A")}, "more.safetensors", file.metadata())
    command = "replace", FOLDER / "stripped-artifact.mlirbc", "--from", "more.safetensors"
    assert "'step'" in tool(*command, "-o", "out", status=1).err


@pytest.mark.parametrize("name", NAMES)
def test_its_weights_are_not_overwritten_with_stripped_ones(tool, name):
    Path("w.safetensors").write_bytes((FOLDER / f"{name}.safetensors").read_bytes())
    done = tool("extract", FOLDER / f"stripped-{name}", "-o", "w.safetensors", status=1)
    assert "--force" in done.err


@pytest.mark.parametrize("name", NAMES)
def test_no_name_moves(name):
    """A name that is not listed any more finds nothing, and no other name has moved."""
    document = mlattr.load(FOLDER / name)
    assert len(set(document)) == len(document)
    for constant, start in NAMES[name].items():
        if constant not in list(document):
            assert constant not in document
            assert (name, constant) in [("spellings.mlir", "k#2"), ("crossed.mlirbc", "b")] or (
                name.endswith(".mlirbc") and constant.startswith("const_"))
        else:
            assert np.asarray(document[constant]).tobytes()[:4].hex() == start, constant


# The second release

SECOND = FOLDER / "2"
MODELS = ["model.mlir", "model.mlirbc"]


@pytest.mark.parametrize("weights", MODELS)
@pytest.mark.parametrize("name", MODELS)
def test_version_2_joins(tool, name, weights):
    path = SECOND / f"{weights}.safetensors"
    tool("replace", SECOND / f"stripped-{name}", "--from", path, "-o", name)
    assert meaning(Path(name)) == meaning(SECOND / name)


@pytest.mark.parametrize("options", [[], ["--map", SECOND / "model.mlir.json"]],
                         ids=["split", "map"])
def test_version_2_and_a_plain_map_know_no_data_flow(tool, options):
    text = (SECOND / "stripped-model.mlir").read_text()
    Path("other.mlir").write_text(text.replace("%0, %1", "%1, %0"))
    weights = SECOND / "model.mlir.safetensors"
    tool("replace", "other.mlir", "--from", weights, *options, "-o", "out.mlir")
    assert list_data(mlattr.load("out.mlir")) == list_data(mlattr.load(SECOND / "model.mlir"))


@pytest.mark.parametrize("name", MODELS)
def test_version_2_gives_way_to_the_same_model(tool, name):
    Path("w.safetensors").write_bytes((SECOND / f"{name}.safetensors").read_bytes())
    tool("extract", SECOND / name, "-o", "w.safetensors")
    with safe_open("w.safetensors", "numpy") as file:
        assert file.metadata()["mlattr.version"] == "3"


def test_a_released_archive_gives_way_to_the_same_model(tool):
    Path("w.irpa").write_bytes((SECOND / "model.irpa").read_bytes())
    options = "--storage", "parameter", "--min-size", "0", "--archive", "w.irpa", "-o", "thin.mlir"
    tool("repack", SECOND / "model.mlir", *options)
    assert b"mlattr.model" in Path("w.irpa").read_bytes()
