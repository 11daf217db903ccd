"""Rows whose peer is one of IREE's tools. They yield what those of speed.py do."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import iree.runtime

import models
from harness import measure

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


ROWS = [archiving, stripping]
