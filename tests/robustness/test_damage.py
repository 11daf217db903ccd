"""Cut and bit-flipped files: each run succeeds, or fails with a message, within its caps."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

SAMPLES = ["constants.mlir", "program.mlir", "constants.mlirbc", "constants.v0.mlirbc",
           "program.mlirbc", "values.mlirbc", "affine.vhlo.mlirbc", "weights.safetensors"]
CAPPED = ["prlimit", f"--as={2 << 30}", "mlattr"]


def damage(data, rng):
    if rng.random() < 0.2:
        return data[:rng.randrange(len(data))]
    changed = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 3])):
        changed[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return changed


def find_fault(path):
    other_form = "text" if path.suffix == ".mlirbc" else "bytecode"
    for arguments in ["list", "--stats"], ["convert", "--to", other_form, "-o", "-"]:
        done = subprocess.run([*CAPPED, *arguments, path], capture_output=True, timeout=10)
        is_clean = all(line.startswith(b"mlattr: ") for line in done.stderr.splitlines())
        if not is_clean or done.returncode != (1 if done.stderr else 0):
            return path, arguments, done.returncode, done.stderr
    return None


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(samples, tmp_path, name):
    rng, data = random.Random(name), (samples / name).read_bytes()
    paths = [tmp_path / f"{i}-{name}" for i in range(400)]
    for path in paths:
        path.write_bytes(damage(data, rng))
    with ThreadPoolExecutor(2) as pool:
        assert not [fault for fault in pool.map(find_fault, paths) if fault]
