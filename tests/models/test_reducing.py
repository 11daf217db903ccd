"""A fault that is planted in distilgpt2 comes out as a few lines."""

import os
import subprocess
from pathlib import Path

import pytest

import mlattr

FOLDER = Path(os.environ["MLATTR_MODELS"]) / "distilgpt2"


def plant_fault(path: Path, out: Path) -> None:
    """Passes the result of the fourth layer's activation through an operator that IREE lacks."""
    root = mlattr.load(path, mmap=True).root.clone()
    tanh = [each for each in root.walk() if each.name == "torch.aten.tanh"][3]
    fault = mlattr.Operation.create("torch.operator", [tanh.result.type], [tanh.result],
                                    attributes={"name": mlattr.StringAttr.get("planted.fault")})
    fault.move_after(tanh)
    tanh.result.replace_all_uses_except(fault.result, fault)
    root.save(out)


@pytest.mark.parametrize("name", ["resource.mlirbc", "resource.mlir"])
def test_a_planted_fault_is_reduced_to_under_ten_kib(name, tool):
    model = Path(name)
    plant_fault(FOLDER / name, model)
    assert model.stat().st_size > 300 << 20

    out = Path("out" + model.suffix)
    subprocess.run(["mlattr", "reduce", model, "--error", "failed to legalize operation "
                    "'torch.operator'", "-o", out, "--", "iree-compile", "--compile-to=input", "{}",
                    "-o", "/dev/null"], check=True)
    model.unlink()
    text = subprocess.check_output(["iree-opt", out], text=True)
    assert "planted.fault" in text and "torch.aten" not in text
    assert out.stat().st_size < 10 << 10
