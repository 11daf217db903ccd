# SPDX-License-Identifier: LGPL-2.1-or-later
"""The files that introduce the inspector to the desktop."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BUILD = Path(os.environ["MLATTR_BUILD_DIR"])
PROGRAM = BUILD / "mlattr/inspector/mlattr-inspector"


@pytest.fixture
def data(root):
    return root / "mlattr/inspector/data/local.mlattr.Inspector"


def run(program, *arguments, **options):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *arguments], capture_output=True, text=True, **options)


def test_the_desktop_file_is_valid(data):
    done = run("desktop-file-validate", f"{data}.desktop")
    assert (done.returncode, done.stdout) == (0, "")


def test_the_metainfo_is_valid(data):
    done = run("appstreamcli", "validate", "--no-net", "--no-color", f"{data}.metainfo.xml")
    assert done.returncode == 0, done.stdout


def test_mlir_files_get_the_types_that_the_app_opens(data, digits, tmp_path):
    (tmp_path / "mime/packages").mkdir(parents=True)
    shutil.copy(f"{data}.mime.xml", tmp_path / "mime/packages")
    run("update-mime-database", tmp_path / "mime", check=True)
    (tmp_path / "a.mlir").write_text("module {}")
    shutil.copy(digits, tmp_path / "no-suffix")

    done = run(
        sys.executable,
        "-c",
        "from gi.repository import Gio\n"
        "for name in 'a.mlir', 'no-suffix':\n"
        "    print(Gio.content_type_guess(name, open(name, 'rb').read())[0], end=';')",
        cwd=tmp_path,
        env={**os.environ, "XDG_DATA_HOME": str(tmp_path), "XDG_DATA_DIRS": str(tmp_path)},
    )
    assert done.stdout == "text/x-mlir;application/x-mlir-bytecode;"
    desktop_file = data.with_name(f"{data.name}.desktop").read_text()
    assert re.findall(r"^MimeType=(.*)", desktop_file, re.M) == [done.stdout]


def test_the_version_needs_no_display():
    done = run(PROGRAM, "--version", env={**os.environ, "DISPLAY": "", "WAYLAND_DISPLAY": ""})
    tool = run("mlattr", "--version")
    assert (done.returncode, done.stdout.split()) == (0, [PROGRAM.name, tool.stdout.split()[-1]])


def test_the_man_page_has_the_options(data):
    page = data.with_name("mlattr-inspector.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"--(?!help-)[\w-]+", run(PROGRAM, "--help").stdout))
    assert options == set(re.findall(r"--[\w-]+", page)) == {"--help", "--version"}


def test_all_text_is_offered_to_translators(root, tmp_path):
    folder = root / "mlattr/inspector"
    listed = (folder / "po/POTFILES").read_text().split()
    for path in [*folder.rglob("*.vala"), *folder.glob("ui/*.ui")]:
        text = path.read_text()
        assert not re.search(r'name="(label|title|tooltip-text|description)">', text), path
        if re.search(r"\b_\(|ngettext|translatable", text):
            assert str(path.relative_to(root)) in listed

    done = run("xgettext", "--from-code=UTF-8", "--keyword=_", "-o", "-", *listed, cwd=root)
    assert done.returncode == 0, done.stderr
    for message in "Zoom In", "Copied %s values", "Look at the weights in a model":
        assert f'"{message}"' in done.stdout
