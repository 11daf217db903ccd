"""Whole workflows on real models, where they lie beside the source tree."""

import json
import re
import subprocess
from pathlib import Path

import mlattr
import pytest

PROVEN = {"builtin", "func", "arith", "math", "memref", "tensor", "scf", "cf", "linalg", "tosa",
          "ml_program"}


@pytest.fixture
def models(corpus):
    return [corpus / entry["file"] for entry in json.loads((corpus / "manifest.json").read_text())]


def stored(path):
    constants = mlattr.load(path).constants
    return {c.name: c.get_stored_bytes().get_data() for c in constants if c.is_weight}


def check_same(a, b):
    """Only a constant that does not decode may keep diff from saying so."""
    found = mlattr.diff(a, b)
    assert found.verdict != mlattr.Verdict.DIFFERENT, str(found)
    assert found.is_same or any(change.before for change in found.changes), str(found)


def test_extract_strip_replace(tool, models):
    n_stripped = 0
    for model in models:
        small, again = "small" + model.suffix, "again" + model.suffix
        Path("w.safetensors").unlink(missing_ok=True)
        tool("extract", model, "-o", "w.safetensors")
        notes = tool("strip", model, "--allow-leftovers", "-o", small).err
        content = Path(small).read_bytes()
        for name, data in stored(model).items():
            if len(data) > 256 and f"kept constant '{name}'" not in notes:
                # A comment may have the same bytes.
                assert content.count(data) < model.read_bytes().count(data), (model, name)
                n_stripped += 1
        if not mlattr.load_safetensors("w.safetensors"):
            continue
        tool("replace", small, "--from", "w.safetensors", "-o", again)
        check_same(model, again)
    assert n_stripped > 30


def test_mlir_loads_stripped_and_repacked_models(tool, mlir_opt, models):
    loadable = [model for model in models if mlir_opt(model, must_load=False) is not None]
    for model in loadable:
        out = "out" + model.suffix
        for command in ["strip", "--zeros", "--allow-leftovers"], ["repack", "--storage=inline"]:
            tool(*command, model, "-o", out)
            mlir_opt(out)
        tool("repack", "--storage=resource", model, "-o", out)
        check_same(model, out)
    assert len(loadable) > 20


def test_conversions_print_the_same_in_mlir(tool, mlir_opt, models):
    n_converted = 0
    for model in models:
        options = "--mlir-print-op-generic", "--mlir-print-debuginfo"
        generic = mlir_opt(model, *options, must_load=False)
        if generic is None or set(re.findall(r'[!#"](\w+)\.[\w.]+(?:"\(|<)', generic)) - PROVEN:
            continue
        if subprocess.run(["mlattr", "list", model], capture_output=True).returncode:
            continue  # its blobs are shorter than their types, which MLIR does not check
        Path("generic.mlir").write_text(generic)
        mlir_opt(model, "--emit-bytecode", "--emit-bytecode-version=4", "-o", "v4.mlirbc")
        expected = mlir_opt(model, "--mlir-print-debuginfo")
        for source, target in ("generic.mlir", "out.mlirbc"), ("v4.mlirbc", "out.mlir"):
            tool("convert", source, "-o", target)
            assert mlir_opt(target, "--mlir-print-debuginfo") == expected, model
        n_converted += 1
    assert n_converted > 15
