# SPDX-License-Identifier: LGPL-2.1-or-later
"""pip gives `import mlattr` and the command, with no variable to set."""

import shutil
import sys

import pytest

pytest.importorskip("mesonpy")


def install(shell, name, *arguments):
    """Installs into a new virtual environment, and returns its folder."""
    folder = shell.folder / name
    shell(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    pip = [folder / "bin/python", "-m", "pip", "--isolated", "--cache-dir", shell.folder / "cache"]
    shell(*pip, "install", "--no-index", *arguments)
    return folder


@pytest.fixture(scope="module")
def from_git(shell, clone):
    commit = shell("git", "-C", clone, "rev-parse", "HEAD").strip()
    options = ["--no-build-isolation", "--config-settings=setup-args=-Doptimization=0"]
    return install(shell, "from-git", *options, f"git+file://{clone}@{commit}")


@pytest.fixture(scope="module")
def from_wheel(shell, from_git):
    """pip keeps the wheel that it made of a named commit, which saves a second build."""
    (wheel,) = shell.folder.glob("cache/**/mlattr-*.whl")
    return install(shell, "from-wheel", shutil.copy(wheel, shell.folder))


@pytest.mark.parametrize("route", ["from_git", "from_wheel"])
def test_in_a_virtual_environment(route, request, shell, root, check_example, check_tool):
    folder = request.getfixturevalue(route)
    python = folder / "bin/python"
    assert shell(python, "-c", "import mlattr; print(mlattr.__file__)").startswith(str(folder))
    check_example(python, root / "docs/examples/halve.py")
    check_tool(folder / "bin/mlattr")
