"""How `mlattr reduce` treats its command, its files and its user."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import mlattr

MODEL = """func.func @main(%x: f32) -> f32 {
  %0 = math.exp %x : f32
  %1 = math.tanh %0 : f32
  %2 = math.sin %1 : f32
  return %2 : f32
}
"""

# A child of the command hangs on each candidate that lacks the fault.
HANGS = 'grep -q tanh "$0" || { sleep 100 & echo $! >>children; wait; }'


@pytest.fixture(autouse=True)
def model(tool, monkeypatch):
    """No test may leave a temporary file."""
    Path("m.mlir").write_text(MODEL)
    Path("temporary").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("temporary"))
    yield
    assert not os.listdir("temporary")


@pytest.fixture
def reduce(tool):
    def run(*options, script, **keywords):
        return tool("reduce", "m.mlir", "-o", "out.mlir", *options, "--", "sh", "-c", script,
                    **keywords)

    return run


def computed():
    return re.findall(r"math\.(\w+)", Path("out.mlir").read_text())


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_children_to_end():
    def has_ended(child):
        try:
            return ") Z " in Path(f"/proc/{child}/stat").read_text()
        except OSError:
            return True

    children = Path("children").read_text().split()
    assert children
    wait_until(lambda: all(map(has_ended, children)))


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_it_tells_what_it_did(reduce, jobs):
    done = reduce("--jobs", jobs, script='echo >>runs; echo noise; grep -q tanh "$0"')
    size, runs = os.path.getsize("out.mlir"), os.path.getsize("runs")
    assert computed() == ["tanh"] and done.out == "" and "noise" not in done.err
    assert done.err.startswith(f"mlattr: run 1: 5 operations, {len(MODEL)} B\n")
    assert done.err.endswith(
        f"reduced 5 operations, {len(MODEL)} B to 3 operations, {size} B in {runs} runs\n")


@pytest.mark.parametrize("script", [
    "grep tanh {} >&2 && exit 3", "grep tanh {} && kill -KILL $$",
    "echo tanh; ! grep -q tanh {}",  # a success is no fault, whatever it prints
    "grep tanh {}; exit 1",  # nor is another failure
])
def test_an_error_is_a_failure_with_that_text(reduce, script):
    reduce("--error", "tanh", script=script)
    assert computed() == ["tanh"]


def test_an_input_without_the_fault_shows_what_was_printed(reduce, tool):
    done = reduce("--error", "oops", script=r"printf 'one\n\033[2Jtwo\n'; exit 4", status=1)
    assert "status 4" in done.err and "| one\n" in done.err and "two" in done.err
    assert "\033" not in done.err and "m.mlir: the input does not show the fault" in done.err
    long = reduce(script="seq 100000; false", status=1).err
    assert "| 1\n" in long and "| 100000\n" in long and len(long) < 20000
    assert "missing" in tool("reduce", "m.mlir", "-o", "out.mlir", "./missing", status=1).err
    assert not Path("out.mlir").exists()


def test_a_late_run_is_ended_with_its_children_and_is_no_fault(reduce):
    script = f"echo oops; {HANGS}; exit 1"
    assert "passed the timeout" in reduce("--error", "oops", "--timeout", "1", script=script).err
    assert computed() == ["tanh"]
    wait_for_children_to_end()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_the_best_so_far(number):
    script = (f'grep -q tanh "$0" || test -s passed || exit 1; {HANGS}; '
              'grep -q exp "$0" || echo >passed')
    command = ["mlattr", "reduce", "m.mlir", "-o", "out.mlir", "--", "sh", "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: Path("children").exists() and Path("children").read_text())
        process.send_signal(number)
        assert "interrupted" in process.communicate(timeout=30)[1]
    assert process.returncode == -number and "tanh" in computed() and "exp" not in computed()
    wait_for_children_to_end()


def test_candidates_and_the_result_are_private(reduce):
    os.chmod("m.mlir", 0o600)
    reduce(script='stat -c %a "$0" "${0%/*}" >>modes; mkdir "$0.d"; : >"$0.d/x"; grep -q tanh "$0"')
    assert set(Path("modes").read_text().split()) == {"600", "700"}
    assert os.stat("out.mlir").st_mode & 0o077 == 0


def test_bytecode_may_be_reduced_in_place(tool, digits):
    Path("m.mlirbc").write_bytes(digits.read_bytes())
    tool("reduce", "m.mlirbc", "-o", "m.mlirbc", "--", "grep", "-q", "vecmat")
    small = mlattr.load("m.mlirbc")
    assert [each.name for each in small.root.walk()].count("linalg.vecmat") == 1
    assert not any(constant.is_weight for constant in small.constants)


def test_a_jax_export_becomes_its_artifact(tool):
    import jax

    exported = jax.export.export(jax.jit(lambda x: jax.numpy.tanh(x.sum()) + 1))(np.ones(3, "f4"))
    Path("m.export").write_bytes(exported.serialize())
    tool("reduce", "m.export", "-o", "out.mlirbc", "--", "grep", "-q", "tanh_v")
    assert Path("out.mlirbc").read_bytes().startswith(b"ML\xefR")
    assert [each.name for each in mlattr.load("out.mlirbc").root.walk()][2:] == [
        "vhlo.tanh_v2", "vhlo.return_v1"]


@pytest.mark.parametrize("options", [
    ["-o", "-"], ["-o", "out.mlirbc"], ["-o", "out.mlir", "--jobs", "0"],
    ["-o", "out.mlir", "--timeout", "soon"], [],
])
def test_wrong_usage_is_told_before_any_run(tool, options):
    tool("reduce", "m.mlir", *options, "--", "sh", "-c", ": >ran", status=2)
    assert not Path("ran").exists()
