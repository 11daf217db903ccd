# SPDX-License-Identifier: LGPL-2.1-or-later
"""The package in other settings: without numpy, under a type checker, on another Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_numpy_is_optional():
    script = """if True:
        import sys
        sys.modules["numpy"] = None
        import mlattr
        print(mlattr.DenseElementsAttr.get([[1, 2], [3, 4]], type="bf16").view.T.tolist())
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "[[1.0, 3.0], [2.0, 4.0]]\n"


def test_a_type_checker_knows_the_api(tmp_path):
    api = pytest.importorskip("mypy.api")
    (tmp_path / "user.py").write_text(
        "import mlattr\n"
        "shape: list[int | None] = mlattr.MemRefType.get([2, None], 'f32').shape\n"
        "width: int = mlattr.F32Type(mlattr.Type.parse('f32')).width\n"
        "text: str = mlattr.load('model.mlir')['weight'].view.size\n"
        "rows: str = mlattr.as_view([1]).copy_range(0, 1)\n"
        "mlattr.load('model.mlir').lookup('weight').get_nmae()\n"
    )
    report = api.run([f"--cache-dir={tmp_path}", "--config-file=", str(tmp_path / "user.py")])[0]
    assert re.findall(r"user.py:(\d+): error", report) == ["4", "5", "6"] and "Found 3" in report


def test_on_another_interpreter():
    """By default the system's, whose numpy is older than that of the virtual environment."""
    python = os.environ.get("MLATTR_TEST_PYTHON", Path(sys.executable).resolve())
    suites = [Path(__file__).with_name(f"test_{name}.py") for name in ("values", "arrays")]
    command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *suites]
    command += ["-k", "not ml_dtypes and not jax"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:]


@pytest.mark.parametrize(
    "source",
    [
        "assert type(mlattr.Attribute.parse('loc(unknown)')).__name__ == 'UnknownLoc'",
        "assert mlattr.AffineMap is mlattr.AffineMapAttr and not hasattr(mlattr, 'nothing')",
        "from mlattr import *; assert Builder and load",
    ],
)
def test_what_is_loaded_late_is_there_when_needed(source):
    start = "import mlattr, sys; assert 'mlattr._deferred' not in sys.modules"
    subprocess.run([sys.executable, "-c", f"{start}; {source}"], check=True)
