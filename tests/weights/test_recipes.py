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


def export_failing():
    """IREE knows no such activation as the third."""
    t = "!torch.vtensor<[4],f32>"
    body = "".join(f"""
        %w{i} = torch.vtensor.literal(dense<[1.0, 2.0, 3.0, {i}.5]> : tensor<4xf32>) : {t}
        %p{i} = torch.operator "onnx.Mul"(%v{i}, %w{i}) : ({t}, {t}) -> {t}
        %v{i + 1} = torch.operator "onnx.{name}"(%p{i}) : ({t}) -> {t} loc("secret_layer")"""
                   for i, name in enumerate(["Relu", "Tanh", "Unheard", "Relu"]))
    text = f"""
      func.func @main(%v0: {t}) -> {t} attributes {{torch.onnx_meta.opset_version = 17 : si64}} {{
        {body}
        return %v4 : {t}
      }}"""
    subprocess.run(["iree-opt", "--emit-bytecode", "-o", "failing.mlirbc"], input=text.encode(),
                   check=True)


def export_layers():
    t = "tensor<1x20xf32>"
    body = "".join(f"""
        %w{i} = arith.constant dense<{(X + i).tolist()}> : {t}
        %p{i} = arith.mulf %v{i}, %w{i} : {t} loc("jit(f)/layer_{i}/mul")
        %v{i + 1} = math.tanh %p{i} : {t} loc("jit(f)/layer_{i}/tanh")""" for i in range(3))
    text = f"func.func @main(%v0: {t}) -> {t} {{ {body}\n return %v3 : {t} }}"
    subprocess.run(["iree-opt", "--emit-bytecode", "-o", "net.mlirbc"], input=text.encode(),
                   check=True)


def test_the_recipes(root, tool):
    old, new = make_checkpoint(1), make_checkpoint(2)
    new["fc.bias"][7] = np.nan
    save_file(old, "old.safetensors")
    save_file(new, "new.safetensors")
    export(old)
    export_failing()
    export_layers()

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

    report = subprocess.check_output(["iree-opt", "report.mlirbc"], text=True)
    assert re.findall(r'"onnx\.(\w+)"', report) == ["Unheard"] and "dense" not in report
    assert b"secret" in Path("fault.mlirbc").read_bytes()
    assert b"secret" not in Path("report.mlirbc").read_bytes()

    [output] = run_with_iree("layer.mlirbc", inputs=run_with_iree("before.mlirbc", inputs=[X]))
    assert np.allclose(output, np.tanh(np.tanh(X * X) * (X + 1)), atol=1e-4)
    assert [(X + i).tobytes() in Path("layer.mlirbc").read_bytes() for i in range(3)] == [0, 1, 0]
    assert len(list(Path("parts").iterdir())) == 4
    assert re.findall(r"cannot compile parts/op\d+-(.*)", done.stdout) == ["onnx.Unheard.mlirbc"]
