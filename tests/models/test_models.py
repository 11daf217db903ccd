"""Pretrained models from end to end, on what export.py has written. `./dev models` runs both."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

FOLDER = Path(os.environ["MLATTR_MODELS"])

# What the checkpoints hold that no program uses.
UNUSED = (".num_batches_tracked", ".attn.bias")


class Export:
    def __init__(self, model: str, name: str) -> None:
        self.folder = FOLDER / model
        self.path = self.folder / name
        self.has_parameters = self.path.stem == "parameter"
        self.archive = self.folder / "parameter.irpa"
        self.options = ["--parameters", f"model={self.archive}"] * self.has_parameters
        self.checkpoint = self.folder / "checkpoint.safetensors"
        self.out = "out" + self.path.suffix

    def load_weights(self) -> dict[str, np.ndarray]:
        return {k: v for k, v in load_file(self.checkpoint).items() if not k.endswith(UNUSED)}

    def compile_and_run(self, archive: Path, given: Path | None = None) -> np.ndarray:
        subprocess.run(["iree-compile", self.out, "--iree-hal-target-device=local",
                        "--iree-hal-local-target-device-backends=llvm-cpu",
                        "--iree-llvmcpu-target-cpu=host", "-o", "out.vmfb"], check=True)
        subprocess.run(["iree-run-module", "--module=out.vmfb", "--function=main",
                        f"--input=@{given or self.folder / 'input.npy'}", "--output=@output.npy",
                        *[f"--parameters=model={archive}"] * self.has_parameters], check=True)
        return np.load("output.npy")


@pytest.fixture(params=[f"{model}/{storage}.{form}" for model in ("resnet18", "distilgpt2")
                        for storage in ("inline", "resource", "parameter")
                        for form in ("mlir", "mlirbc")])
def export(request, tmp_path):
    yield Export(*request.param.split("/"))
    shutil.rmtree(tmp_path)  # gigabytes, which pytest would keep


def test_every_weight_is_the_checkpoints(export, tool):
    tool("match", export.path, export.checkpoint, *export.options, "-o", "names.json")
    tool("extract", export.path, "--weights", *export.options, "-o", "w.safetensors")
    names, expected = json.loads(Path("names.json").read_text()), export.load_weights()
    del names["__metadata__"]
    found = load_file("w.safetensors")
    assert set(names) == set(found) and set(names.values()) == set(expected)
    for name, key in names.items():
        assert np.array_equal(found[name], expected[key]), name


def test_iree_computes_what_pytorch_does_from_a_changed_checkpoint(export, tool):
    tool("match", export.path, export.checkpoint, *export.options, "-o", "names.json")
    tool("replace", export.path, "--from", export.folder / "changed.safetensors", "--map",
         "names.json", "--ignore-extra", "--require-all", *export.options,
         *["--archive", "new.irpa"] * export.has_parameters, "-o", export.out)
    output = export.compile_and_run(Path("new.irpa"))
    assert np.allclose(output, np.load(export.folder / "changed-output.npy"), rtol=1e-4, atol=1e-3)
    assert not np.allclose(output, np.load(export.folder / "output.npy"), rtol=1e-3, atol=1e-2)


def test_a_reproducer_compiles_and_holds_no_weight(export, tool):
    tool("strip", export.path, "--fill", "zeros", "-o", export.out)
    export.compile_and_run(export.archive)
    data = Path(export.out).read_bytes()
    assert len(data) < 200_000
    for key, weight in export.load_weights().items():
        start = weight.ravel()[:4].tobytes()
        assert start not in data and start.hex().upper().encode() not in data.upper(), key


def find_middle(operations: list[dict]) -> str:
    """The first operation past the middle whose result is all that the rest takes of the input."""
    last_uses = {operand: i for i, each in enumerate(operations) for operand in each["operands"]}
    needed = {"arg0"}
    for i, each in enumerate(operations):
        if needed & set(each["operands"]):
            needed |= {each["id"], *(f"{each['id']}#{j}" for j in range(len(each["results"])))}
        needed = {value for value in needed if last_uses.get(value, 0) > i}
        if i > len(operations) // 2 and needed == {each["id"]} and "vtensor<" in each["results"][0]:
            return each["id"]
    raise AssertionError("the model has no such operation")


def test_two_halves_compute_what_pytorch_does(export, tool):
    middle = find_middle(json.loads(tool("ops", export.path, "--json").out))
    tool("cut", export.path, "--to", middle, "-o", export.out)
    np.save("middle.npy", export.compile_and_run(export.archive))
    tool("cut", export.path, "--from", middle, "-o", export.out)
    assert Path(export.out).stat().st_size < export.path.stat().st_size
    output = export.compile_and_run(export.archive, Path("middle.npy"))
    assert np.allclose(output, np.load(export.folder / "output.npy"), rtol=1e-4, atol=1e-3)
