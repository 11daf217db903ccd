"""Counts the runs that mlattr and mlir-reduce take to keep some operations, and what they leave."""

import re
import subprocess
from pathlib import Path

from harness import print_heading, print_row

PATIENCE = 60  # seconds


def write_network(n_layers, faults):
    """Each layer has five operations. The faults take the place of some layers' activation."""
    v = "tensor<16xf32>"
    lines = [f"func.func @main(%v0: {v}) -> {v} {{"]
    for i in range(n_layers):
        lines += [f"%w{i} = arith.constant dense<{[i + j / 16 for j in range(16)]}> : {v}",
                  f"%b{i} = arith.constant dense<{[j - i / 16 for j in range(16)]}> : {v}",
                  f"%p{i} = arith.mulf %v{i}, %w{i} : {v}",
                  f"%s{i} = arith.addf %p{i}, %b{i} : {v}",
                  f"%v{i + 1} = {faults.get(i, 'math.tanh')} %s{i} : {v}"]
    Path("network.mlir").write_text("\n".join([*lines, f"return %v{n_layers} : {v}", "}"]))


def write_test(names, status):
    """The test exits with the given status for the fault, and with the other one otherwise."""
    found = " && ".join(f'grep -q {name} "$1"' for name in names)
    script = ["#!/bin/sh", "echo >>runs", f"{found} && exit {status}", f"exit {1 - status}"]
    Path("test").write_text("\n".join(script))
    Path("test").chmod(0o755)
    Path("runs").write_text("")


def count(command, names):
    try:
        subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return f"over {Path('runs').stat().st_size}", f"no result in {PATIENCE} s"

    text = subprocess.check_output(["mlir-opt-22", "out.mlir"], text=True)
    assert all(name in text for name in names)
    n_operations = len(re.findall(r"(?m)^ *%\w+ = ", text))
    return Path("runs").stat().st_size, f"{n_operations}, in {len(text):,} bytes"


def reducing():
    print_heading("Operations at fault", "mlattr's runs", "Operations left", "mlir-reduce's runs",
                  "Operations left")
    for n_layers, faults in [(15, {7: "math.erf"}), (200, {77: "math.erf"}),
                             (200, {10: "math.erf", 190: "math.cos"})]:
        write_network(n_layers, faults)
        names = list(faults.values())
        write_test(names, 0)
        ours = count(["mlattr", "reduce", "network.mlir", "-o", "out.mlir", "./test"], names)
        write_test(names, 1)
        peer = count(["mlir-reduce-22", "network.mlir", "-o", "out.mlir",
                      "--reduction-tree=traversal-mode=0 test=./test"], names)
        print_row(f"{len(faults)} of {5 * n_layers:,}", *ours, *peer)


SECTIONS = [reducing]
