# SPDX-License-Identifier: LGPL-2.1-or-later
"""jaxlib and IREE as the writers and the judges of StableHLO, VHLO, CHLO and Shardy."""

import functools
import io
import subprocess


@functools.cache
def context():
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir
    from jaxlib.mlir.dialects import stablehlo

    made = make_ir_context()
    made.allow_unregistered_dialects = True

    # Only handling an artifact loads the vhlo dialect.
    stablehlo.serialize_portable_artifact(ir.Module.parse("", made), "1.0.0")
    return made


def parse(data):
    from jaxlib.mlir import ir

    return ir.Module.parse(data, context())


def compile_text(text, version=6):
    output = io.BytesIO()
    parse(text).operation.write_bytecode(output, version)
    return output.getvalue()


def compile_in_iree(text, version=6):
    command = ["iree-opt", "--allow-unregistered-dialect", "--emit-bytecode",
               f"--emit-bytecode-version={version}"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def deserialize(data):
    """A portable artifact, or its text, as StableHLO."""
    from jaxlib.mlir.dialects import stablehlo

    return stablehlo.deserialize_portable_artifact(context(), data)


def printed(module):
    return module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True)
