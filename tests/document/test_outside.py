"""jax and safetensors read what mlattr writes.

They run in the Python that MLATTR_TEST_PYTHON names, or else in this one, if they are installed.
"""

import json
import os
import subprocess
import sys

import mlattr
import numpy as np
import pytest

PYTHON = os.environ.get("MLATTR_TEST_PYTHON", sys.executable)
EXPORT = """
import dataclasses, jax, numpy as np
weight = np.arange(6, dtype=np.float32).reshape(2, 3)
x = np.array([[1, 10]], np.float32)
exported = jax.export.export(jax.jit(lambda x: x @ weight))(x)
"""


def run_with(module, code):
    """Returns what the code prints, as JSON."""
    if subprocess.run([PYTHON, "-c", f"import {module}"], capture_output=True).returncode:
        pytest.skip(f"{module} is not installed; set MLATTR_TEST_PYTHON to a Python that has it")
    return json.loads(subprocess.check_output([PYTHON, "-c", code]) or "null")


def test_edited_artifact_runs_in_jax(tool):
    run_with("jax", EXPORT + "open('a.mlirbc', 'wb').write(exported.mlir_module_serialized)")
    (name,) = [c.name for c in mlattr.load("a.mlirbc").constants if c.type.shape == [2, 3]]
    np.save("w.npy", [[1, 2, 3], [0.5, 0, -1]])
    tool("replace", "a.mlirbc", f"{name}=w.npy", "-o", "b.mlirbc")
    assert run_with("jax", EXPORT + """
edited = dataclasses.replace(exported, mlir_module_serialized=open('b.mlirbc', 'rb').read())
print(edited.call(x).tolist())""") == [[6, 2, -7]]


def test_mlir_23_loads_written_bytecode(tool, samples):
    tool("convert", samples / "values.mlirbc", "-o", "values.mlirbc")
    printed = run_with("jaxlib", """
import json
from jaxlib.mlir import ir
with ir.Context() as context:
    context.allow_unregistered_dialects = True
    module = ir.Module.parse(open('values.mlirbc', 'rb').read())
    print(json.dumps(module.operation.get_asm(use_local_scope=True)))
    module.operation.write_bytecode(open('again.mlirbc', 'wb'))""")
    lines = (samples / "values.txt").read_text().splitlines()
    assert [line for i, line in enumerate(lines) if f"x.a{i} = {line}" not in printed] == ["unit"]
    again = mlattr.load("again.mlirbc").root.attributes
    assert [str(again[f"x.a{i}"]) for i in range(len(lines))] == lines


def test_safetensors_reads_an_extract(tool, samples):
    tool("extract", samples / "constants.mlir", "-o", "w.safetensors")
    found = run_with("safetensors, ml_dtypes", """
import json, ml_dtypes, safetensors.numpy
tensors = safetensors.numpy.load_file('w.safetensors')
print(json.dumps({name: f'{array.dtype} {array.tolist()}' for name, array in tensors.items()}))""")
    assert len(found) == 13
    assert found["gewicht ü"] == "float16 [1.0, 2.0]"
    assert found["state"] == "bfloat16 [1.0, 2.0]"
    assert found["waves"] == "complex64 [(1-1j), 2j]"
    assert found["few"] == "int64 [[0, 5, 0], [0, 0, 0], [0, 0, -6]]"
