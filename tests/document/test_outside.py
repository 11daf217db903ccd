"""jax and safetensors read what mlattr writes."""

import dataclasses
from pathlib import Path

import jax
import mlattr
import numpy as np
import safetensors.numpy
from jaxlib.mlir import ir


def test_edited_artifact_runs_in_jax(tool):
    weight = np.arange(6, dtype=np.float32).reshape(2, 3)
    x = np.array([[1, 10]], np.float32)
    exported = jax.export.export(jax.jit(lambda x: x @ weight))(x)
    Path("a.mlirbc").write_bytes(exported.mlir_module_serialized)

    (name,) = [c.name for c in mlattr.load("a.mlirbc").constants if c.type.shape == [2, 3]]
    np.save("w.npy", [[1, 2, 3], [0.5, 0, -1]])
    tool("replace", "a.mlirbc", f"{name}=w.npy", "-o", "b.mlirbc")

    edited = dataclasses.replace(exported, mlir_module_serialized=Path("b.mlirbc").read_bytes())
    assert edited.call(x).tolist() == [[6, 2, -7]]


def test_mlir_23_loads_written_bytecode(tool, samples):
    tool("convert", samples / "values.mlirbc", "-o", "values.mlirbc")
    with ir.Context() as context, open("again.mlirbc", "wb") as output:
        context.allow_unregistered_dialects = True
        module = ir.Module.parse(Path("values.mlirbc").read_bytes())
        printed = module.operation.get_asm(use_local_scope=True)
        module.operation.write_bytecode(output)

    lines = (samples / "values.txt").read_text().splitlines()
    assert [line for i, line in enumerate(lines) if f"x.a{i} = {line}" not in printed] == ["unit"]
    again = mlattr.load("again.mlirbc").root.attributes
    assert [str(again[f"x.a{i}"]) for i in range(len(lines))] == lines


def test_safetensors_reads_an_extract(tool, samples):
    tool("extract", samples / "constants.mlir", "-o", "w.safetensors")
    tensors = safetensors.numpy.load_file("w.safetensors")
    found = {name: f"{array.dtype} {array.tolist()}" for name, array in tensors.items()}
    assert len(found) == 13
    assert found["gewicht ü"] == "float16 [1.0, 2.0]"
    assert found["state"] == "bfloat16 [1.0, 2.0]"
    assert found["waves"] == "complex64 [(1-1j), 2j]"
    assert found["few"] == "int64 [[0, 5, 0], [0, 0, 0], [0, 0, -6]]"
