# SPDX-License-Identifier: LGPL-2.1-or-later
"""The shared library exports what the public headers declare, and scripts can reach all of it."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent
BUILD = Path(os.environ["MLATTR_BUILD_DIR"]) / "mlattr"


@pytest.fixture
def exported(tmp_path):
    listing = tmp_path / "symbols.txt"
    subprocess.run([HERE / "list-symbols.sh", BUILD / "libmlattr-1.0.so", listing], check=True)
    return set(listing.read_text().split())


def test_the_exports_are_those_checked_in(exported):
    changed = exported ^ set((HERE / "symbols.txt").read_text().split())
    assert not changed, f"{changed}: if meant, run `ninja -C _build/default update-symbols`"


@pytest.fixture
def headers(root):
    included = re.findall(r"#include <(mlattr/.*)>", (root / "mlattr/mlattr.h").read_text())
    paths = [root / name if (root / name).exists() else BUILD.parent / name for name in included]
    return "".join(path.read_text() for path in paths)


def test_the_exports_are_those_that_the_one_header_declares(exported, headers):
    functions = re.findall(r"^MLATTR_AVAILABLE_IN_\w+\s[^(;]*?\b(mlattr_\w+) \(", headers, re.M)
    classes = re.findall(r"^MLATTR_G_DECLARE_INTERNAL_TYPE \(\w+,\s+(\w+),", headers, re.M)
    assert exported ^ {*functions, *(f"{name}_get_type" for name in classes)} == set()


def test_every_function_is_introspectable(exported):
    reachable = {
        value
        for node in ElementTree.parse(BUILD / "Mlattr-1.0.gir").iter()
        for key, value in node.items()
        if key.endswith(("}identifier", "}get-type")) and node.get("introspectable") != "0"
    }
    assert exported - reachable == set()


def test_each_version_macro_agrees_with_the_since_tag(headers):
    declared = re.findall(r"^MLATTR_AVAILABLE_IN_(\w+)\s[^(;]*?\b(mlattr_\w+) \(", headers, re.M)
    macros = {name: version.replace("_", ".") for version, name in declared}
    tags = {
        name: node.get("version", "ALL")
        for node in ElementTree.parse(BUILD / "Mlattr-1.0.gir").iter()
        for key, name in node.items()
        if key.endswith("}identifier") and name in macros
    }
    assert len(tags) > 300
    assert {name: (macros[name], tag) for name, tag in tags.items() if tag != macros[name]} == {}
