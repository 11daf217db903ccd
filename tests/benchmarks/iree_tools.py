"""Rows whose peer is one of IREE's tools. They yield what those of speed.py do."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import iree.compiler.tools.binaries
import iree.runtime

import models
from harness import cpu_time, measure

OUT = Path("out")


def clear():
    OUT.unlink(missing_ok=True)
    os.sync()


def run(command, check=None):
    """Times a command that writes OUT, up to when that is on the disk."""
    def work(_):
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        with open(OUT) as file:
            os.fsync(file.fileno())

    return measure(work, check, clear, repeats=3)


def archiving():
    def check(_):
        index = iree.runtime.ParameterIndex()
        index.load(str(OUT), format="irpa")
        return b"".join(key.encode() + hashlib.md5(entry.file_view).digest()
                        for key, entry in sorted(index.items()))

    path = Path("archived.safetensors")
    models.write_safetensors(path, 32, models.TENSOR_LENGTH)
    # The package's own command is a script in Python that starts this.
    peer = Path(iree.runtime.__file__).parents[1] / "_runtime_libs/iree-convert-parameters"
    yield ("512 MiB of safetensors to `.irpa` and sync, whole process", 1.5, peer.name,
           run(["mlattr", "extract", path, "--to=irpa", "-o", OUT], check),
           run([peer, f"--parameters={path}", f"--output={OUT}"], check),
           run(["cp", "--reflink=never", path, OUT]))


def stripping():
    def check(_):
        return b"%d" % (OUT.stat().st_size < 1 << 20)

    folder = Path(os.environ["MLATTR_MODELS"]) / "distilgpt2"
    if not (folder / "input.npy").exists():
        print("skipped stripping: `./dev models` makes its input", file=sys.stderr)
        return

    for form, name, options in [("bytecode", "resource.mlirbc", ["--emit-bytecode"]),
                                ("text", "resource.mlir", [])]:
        yield (f"strip distilgpt2's 312 MiB, {form}, whole process", 20, "iree-ir-tool",
               run(["mlattr", "strip", folder / name, "-o", OUT], check),
               run(["iree-ir-tool", "strip-data", folder / name, *options, "-o", OUT], check), None)


def write_torch_program(path, n_layers, last_activation):
    """Each layer is five operations."""
    kind = "!torch.vtensor<[1,128,768],f32>"
    with open(path, "w") as file:
        file.write(f"func.func @main(%x0: {kind}) -> {kind} {{\n")
        for i in range(n_layers):
            activation = last_activation if i + 1 == n_layers else "relu"
            file.write(
                f"%n{i} = torch.constant.int {i % 7}\n"
                f"%a{i} = torch.aten.add.Tensor %x{i}, %x0, %n{i} : "
                f"{kind}, {kind}, !torch.int -> {kind}\n"
                f"%m{i} = torch.aten.mul.Tensor %a{i}, %x{i} : {kind}, {kind} -> {kind}\n"
                f'%e{i} = torch.operator "onnx.Erf"(%m{i}) : ({kind}) -> {kind}\n'
                f"%x{i + 1} = torch.aten.{activation} %e{i} : {kind} -> {kind}\n"
            )
        file.write(f"return %x{n_layers} : {kind}\n}}\n")


def comparing():
    def measure_finding(command):
        def check(done):
            return b"%d %d" % (done.returncode, done.stdout.count(b"torch.aten.tanh"))

        return measure(lambda: subprocess.run(command, shell=True, stdout=subprocess.PIPE), check,
                       repeats=2, clock=cpu_time)

    opt = iree.compiler.tools.binaries.find_tool("iree-opt")
    for name, activation in ("a", "relu"), ("b", "tanh"):
        write_torch_program(f"{name}.mlir", 20000, activation)
        subprocess.run([opt, f"{name}.mlir", "--emit-bytecode", "-o", f"{name}.mlirbc"], check=True)

    for form, suffix in ("text", "mlir"), ("bytecode", "mlirbc"):
        peer = f"{opt} a.{suffix} -o a.txt && {opt} b.{suffix} -o b.txt && diff a.txt b.txt"
        yield (f"`diff` of 100,000 torch operations, {form}, whole process", 4,
               "iree-opt twice, and diff", measure_finding(f"mlattr diff a.{suffix} b.{suffix}"),
               measure_finding(peer), None)


ROWS = [archiving, stripping, comparing]
