# SPDX-License-Identifier: LGPL-2.1-or-later
"""The shared library exports what the public headers declare, and scripts can reach all of it."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

BUILD = Path(os.environ["MLATTR_BUILD_DIR"]) / "mlattr"


@pytest.fixture(scope="module")
def declared(root):
    included = re.findall(r"#include <(mlattr/.*)>", (root / "mlattr/mlattr.h").read_text())
    text = "".join((root / header).read_text() for header in included)
    functions = re.findall(r"^MLATTR_AVAILABLE_IN_\w+\s[^(;]*?\b(mlattr_\w+) \(", text, re.M)
    classes = re.findall(r"^MLATTR_G_DECLARE_INTERNAL_TYPE \(\w+,\s+(\w+),", text, re.M)
    return {*functions, *(f"{name}_get_type" for name in classes)}


def test_exactly_the_declared_functions_are_exported(declared):
    command = ["nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "libmlattr-1.0.so"]
    assert set(subprocess.check_output(command, text=True).split()) == declared


def test_every_function_is_introspectable(declared):
    reachable = {
        value
        for node in ElementTree.parse(BUILD / "Mlattr-1.0.gir").iter()
        for key, value in node.items()
        if key.endswith(("}identifier", "}get-type")) and node.get("introspectable") != "0"
    }
    assert declared - reachable == set()
