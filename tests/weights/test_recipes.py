"""The commands of docs/recipes.md, run in order on a small model that IREE then runs."""

import re
import subprocess
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from running import run_with_iree

X = np.linspace(-1, 1, 20, dtype=np.float32)[None]
TYPES = {"kernel": "tensor<20x30xf32>", "bias": "tensor<1x30xf32>"}


def make_checkpoint(seed):
    rng = np.random.default_rng(seed)
    return {"fc.weight": rng.standard_normal((30, 20), np.float32),
            "fc.bias": rng.standard_normal(30, np.float32), "optimizer.step": np.int64([seed])}


def predict(checkpoint):
    return X @ checkpoint["fc.weight"].T + checkpoint["fc.bias"]


def export(checkpoint):
    kernel, bias = TYPES.values()
    text = f"""
      util.global private @g0 = dense<{checkpoint["fc.weight"].T.tolist()}> : {kernel}
      util.func public @main(%x: tensor<1x20xf32>) -> {bias} {{
        %0 = util.global.load @g0 : {kernel}
        %1 = arith.constant dense<[{checkpoint["fc.bias"].tolist()}]> : {bias}
        %2 = linalg.matmul ins(%x, %0 : tensor<1x20xf32>, {kernel}) outs(%1 : {bias}) -> {bias}
        util.return %2 : {bias}
      }}"""
    subprocess.run(["iree-opt", "--emit-bytecode", "-o", "model.mlirbc"], input=text.encode(),
                   check=True)


def test_the_recipes(root, tool):
    old, new = make_checkpoint(1), make_checkpoint(2)
    new["fc.bias"][7] = np.nan
    save_file(old, "old.safetensors")
    save_file(new, "new.safetensors")
    export(old)

    blocks = re.findall(r"^```sh\n(.*?)^```", (root / "docs/recipes.md").read_text(), re.M | re.S)
    done = subprocess.run(["bash", "-ec", "".join(blocks)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "they differ" in done.stdout and "so do the checkpoints" in done.stdout
    assert re.search(r"tensor<1x30xf32> .* ! 1", done.stdout) and "linalg.matmul" in done.stdout

    for model, options, expected in [
        ("tuned", [], predict(new)), ("thin", ["model=tuned.irpa"], predict(new)),
        ("thin", ["model=weights.irpa"], X @ old["fc.weight"].T + new["fc.bias"]),
        ("reproducer", [], np.zeros((1, 30))),
    ]:
        [output] = run_with_iree(f"{model}.mlirbc", options, [X])
        assert np.allclose(output, expected, atol=1e-5, equal_nan=True), model
    tool("diff", "model.mlirbc", "whole.mlirbc")
    tool("diff", "tuned.mlirbc", "inlined.mlirbc")
    for path in "reproducer.mlirbc", "small.mlirbc", "thin.mlirbc":
        assert old["fc.weight"][:4, 0].tobytes() not in Path(path).read_bytes()
