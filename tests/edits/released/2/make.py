#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""usage: make.py MLATTR

Makes the files of this folder. MLATTR is the tool as built from commit 14f3dac, which wrote
version 2 of a split model and maps without metadata. It needs mlir-opt-22.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))

from cases import expand  # noqa: E402
from judges import JUDGES  # noqa: E402

# That release did not count `outside` among the constants.
MODEL = """
ml_program.global private @outside(#ml_program.extern : tensor<24xf32>) : tensor<24xf32>
"util.global"() {sym_name = "w", initial_value = dense<$C> : tensor<24xf32>} : () -> ()
func.func @main() -> tensor<24xf32> {
  %0 = arith.constant dense<$A> : tensor<24xf32>
  %1 = arith.constant dense<$B> : tensor<24xf32>
  %2 = arith.subf %0, %1 : tensor<24xf32>
  return %2 : tensor<24xf32>
}
"""


def run(*arguments: str) -> None:
    """Without the environment, which could lead the tool to today's library."""
    subprocess.run([sys.argv[1], *arguments], cwd=HERE, check=True, env={})


for name, form in ("model.mlir", "text"), ("model.mlirbc", "6"):
    [data] = JUDGES["mlir-opt"].encode_each([expand(MODEL, 1)], form)
    (HERE / name).write_bytes(data)
    run("strip", name, "-o", f"stripped-{name}")
    run("extract", name, "-o", f"{name}.safetensors")
    run("match", name, f"{name}.safetensors", "-o", f"{name}.json")
run("repack", "model.mlir", "--storage", "parameter", "--min-size", "0", "--archive", "model.irpa",
    "-o", "thin.mlir")
(HERE / "thin.mlir").unlink()
