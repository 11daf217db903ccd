# SPDX-License-Identifier: LGPL-2.1-or-later
"""In a plain virtual environment, pip gives `import mlattr` and the command, with no flag."""

import shutil
import sys

import pytest


@pytest.fixture(scope="module")
def install(shell):
    """Installs into a new virtual environment, and returns its folder."""
    # Not optimizing halves the time that mlattr, PyGObject and pycairo take to compile.
    shell.environment["CFLAGS"] = "-O0"
    shell.environment["PIP_CACHE_DIR"] = str(shell.folder / "cache")
    shell.environment.pop("PIP_NO_CACHE_DIR", None)

    def install(name, source):
        folder = shell.folder / name
        shell(sys.executable, "-m", "venv", "--without-pip", folder)
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
        shell(*pip, "install", "--no-compile", source, "numpy")
        return folder

    return install


@pytest.fixture(scope="module")
def from_git(shell, clone, install):
    commit = shell("git", "-C", clone, "rev-parse", "HEAD").strip()
    return install("from-git", f"git+file://{clone}@{commit}")


@pytest.fixture(scope="module")
def wheel(shell, from_git):
    """pip keeps the wheel that it made of a named commit, which saves a second build."""
    (kept,) = shell.folder.glob("cache/**/mlattr-*.whl")
    return shutil.copy(kept, shell.folder)


@pytest.fixture(scope="module")
def from_wheel(install, wheel):
    return install("from-wheel", wheel)


def test_the_wheel_serves_later_pythons(wheel):
    assert "-abi3-" in wheel


@pytest.mark.parametrize("route", ["from_git", "from_wheel"])
def test_in_a_virtual_environment(route, request, shell, root, check_example, check_tool):
    folder = request.getfixturevalue(route)
    python = folder / "bin/python"
    for module in ("mlattr", "gi"):
        path = shell(python, "-c", f"import {module}; print({module}.__file__)")
        assert path.startswith(str(folder))
    check_example(python, root / "docs/examples/halve.py")
    check_tool(folder / "bin/mlattr")
    assert "FILE.td" in shell(folder / "bin/mlattr-make-layouts", "--help")
