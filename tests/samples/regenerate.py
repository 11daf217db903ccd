"""Writes the binary samples. Needs mlir-opt-16 and -22, and what requirements.txt lists."""

import os
import subprocess
import sys

import iree.runtime
import jax
import numpy as np
import safetensors.numpy

os.chdir(os.path.dirname(os.path.abspath(__file__)))


def compile_text(text, target, release=22, *options):
    command = [f"mlir-opt-{release}", "--allow-unregistered-dialect", "--emit-bytecode", *options]
    subprocess.run([*command, "-o", target], input=text, text=True, check=True)


def read(name):
    with open(name) as file:
        return file.read()


def hold_values(name):
    values = ", ".join(f"x.a{i} = {line}" for i, line in enumerate(read(name).splitlines()))
    return f"module attributes {{{values}}} {{}}"


def write_dialect_samples():
    sys.path.append("../bytecode")
    import readers

    for name in "chlo", "sdy", "stablehlo", "vhlo", "later":
        encode = readers.compile_in_iree if name == "later" else readers.compile_text
        with open(f"codec.{name}.mlirbc", "wb") as file:
            file.write(encode(hold_values(f"../bytecode/dialects/{name}.txt")))
    compile_text(hold_values("../bytecode/dialects/quant.txt"), "codec.quant.mlirbc")


write_dialect_samples()
compile_text(hold_values("values.txt"), "values.mlirbc")
compile_text(read("constants.mlir"), "constants.mlirbc")
compile_text(read("constants.mlir"), "constants.v0.mlirbc", 16)
compile_text(read("parameters.mlir"), "parameters.mlirbc")
compile_text(read("program.mlir"), "program.mlirbc", 22, "--emit-bytecode-version=4")

weight = np.arange(6, dtype=np.float32).reshape(2, 3) / 4
bias = np.array([1, -2, 3], np.float32)
jax.config.update("jax_traceback_in_locations_limit", 0)  # they would name this machine's files
exported = jax.export.export(jax.jit(lambda x: x @ weight + bias))(np.zeros((1, 2), np.float32))
with open("affine.vhlo.mlirbc", "wb") as file:
    file.write(exported.mlir_module_serialized)
with open("affine.jax", "wb") as file:
    file.write(exported.serialize())

tensors = {"weight": weight, "twin": np.arange(4, dtype=np.int32), "mask": np.arange(9) % 2 == 0}
safetensors.numpy.save_file(tensors, "weights.safetensors", {"format": "np"})
np.save("weight.npy", np.asfortranarray(weight.astype(">f8")))

index = iree.runtime.ParameterIndex()
iree.runtime.parameter_index_add_numpy_ndarray(index, "weight", weight)
index.add_buffer("bias", bias)
index.add_splat("ones", np.float32(1), 24, metadata='PYTORCH:{"dtype": "float32", "shape": [6]}')
index.create_archive_file("weights.irpa")
