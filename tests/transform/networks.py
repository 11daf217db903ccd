# SPDX-License-Identifier: LGPL-2.1-or-later
"""Small networks in each form of file, and JAX and IREE to run them."""

import functools
import io
import re
import subprocess
from pathlib import Path

import iree.compiler
import iree.runtime
import jax
import numpy as np
from jax._src.interpreters.mlir import make_ir_context
from jaxlib import xla_client
from jaxlib.mlir import ir

FORMS = ["custom", "generic", "bytecode", "vhlo"]


def values(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


X = values(0, 2, 8)
P = {f"layer_{i}": {"kernel": values(1 + i, 8, 8), "bias": values(11 + i, 8)} for i in range(3)}
CHECKPOINT = {f"{layer}.{part}": array for layer in P for part, array in P[layer].items()}


def layer(i, x, p=P):
    with jax.named_scope(f"layer_{i}"):
        y = jax.nn.relu(x @ p[f"layer_{i}"]["kernel"] + p[f"layer_{i}"]["bias"])
        return jax.numpy.tanh(y - y.mean(1, keepdims=True))


def network(x, p=P):
    return functools.reduce(lambda y, i: layer(i, y, p), range(3), x)


def export(form, function, *arguments):
    """Writes the file `m`."""
    exported = jax.export.export(jax.jit(function))(*arguments)
    if form == "vhlo":
        Path("m").write_bytes(exported.mlir_module_serialized)
        return "m"
    return write(form, exported.mlir_module())


def write(form, stablehlo):
    """Writes the file `m`."""
    from jaxlib.mlir.dialects import stablehlo as dialect

    module, data = ir.Module.parse(stablehlo, make_ir_context()), io.BytesIO()
    if form == "vhlo":
        data.write(dialect.serialize_portable_artifact(module, dialect.get_current_version()))
    elif form == "bytecode":
        module.operation.write_bytecode(data)
    else:
        data.write(module.operation.get_asm(enable_debug_info=True,
                                            print_generic_op_form=form == "generic").encode())
    Path("m").write_bytes(data.getvalue())
    return "m"


def write_for_iree(form, text):
    """Writes the file `m`."""
    Path("m").write_text(text)
    if form != "custom":
        option = "--emit-bytecode" if form == "bytecode" else "--mlir-print-op-generic"
        subprocess.run(["iree-opt", "m", option, "-o", "m"], check=True)
    return "m"


def run_with_jax(path, *inputs):
    [device, *_] = jax.devices()
    program = device.client.compile_and_load(Path(path).read_bytes(), [device],
                                             xla_client.CompileOptions())
    return [np.asarray(each) for each in program.execute(list(map(jax.device_put, inputs)))]


def run_with_iree(path, *inputs):
    compiled = iree.compiler.compile_file(str(path), target_backends=["vmvx"])
    results = iree.runtime.load_vm_flatbuffer(compiled, driver="local-sync").main(*inputs)
    return [each.to_host() for each in (results if isinstance(results, tuple) else [results])]


def assert_close(results, expected):
    assert [each.shape for each in results] == [each.shape for each in expected]
    for result, value in zip(results, expected):
        np.testing.assert_allclose(result, value, atol=1e-5)


def holds(path, array):
    data = Path(path).read_bytes()
    decimals = np.float32(re.findall(rb"-?\d+\.\d+(?:[eE][-+]\d+)?", data))
    return (array.tobytes() in data or array.tobytes().hex().upper().encode() in data
            or array.flat[0] in decimals)


def dense(array):
    sizes = "x".join(map(str, array.shape))
    return f'dense<"0x{array.tobytes().hex().upper()}"> : tensor<{sizes}xf32>'


V, M = "!torch.vtensor<[2,8],f32>", "!torch.vtensor<[8,8],f32>"
W, B = values(21, 8, 8), values(22, 2, 8)
TORCH = f"""
util.global private @fc.weight = {dense(W)}
func.func @main(%x: {V}) -> {V} {{
  %g = util.global.load @fc.weight : tensor<8x8xf32>
  %w = torch_c.from_builtin_tensor %g : tensor<8x8xf32> -> {M}
  %0 = torch.aten.mm %x, %w : {V}, {M} -> {V}
  %b = torch.vtensor.literal(dense_resource<bias> : tensor<2x8xf32>) : {V}
  %one = torch.constant.int 1
  %list = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %1 = torch.aten.add.Tensor %0, %b, %one : {V}, {V}, !torch.int -> {V}
  return %1 : {V}
}}
{{-# dialect_resources: {{ builtin: {{ bias: "0x04000000{B.tobytes().hex().upper()}" }} }} #-}}
"""
