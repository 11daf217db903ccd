"""Anonymous reproducers of what import_onnx.py has written. `./dev models` runs both."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

FOLDER = Path(os.environ["MLATTR_MODELS"])


@pytest.fixture(params=["minilm-float", "minilm-int8"])
def folder(request, tmp_path):
    yield FOLDER / request.param
    shutil.rmtree(tmp_path)  # hundreds of megabytes, which pytest would keep


def find_private(path, folder):
    """The weights, learned scalars and names of the model that a file holds."""
    data = Path(path).read_bytes()
    is_text = path.endswith(".mlir")
    found = set()
    for name, weight in load_file(folder / "weights.safetensors").items():
        sample = weight.ravel()[weight.size // 2:][:16].tobytes()
        if weight.dtype.kind == "f" and weight.size == 1:
            # Four bytes would be somewhere among the random ones by chance.
            spelled = f"{weight.item():.9e}"[:7].encode()
            sample = spelled if is_text and not spelled.endswith(b"000") else b""
        elif weight.dtype == np.int64 or len(set(sample)) < 4:
            continue
        elif is_text:
            sample = sample.hex().upper().encode()
        if sample and sample in data:
            found.add(name)

    words = b" ".join(set(re.findall(rb"[\w./:]{8,200}", re.sub(rb'"0x\w+"', b"", data))))
    names = json.loads((folder / "names.json").read_text())
    return found | {name for name in [*names, "encoder", "attention", "embeddings"]
                    if len(name) >= 8 and name.encode() in words}


def test_an_anonymous_reproducer_runs_and_holds_nothing_private(folder, tool):
    subprocess.run(["iree-opt", folder / "model.mlir", "--emit-bytecode", "-o", "model.mlirbc"],
                   check=True)
    for model, out in (str(folder / "model.mlir"), "out.mlir"), ("model.mlirbc", "out.mlirbc"):
        tool("strip", model, "--fill", "random", "--anonymous", "-o", out)
        assert len(find_private(model, folder)) > 90 and not find_private(out, folder)

    subprocess.run(["iree-compile", "out.mlirbc", "--iree-hal-target-device=local",
                    "--iree-hal-local-target-device-backends=llvm-cpu",
                    "--iree-llvmcpu-target-cpu=host", "-o", "out.vmfb"], check=True)
    [function] = re.findall(r"func.func @(\w+)", Path("out.mlir").read_text()[:1000])
    subprocess.run(["iree-run-module", "--module=out.vmfb", f"--function={function}",
                    "--input=1x8xi64=101 7 8 9 10 11 12 102", "--input=1x8xi64=1",
                    "--input=1x8xi64=0", "--output=@output.npy"], check=True)
    output = np.load("output.npy")
    assert output.shape == (1, 8, 384) and np.isfinite(output).all() and output.std() > 0
