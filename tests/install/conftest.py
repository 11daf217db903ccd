# SPDX-License-Identifier: LGPL-2.1-or-later
"""A user's machine: a clone of the project, and a shell that knows nothing of the build folder."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest

SEARCH_PATHS = ("PATH", "PYTHONPATH", "GI_TYPELIB_PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH")
LISTING = """\
fc1.weight: tensor<64x32xf32>
fc1.bias: tensor<32xf32>
fc2.weight: tensor<32x10xf32>
fc2.bias: tensor<10xf32>
"""


class Shell:
    def __init__(self, folder):
        self.folder = folder
        self.environment = dict(os.environ)
        for name in SEARCH_PATHS:
            entries = self.environment.pop(name, "").split(":")
            kept = [e for e in entries if e and not e.startswith(os.environ["MLATTR_BUILD_DIR"])]
            if kept:
                self.environment[name] = ":".join(kept)

    def prepend(self, name, folder):
        self.environment[name] = ":".join(filter(None, [str(folder), self.environment.get(name)]))

    def require(self, *programs):
        for program in programs:
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")

    def __call__(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    yield Shell(folder)
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def clone(shell, root):
    """A repository of the source tree as it is now, since pip and `meson dist` see only commits."""
    shell.require("git")
    folder = shell.folder / "clone"
    git = ["git", "-C", folder, "-c", "user.name=tests", "-c", "user.email=tests@invalid"]
    shell("git", "init", folder)
    shell(*git, f"--work-tree={root}", "add", "--all")
    shell(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
    shell(*git, "checkout", ".")
    return folder


@pytest.fixture(scope="module")
def read_weights(mlir_opt):
    """The constants of a digits model, as MLIR reads them."""

    def read(path):
        text = mlir_opt("--mlir-print-elementsattrs-with-hex-if-larger=0", path)
        found = re.findall(r'@(fc\S+) : .* dense<"0x(\w+)">', text)
        return {name: np.frombuffer(bytes.fromhex(data), "<f4").tolist() for name, data in found}

    return read


@pytest.fixture
def check_example(shell, digits, read_weights, tmp_path):
    """Runs a command that is one of docs/examples/halve.*, and checks what it prints and saves."""

    def check(*command):
        weights = read_weights(digits)
        weight = np.reshape(weights["fc2.weight"], (32, 10))
        printed = shell(*command, digits, tmp_path / "halved.mlirbc")
        assert printed == LISTING + " ".join(f"{value:.4f}" for value in weight[1, 0:6:2]) + "\n"

        weights["fc2.weight"] = (weight.ravel() / 2).tolist()
        assert read_weights(tmp_path / "halved.mlirbc") == weights

    return check


@pytest.fixture
def check_tool(shell, digits, read_weights, tmp_path):
    """Has an mlattr command list the digits model and extract a weight."""

    def check(tool):
        assert "fc2.bias" in shell(tool, "list", digits)
        shell(tool, "extract", digits, "fc2.bias", "-o", tmp_path / "bias.npy")
        assert np.load(tmp_path / "bias.npy").tolist() == read_weights(digits)["fc2.bias"]

    return check
