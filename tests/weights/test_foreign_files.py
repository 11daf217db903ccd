"""Checkpoints as others write them, and .npy files as others read them."""

import io
import json
import struct
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("tool")


def write_safetensors(path, metadata, name="w"):
    tensor = {"dtype": "I8", "shape": [3], "data_offsets": [0, 3]}
    header = json.dumps({"__metadata__": metadata, name: tensor}).encode()
    Path(path).write_bytes(struct.pack("<Q", len(header)) + header + b"\1\2\3")


@pytest.mark.parametrize("metadata", [
    {"note": "a\0b"}, {"a\0b": 'x\\",'}, {"size": 2**64 - 1, "more": [-2**70, {"a": 10**400}]},
    {"loss": float("nan"), "best": -float("inf"), "done": None},
])
@pytest.mark.parametrize("name", ["w", "metadata"])
def test_metadata_does_not_cost_the_tensors(metadata, name):
    write_safetensors("a.safetensors", metadata, name)
    index = {"metadata": metadata, "weight_map": {name: "a.safetensors"}}
    Path("m.safetensors.index.json").write_text(json.dumps(index))
    for path in "a.safetensors", "m.safetensors.index.json":
        assert np.asarray(mlattr.load(path)[name]).tolist() == [1, 2, 3]


def test_only_a_nul_in_metadata_is_replaced():
    write_safetensors("a.safetensors", {"note": "a\0b \\u0000 12"})
    weights = mlattr.Weights.new_from_mapped_file("a.safetensors")
    assert weights.get_metadata("note") == "a\ufffdb \\u0000 12"

    write_safetensors("b.safetensors", {"note": "a\0b"}, "w\0")
    with pytest.raises(mlattr.Error, match="not JSON"):
        mlattr.load("b.safetensors")


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "f4", "c16"])
@pytest.mark.parametrize("shape", [(), (3,), (20, 15), (0, 2),
                                   (1,) * 14 + (10,), (1,) * 13 + (100,)])
def test_a_npy_file_is_numpys_own(tool, dtype, shape):
    array = np.ones(shape, dtype)
    Path("m").write_text(f"%w = a.c {mlattr.DenseElementsAttr.get(array, signless=False)}")
    tool("extract", "m", "w", "-o", "w.npy")
    np.save(expected := io.BytesIO(), array)
    assert Path("w.npy").read_bytes() == expected.getvalue()


def test_raw_bytes_are_not_taken_for_e5m2():
    np.save("w.npy", np.array([1, 4], ml_dtypes.float8_e4m3fn))
    with pytest.raises(mlattr.Error, match="other than f8E5M2"):
        mlattr.View.new_from_npy_for(Path("w.npy").read_bytes(), "f8E5M2")
