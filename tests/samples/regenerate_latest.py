"""Writes the samples `latest.*`. Needs jax 0.12.2 and flatbuffers, and so Python 3.12."""

import os
from pathlib import Path

import jax
import numpy as np
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

os.chdir(Path(__file__).parent)
jax.config.update("jax_traceback_in_locations_limit", 0)  # they would name this machine's files

weight = np.arange(1, 301, dtype=np.float32).reshape(3, 100)
sharding = jax.NamedSharding(jax.make_mesh((1,), ("rows",)), jax.P("rows"))
exported = jax.export.export(jax.jit(lambda x: x @ weight))(
    jax.ShapeDtypeStruct((2, 3), np.float32, sharding=sharding))
Path("latest.jax").write_bytes(exported.serialize())

with make_ir_context() as context:
    context.allow_unregistered_dialects = True
    program = ir.Module.parse("""
      func.func @main(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xf8E5M3FNU>) {
        %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0]
          : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
        %1 = stablehlo.constant dense<[0.5, 4096.0]> : tensor<2xf8E5M3FNU>
        return %0, %1 : tensor<2x2xf32>, tensor<2xf8E5M3FNU>
      }""")
    artifact = stablehlo.serialize_portable_artifact(program, stablehlo.get_current_version())
    Path("latest.vhlo.mlirbc").write_bytes(artifact)

    values = ", ".join(Path("latest.sdy.txt").read_text().splitlines())
    module = ir.Module.parse(f"module attributes {{x.a = [{values}]}} {{}}")
    with open("latest.sdy.mlirbc", "wb") as file:
        module.operation.write_bytecode(file)
