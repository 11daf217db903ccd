"""Shared fixtures, and TAP output so that meson counts each test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class TapReporter:
    def __init__(self):
        self.count = 0

    def pytest_runtest_logreport(self, report):
        if report.passed and getattr(report, "when", None) != "call":
            return
        self.count += 1
        name = report.nodeid.replace("#", " ")
        if report.skipped:
            print(f"ok {self.count} {name} # SKIP {report.longrepr[2]}")
        elif report.passed:
            print(f"ok {self.count} {name}")
        else:
            print(f"not ok {self.count} {name}")
            print(name, report.longreprtext, sep="\n", file=sys.stderr)

    pytest_collectreport = pytest_runtest_logreport

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in the Test Anything Protocol")


def pytest_configure(config):
    if config.getoption("tap"):
        config.option.verbose = 0  # of the terminal plugin, but needed to explain an assertion
        config.pluginmanager.register(TapReporter())


@pytest.fixture(scope="session")
def root():
    """The top of the source tree."""
    return ROOT


@pytest.fixture(scope="session")
def digits():
    """The example model."""
    return ROOT / "docs/examples/digits.mlirbc"


@pytest.fixture(scope="session")
def corpus():
    """A folder of real models that lies beside the source tree, where there is one."""
    folder = ROOT.parent / "shared/corpus"
    if not folder.is_dir():
        pytest.skip("the corpus of real models is not beside the source tree")
    return folder


@pytest.fixture(scope="session")
def mlir_opt():
    """Runs a release of mlir-opt and returns its output; None if it refuses and need not load."""

    def run(*arguments, text=None, release=22, must_load=True):
        program = shutil.which(f"mlir-opt-{release}")
        if program is None:
            pytest.skip(f"mlir-opt-{release} is not installed")
        command = [program, "--allow-unregistered-dialect", *map(str, arguments)]
        done = subprocess.run(command, input=(text or "").encode(), capture_output=True)
        assert not (must_load and done.returncode), done.stderr.decode(errors="replace")[:2000]
        return None if done.returncode else done.stdout.decode()

    return run


@pytest.fixture(scope="session")
def samples():
    return ROOT / "tests/samples"


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """Runs the mlattr command in an empty folder, which becomes the test's too."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, **options):
        command = ["mlattr", *map(os.fspath, arguments)]
        done = subprocess.run(command, capture_output=True, timeout=60, **options)
        done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
        assert done.returncode == status, done.err
        return done

    return run
