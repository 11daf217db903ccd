"""No save loses data, and no failure goes unreported."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import mlattr
import numpy as np
import pytest

SPLAT = "%w = x.c dense<1> : tensor<{}xi8>"


@pytest.fixture
def model(tool, digits):
    return Path(shutil.copy(digits, "model.mlirbc"))


def assert_untouched(model, digits):
    assert model.read_bytes() == digits.read_bytes() and os.listdir() == [model.name]


def test_a_write_that_fails_midway(model, digits):
    """A limit on file size fails a write as a full disk does, and needs no mount."""
    command = ["prlimit", "--fsize=4096", "mlattr", "strip", model, "--min-size=1M", "-o", model]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "model.mlirbc: File too large" in done.stderr
    assert_untouched(model, digits)


def test_more_than_the_disk_holds(tool):
    Path("a.mlir").write_text(SPLAT.format(10**18))
    assert "total: 1 constant, 1 B" in tool("list", "a.mlir", "--stats").out
    for target in "w.npy", "w.safetensors":
        assert "No space left" in tool("extract", "a.mlir", "-o", target, status=1).err
    assert os.listdir() == ["a.mlir"]


def test_read_only_folder(model, digits):
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    os.chmod(".", 0o555)
    command = [*unprivileged, "mlattr", "strip", model, "-o", model]
    done = subprocess.run(command, capture_output=True, text=True)
    os.chmod(".", 0o755)
    if done.stderr.startswith("setpriv"):
        pytest.skip("root cannot give up its right to write here")
    assert done.returncode == 1 and "Permission denied" in done.stderr
    assert_untouched(model, digits)


def test_a_kill_in_mid_save(model, digits):
    model = model.rename("old")
    command = ["mlattr", "extract", "-", "--to=npy", "-o", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(SPLAT.format(1 << 30).encode())
        process.stdin.close()
        while Path(f"/proc/{process.pid}/io").read_text().split()[3] == "0":  # bytes written
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert model.read_bytes() == digits.read_bytes()


def test_saving_onto_the_mapped_source(model):
    model.chmod(0o640)
    os.symlink(model, "link.mlirbc")
    document = mlattr.load("link.mlirbc", mmap=True)
    earlier = np.asarray(document["fc1.weight"])
    copy = earlier.copy()
    document["fc1.weight"] = earlier + 1
    document.save("link.mlirbc")
    assert Path("link.mlirbc").is_symlink() and model.stat().st_mode & 0o777 == 0o640
    np.testing.assert_array_equal(earlier, copy)
    np.testing.assert_array_equal(mlattr.load(model)["fc1.weight"], copy + 1)


@pytest.mark.parametrize("arguments", [["diff"], ["replace", "-o", "out.mlirbc", "--from"]])
def test_a_file_that_shrinks_while_it_is_read(tool, model, arguments):
    """The second input is a FIFO, which holds the tool until the first is cut."""
    tool("extract", model, "-o", "w.safetensors")
    second = model.read_bytes() if arguments == ["diff"] else Path("w.safetensors").read_bytes()
    os.mkfifo("fifo")
    command = ["mlattr", arguments[0], model, *arguments[1:], "fifo"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        with open("fifo", "wb") as fifo:
            os.truncate(model, 0)
            fifo.write(second)
        assert "the file changed while being read" in process.stderr.read()
    assert process.returncode == (2 if arguments == ["diff"] else 1)
    assert not Path("out.mlirbc").exists()


@pytest.mark.parametrize("arguments", [["list"], ["extract", "-o", "-"]])
def test_failed_output(digits, arguments):
    command = ["mlattr", *arguments, digits]
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"No space left" in done.stderr

    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
