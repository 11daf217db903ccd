"""The inputs of the benchmarks: random weights, in files that MLIR itself writes."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np

TENSOR_LENGTH = 4 << 20  # 16 MiB of f32


def weights(length, seed=0):
    return np.random.default_rng(seed).standard_normal(length, np.float32)


def decimals(count):
    return ", ".join(f"{value:.8e}" for value in weights(count).tolist())


def compile_text(text):
    target = text.with_suffix(".mlirbc")
    subprocess.run(["mlir-opt-22", text, "--emit-bytecode", "-o", target], check=True)
    os.sync()
    return target


@cache
def weighty_text():
    """32 globals of 16 MiB, as hex."""
    with open("weights.mlir", "w") as file:
        for i in range(32):
            data = weights(TENSOR_LENGTH, i).tobytes().hex().upper()
            file.write(f'memref.global @w{i} : memref<{TENSOR_LENGTH}xf32> = dense<"0x{data}">\n')
    os.sync()
    return Path("weights.mlir")


@cache
def weighty_bytecode():
    return compile_text(weighty_text())


@cache
def long_text(n_operations):
    """A function in which every other operation is a small constant, each a different one."""
    path, kind = Path(f"long{n_operations}.mlir"), "tensor<4xf32>"
    with open(path, "w") as file:
        file.write(f"func.func @main(%0: {kind}) {{\n")
        for i, row in enumerate(weights(2 * n_operations).reshape(-1, 4).tolist()):
            values = ", ".join(f"{value:.6e}" for value in row)
            file.write(f"  %cst_{i} = arith.constant dense<[{values}]> : {kind}\n")
            file.write(f"  %{i + 1} = arith.addf %{i}, %cst_{i} : {kind}\n")
        file.write("  return\n}\n")
    return path


@cache
def long_bytecode(n_operations):
    return compile_text(long_text(n_operations))


def write_safetensors(path, count, length):
    size, base = 4 * length, weights(length)
    header = json.dumps({
        f"w{i}": {"dtype": "F32", "shape": [length], "data_offsets": [i * size, (i + 1) * size]}
        for i in range(count)
    }).encode()
    with open(path, "wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        for i in range(count):
            file.write(base + np.float32(i))
