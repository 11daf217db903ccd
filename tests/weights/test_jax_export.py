"""What jax.export serializes, edited by mlattr and then run by JAX."""

import copy
import pickle
from pathlib import Path

import jax
import mlattr
import numpy as np
import pytest

X = np.float32([[1, 2, 3]])
WEIGHT = np.arange(1, 301, dtype=np.float32).reshape(3, 100)
FLAT = np.full_like(WEIGHT, 2)

pytestmark = pytest.mark.usefixtures("tool")


def serialize(weight, **options):
    def network(inputs, unused):
        return {"y": inputs["x"] @ weight}

    return bytes(jax.export.export(jax.jit(network))({"x": X}, X).serialize(**options))


def run(path):
    return jax.export.deserialize(bytearray(Path(path).read_bytes())).call({"x": X}, X)["y"]


def find_weight(model):
    return next(c for c in model.constants if tuple(c.type.shape) == WEIGHT.shape)


def test_an_untouched_file_is_saved_as_it_was():
    data = serialize(WEIGHT, vjp_order=1)
    model = copy.copy(pickle.loads(pickle.dumps(mlattr.loads(data))))
    assert model.tobytes() == data and np.array_equal(find_weight(model).value, WEIGHT)
    assert WEIGHT.tobytes() in data[find_weight(model).offset:][:WEIGHT.nbytes + 16]


@pytest.mark.parametrize("new", [-WEIGHT, FLAT], ids=["same size", "smaller"])
def test_jax_runs_the_edited_file(new):
    model = mlattr.loads(serialize(WEIGHT))
    model[find_weight(model).name] = new
    model.save("out.bin")
    assert np.array_equal(run("out.bin"), X @ new)
    assert WEIGHT[1].tobytes() not in Path("out.bin").read_bytes()


def test_weights_leave_and_come_back(tool):
    Path("m.bin").write_bytes(serialize(WEIGHT))
    tool("extract", "m.bin", "--weights", "-o", "w.safetensors")
    tool("strip", "m.bin", "-o", "thin.bin")
    assert Path("thin.bin").stat().st_size < Path("m.bin").stat().st_size - WEIGHT.nbytes + 50
    assert not run("thin.bin").any()
    tool("replace", "thin.bin", "--from", "w.safetensors", "-o", "out.bin")
    assert np.array_equal(run("out.bin"), X @ WEIGHT)


def test_a_gradient_stops_every_edit(tool):
    Path("m.bin").write_bytes(serialize(WEIGHT, vjp_order=1))
    assert "gradient" in tool("strip", "m.bin", "-o", "out.bin", status=1).err
    model = mlattr.load("m.bin")
    with pytest.raises(mlattr.Error, match="gradient"):
        model[find_weight(model).name] = FLAT


def test_the_file_does_not_pass_for_plain_bytecode(tool):
    Path("m.bin").write_bytes(serialize(WEIGHT))
    assert "jax.export" in tool("strip", "m.bin", "-o", "out.mlirbc", status=2).err
    assert "dot_general" in tool("convert", "m.bin", "--to", "text", "-o", "-").out


def test_a_cut_file():
    data = serialize(WEIGHT)
    with pytest.raises(mlattr.Error, match="the file is cut"):
        mlattr.loads(data[:data.index(b"ML\xefR") + 100])
