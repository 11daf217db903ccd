# SPDX-License-Identifier: LGPL-2.1-or-later
"""The code in the README and in the pages about the languages runs."""

import re
import shutil
import subprocess
import sys

import pytest

RUNNERS = {"python": [sys.executable], "js": ["gjs", "-m"]}


@pytest.mark.parametrize(
    "page, language",
    [
        ("README.md", "python"),
        ("docs/python.md", "python"),
        ("docs/from-mlir-ir.md", "python"),
        ("docs/javascript.md", "js"),
    ],
)
def test_the_snippets_of_a_page_run_in_order(page, language, root, tmp_path):
    if not shutil.which(RUNNERS[language][0]):
        pytest.skip(f"{RUNNERS[language][0]} is not installed")
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (root / page).read_text(), re.M | re.S)
    assert blocks

    shutil.copytree(root / "docs/examples", tmp_path / "docs/examples")
    (tmp_path / "snippets").write_text("\n".join(blocks))
    command = [*RUNNERS[language], "snippets"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
