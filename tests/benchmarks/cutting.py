"""Cuts and changes of signatures, beside iree-opt reading and writing the same file."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import iree.compiler

import models
from harness import MIB, print_heading, print_row
from iree_tools import OUT, run
from limits import run_tool

# The package's own command is a script in Python that starts this.
PEER = Path(iree.compiler.__file__).parent / "_mlir_libs/iree-opt"
LAYER = ["--from", "layer7", "--to", "layer8"]


@cache
def in_both_forms(text):
    bytecode = text.with_suffix(".iree.mlirbc")
    subprocess.run([PEER, text, "--emit-bytecode", "-o", bytecode], check=True)
    return {"text": text, "bytecode": bytecode}


@cache
def layers():
    """16 layers, each with 16 MiB of weights."""
    path, kind = Path("layers.mlir"), f"tensor<{models.TENSOR_LENGTH}xf32>"
    with open(path, "w") as file:
        file.write(f"func.func @main(%0: {kind}) -> {kind} {{\n")
        for i in range(16):
            data = models.weights(models.TENSOR_LENGTH, i).tobytes().hex().upper()
            file.write(f'  %w{i} = arith.constant dense<"0x{data}"> : {kind}\n'
                       f'  %{i + 1} = arith.mulf %{i}, %w{i} : {kind} loc("layer{i}")\n')
        file.write(f"  return %16 : {kind}\n}}\n")
    return in_both_forms(path)


def long(n_operations):
    return in_both_forms(models.long_text(n_operations))


def distinct(n_operations):
    """No two operations have the same types."""
    path = Path(f"distinct{n_operations}.mlir")
    path.write_text("".join([
        "func.func @main(%0: tensor<1xf32>) {\n",
        *(f"  %{i} = tensor.concat dim(0) %{i - 1}, %0 : (tensor<{i}xf32>, tensor<1xf32>) -> "
          f"tensor<{i + 1}xf32>\n" for i in range(1, n_operations + 1)),
        "  return\n}\n"]))
    return in_both_forms(path)


@cache
def lifted(path):
    """The model without its weights, and those."""
    bare, weights = f"bare-{path.name}", f"{path.name}.safetensors"
    run_tool("lift", path, "--weights-to", weights, "-o", bare)
    return bare, weights


def signature_changes(path):
    bare, weights = lifted(path)
    return [["expose", path, "layer7"],
            ["lift", path, "--weights-to", f"again-{weights}"],
            ["freeze", bare, "--from", weights]]


def read_and_write(path, form):
    return run([PEER, path, *["--emit-bytecode"] * (form != "text"), "-o", OUT])


def cutting():
    for title, goal, paths, arguments in [
        ("one layer out of 256 MiB", 20, layers(), LAYER),
        ("half of 100,000 operations", 5, long(100_000), ["--to", "op50000"]),
    ]:
        for form, path in paths.items():
            yield (f"cut {title}, {form}, whole process", goal, PEER.name,
                   run(["mlattr", "cut", path, *arguments, "-o", OUT]),
                   read_and_write(path, form), None)

    for form, path in layers().items():
        for command in signature_changes(path):
            yield (f"{command[0]} in 256 MiB, {form}, whole process", 2, PEER.name,
                   run(["mlattr", *command, "-o", OUT]), read_and_write(path, form), None)


def time_cut(path, arguments):
    shutil.rmtree("parts", ignore_errors=True)
    os.sync()
    return run_tool("cut", path, *arguments, "-o", "parts" if "--each" in arguments else OUT)[0]


def cut_limits():
    print_heading("Ten times the operations", "Text", "Bytecode", "Goal")
    for title, make, count, arguments in [
        ("cut in half", long, 50_000, lambda n: ["--to", f"op{n // 2}"]),
        ("`--each`, all alike", long, 50_000, lambda n: ["--each"]),
        ("`--each`, all distinct", distinct, 300, lambda n: ["--each"]),
    ]:
        small, large = ([min(time_cut(path, arguments(n)) for _ in range(3))
                         for path in make(n).values()] for n in (count, 10 * count))
        ratios = [after / before for before, after in zip(small, large)]
        print_row(title, *(f"{ratio:.1f}×" for ratio in ratios),
                  "12×" + ", MISSED" * (max(ratios) > 12))

    print_heading("Cut a layer of 16 MiB out of 256", "Private memory", "Under 80 MiB")
    for form, path in layers().items():
        _, memory = run_tool("cut", path, *LAYER, "-o", OUT)
        print_row(form, f"{memory / MIB:.0f} MiB", "yes" if memory < 80 * MIB else "NO")

    print_heading("Change the signature of 256 MiB", "Private memory", "Under 80 MiB")
    for form, path in layers().items():
        for command in signature_changes(path):
            _, memory = run_tool(*command, "-o", OUT)
            print_row(f"{command[0]}, {form}", f"{memory / MIB:.0f} MiB",
                      "yes" if memory < 80 * MIB else "NO")


ROWS = [cutting]
SECTIONS = [cut_limits]
