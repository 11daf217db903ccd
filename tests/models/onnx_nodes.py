"""Strips ONNX's node tests, with their inputs made constants. `./dev roles` runs this.

A test that IREE compiles must still compile with random values for its weights. That fails where
the table of roles lets a shape, an axis or a scale pass for a weight.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from iree.compiler.tools import binaries
from iree.compiler.tools.import_onnx import __main__ as importer
from onnx.backend.test.case import node

import mlattr


def has_structural_input(case: Any) -> bool:
    """Whether the schema calls an input after the first not differentiable, or does not say."""
    [operation, *others] = case.model.graph.node
    if others or not onnx.defs.has(operation.op_type):
        return False
    inputs = onnx.defs.get_schema(operation.op_type).inputs[1:len(operation.input)]
    return any(formal.differentiation_category.name != "Differentiable" for formal in inputs)


def choose(cases: list[Any], count: int) -> Iterator[Any]:
    """Takes turns among the operators, and starts with the tests that have the most inputs."""
    turns: Counter[str] = Counter()
    ranked = []
    for case in sorted(filter(has_structural_input, cases), key=count_inputs, reverse=True):
        operator = case.model.graph.node[0].op_type
        turns[operator] += 1
        ranked.append((turns[operator], -count_inputs(case), case.name, case))
    return (case for *_, case in sorted(ranked)[:count])


def count_inputs(case: Any) -> int:
    inputs = case.data_sets[0][0]
    return sum(isinstance(array, np.ndarray) and array.size > 1 for array in inputs)


def import_with_constants(case: Any, path: Path) -> None:
    model = onnx.ModelProto()
    model.CopyFrom(case.model)
    for formal, array in zip(model.graph.input, case.data_sets[0][0]):
        tensor = model.graph.initializer.add()
        tensor.CopyFrom(array if isinstance(array, onnx.TensorProto)
                        else onnx.numpy_helper.from_array(np.asarray(array)))
        tensor.name = formal.name
    del model.graph.input[:]
    onnx.save(model, path.with_suffix(".onnx"))
    importer.main(importer.parse_arguments([str(path.with_suffix(".onnx")), "-o", str(path)]))


def compiles(path: Path, phase: str) -> bool:
    command = [
        binaries.find_tool("iree-compile"), path, f"--compile-to={phase}", "-o", "/dev/null",
        "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu",
    ]
    return subprocess.run(command, capture_output=True).returncode == 0


def check(case: Any, path: Path, phase: str) -> str:
    try:
        import_with_constants(case, path)
    except Exception:  # the importer has no class of its own for what it lacks
        return "not imported"
    if not compiles(path, phase):
        return "not compiled"

    weights = [c.name for c in mlattr.load(path).constants if c.is_weight]
    print(f"{case.name}: {' '.join(weights)}", flush=True)
    stripping = subprocess.run(["mlattr", "strip", path, "--fill", "random", "-o", path],
                               capture_output=True)
    return "passed" if stripping.returncode == 0 and compiles(path, phase) else "FAILED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="try this many, with structural inputs")
    parser.add_argument("--compile-to", default="end", help="the last of IREE's phases to run")
    options = parser.parse_args()

    warnings.simplefilter("ignore")
    cases = node.collect_testcases()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in choose(cases, options.sample) if options.sample else cases:
            outcome = check(case, Path(folder, "model.mlir"), options.compile_to)
            outcomes[outcome] += 1
            if outcome != "passed":
                print(f"{case.name}: {outcome}", flush=True)

    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    sys.exit(outcomes["FAILED"] > 0 or outcomes["passed"] == 0)


if __name__ == "__main__":
    main()
