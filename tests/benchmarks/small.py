"""Rows like those of speed.py, for what programs do by the thousand."""

import subprocess
import sys
from pathlib import Path

import mlattr
import numpy as np
from safetensors.numpy import load_file

import models
from harness import cpu_time, measure
from speed import measure_mlir, raw, subject

N_CALLS = 20000


def many_tensors():
    weights, model = Path("many.safetensors"), Path("many.mlirbc")
    models.write_safetensors(weights, 2000, 4096)
    mlattr.load_safetensors(weights).to_module().save(model)

    def check(arrays):
        return b"".join(name.encode() + raw(arrays[name]) for name in sorted(arrays))

    def read(load, path):
        return {name: np.asarray(value) for name, value in load(path, mmap=True).items()}

    peer = measure(lambda: load_file(weights), check, repeats=30)
    for form, load, path in (("bytecode", mlattr.load, model),
                             ("safetensors", mlattr.load_safetensors, weights)):
        yield (f"2,000 tensors of 16 KiB, {form} to numpy", 3, "safetensors",
               measure(lambda: read(load, path), check, repeats=30), peer, None)


def enter_mlir_ir():
    from jaxlib.mlir import ir

    ir.Context().__enter__()
    ir.Location.unknown().__enter__()
    return ir


def measure_calls(get_module, bind):
    """bind() takes mlattr or mlir.ir, and returns a function and its arguments."""
    def repeat(call):
        function, arguments = call
        for _ in range(N_CALLS):
            result = function(*arguments)
        return result

    return measure(repeat, lambda result: str(result).encode(), lambda: bind(get_module()), 9,
                   clock=cpu_time)


def small_values():
    array = models.weights(16)
    for title, goal, bind in (
        ("`DenseElementsAttr.get` of 16 floats", 0.07,
         lambda ir: (ir.DenseElementsAttr.get, [array])),
        ("`np.asarray` of that", 0.25,
         lambda ir: (np.asarray, [ir.DenseElementsAttr.get(array)])),
        ("`RankedTensorType.get`", 0.25,
         lambda ir: (ir.RankedTensorType.get, [[2, 3], ir.F32Type.get()])),
    ):
        yield (f"{title}, {N_CALLS:,} times", goal, "mlir.ir", measure_calls(lambda: mlattr, bind),
               measure_calls(enter_mlir_ir, bind), None)


def making_types():
    yield ("make a type that exists already, from C, a million times", 1, "MLIR",
           measure(lambda: subject.subject_make_types(10**6)),
           measure_mlir(lambda mlir: mlir.call("peer_make_types", mlir.context, 10**6)), None)


def importing():
    def run(source):
        return measure(lambda: subprocess.run([sys.executable, "-c", source], check=True),
                       repeats=20)

    yield ("`import mlattr`, whole process", None, "mlir.ir", run("import mlattr"),
           run("import jaxlib.mlir.ir"), run("from gi.repository import Gio"))


ROWS = [many_tensors, small_values, making_types, importing]
