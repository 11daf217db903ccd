# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arguments become constants."""

import re
import subprocess
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
import pytest
from safetensors.numpy import save_file

from networks import (B, CHECKPOINT, FORMS, P, X, assert_close, export, network, run_with_jax,
                      write_for_iree)


def identity(*types, names=()):
    """A function that returns its arguments."""
    locations = [f' loc("{name}")' for name in names] or [""] * len(types)
    arguments = ", ".join(f"%a{i}: {type}{locations[i]}" for i, type in enumerate(types))
    results, types = ", ".join(f"%a{i}" for i in range(len(types))), ", ".join(types)
    return f"func.func @f({arguments}) -> ({types}) {{\n  return {results} : {types}\n}}\n"


@pytest.mark.parametrize("form", FORMS)
def test_the_recipe_freezes_a_checkpoint(tool, root, form):
    Path(export(form, lambda p, x: network(x, p), P, X)).rename("model")
    save_file({**CHECKPOINT, "step": np.int64([7])}, "checkpoint.safetensors")

    page = (root / "docs/operations.md").read_text()
    recipe = re.search(r"^### Freeze a checkpoint.*?^```sh\n(.*?)^```", page, re.M | re.S)[1]
    done = subprocess.run(["bash", "-ec", recipe.replace(".mlirbc", "")], capture_output=True)
    assert b"passed over 1 tensor" in done.stderr and b"froze 6 of 7 arguments" in done.stderr
    assert_close(run_with_jax("frozen", X), [network(X)])
    assert {c.name for c in mlattr.load("frozen").constants if c.is_weight} == set(CHECKPOINT)


def test_the_other_arguments_keep_their_order(tool):
    export("vhlo", lambda a, b, c: a - 2 * b + 3 * c * a, X, X, X)
    np.save("b.npy", B.astype(np.float64))
    tool("freeze", "m", "arg1=b.npy", "-o", "m")
    assert_close(run_with_jax("m", X, X.T.reshape(2, 8)), [X - 2 * B + 3 * X.T.reshape(2, 8) * X])


@pytest.mark.parametrize("key, position", [
    ("arg2", 2), ("p['a']['b']", 0), ("p.a.b", 0), ("a.b", 1), ("b", 1), ("q.0.w", 2), ("0.w", 2),
    ("c[0].d", 3),
])
def test_the_names_of_an_argument(key, position):
    names = "p['a']['b']", "a['b']", "q[0].w", "p['c[0].d']"
    frozen = mlattr.loads(identity(*["f32"] * 4, names=names)).freeze({key: np.float32(5)})
    assert frozen.ops("func.return")[0].operands.index("5.0") == position


@pytest.mark.parametrize("form", FORMS[:3])
def test_each_type_gets_its_operation(tool, form):
    given = {
        "!torch.vtensor<[2,1],si32>": np.int8([[1], [-2]]),
        "!torch.vtensor<[],bf16>": np.float32(0.5),
        "!torch.vtensor<[2],i1>": np.array([True, False]),
        "tensor<2xi32>": np.int64([3, 4]),
        "vector<2xi8>": np.int8([5, 6]),
        "index": np.int64(7),
    }
    model = mlattr.load(write_for_iree(form, identity(*given)))
    model.freeze({f"arg{i}": value for i, value in enumerate(given.values())}).save("out")
    printed = subprocess.check_output(["iree-opt", "out"], text=True)
    assert re.findall(r"= (.*)", printed) == [
        "torch.vtensor.literal(dense<[[1], [-2]]> : tensor<2x1xsi32>) : !torch.vtensor<[2,1],si32>",
        "torch.vtensor.literal(dense<5.000000e-01> : tensor<bf16>) : !torch.vtensor<[],bf16>",
        "torch.vtensor.literal(dense<[true, false]> : tensor<2xi1>) : !torch.vtensor<[2],i1>",
        "arith.constant dense<[3, 4]> : tensor<2xi32>",
        "arith.constant dense<[5, 6]> : vector<2xi8>",
        "arith.constant 7 : index",
    ]


def test_an_array_of_raw_records_takes_the_type_of_its_argument(tool):
    Path("m").write_text(identity("tensor<2xbf16>"))
    np.save("a.npy", np.array([1.5, -2], ml_dtypes.bfloat16))
    tool("freeze", "m", "arg0=a.npy", "-o", "m")
    assert np.asarray(mlattr.load("m")["arg0"]).tolist() == [1.5, -2]


def test_a_map_renames_and_transposes():
    model = mlattr.loads(identity("tensor<8x2xf32>", "tensor<2x8xf32>", names="wv"))
    names = {"w": {"key": "fc", "permutation": [1, 0]}}
    frozen = model.freeze({"fc": X, "v": B, "w": B.T}, names=names, ignore_extra=True)
    assert np.array_equal(frozen["w"], X.T) and np.array_equal(frozen["v"], B)


ONE = np.float32([1])


@pytest.mark.parametrize("text, tensors, cause", [
    (identity("tensor<?xf32>"), {"arg0": ONE}, "arg0: mlattr knows no operation"),
    (identity("!torch.vtensor<[?],f32>"), {"arg0": ONE}, "no operation"),
    (identity("!torch.tensor<[1],f32>"), {"arg0": ONE}, "no operation"),
    (identity("memref<1xf32>"), {"arg0": ONE}, "no operation"),
    (identity("tensor<1xui8>"), {"arg0": np.uint8([1])}, "no operation"),
    (identity("tensor<2xf32>", names="w"), {"w": ONE}, "arg0 'w': .*shape"),
    (identity("tensor<1xi8>"), {"arg0": np.int32([300])}, "arg0: .*300"),
    (identity("tensor<1xf32>"), {"arg0": ONE, "more": ONE}, "'more'.*ignore_extra"),
    (identity("tensor<1xf32>"), {"other": ONE}, "no tensor belongs"),
    (identity("tensor<1xf32>", names="w"), {"arg0": ONE, "w": -ONE}, "two tensors"),
    (identity("f32", "f32", names=["p['w']", "q['w']"]), {"w": ONE[0]}, "arg0 or arg1"),
    (identity("f32") + identity("f32").replace("@f", "@g"), {"arg0": ONE[0]}, "function="),
    (identity("f32").replace("@f", "@main") + '"x.call"() {to = @main} : () -> ()',
     {"arg0": ONE[0]}, "op2 'x.call': it names 'main'"),
], ids=range(13))
def test_what_is_in_doubt_is_refused(text, tensors, cause):
    with pytest.raises(mlattr.Error, match=cause):
        mlattr.loads(text).freeze(tensors)


def test_the_result_is_as_private_as_the_checkpoint(tool):
    Path("m").write_text(identity("tensor<1xf32>"))
    save_file({"arg0": ONE}, "w.safetensors")
    Path("w.safetensors").chmod(0o600)
    tool("freeze", "m", "--from", "w.safetensors", "-o", "out")
    assert Path("out").stat().st_mode & 0o077 == 0
    tool("freeze", "m", "--from", "w.safetensors", "-o", "w.safetensors", status=2)
