# SPDX-License-Identifier: LGPL-2.1-or-later
"""The code in the README and in the manual runs, and links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

BUILD = os.environ["MLATTR_BUILD_DIR"]

# The program that a language needs, and how it runs snippets.LANGUAGE.
RUNNERS = {
    "python": (sys.executable, "snippets.python"),
    "js": ("gjs", "-m snippets.js"),
    "c": ("cc", "-Wall snippets.c -o snippets $(pkg-config --cflags --libs mlattr-1.0)"),
    "vala": ("valac", f"--vapidir='{BUILD}/mlattr' --pkg=mlattr-1.0 --pkg=gio-2.0 snippets.vala"),
}


@pytest.mark.parametrize(
    "page, language",
    [
        ("README.md", "python"),
        ("docs/python.md", "python"),
        ("docs/editing.md", "python"),
        ("docs/reducing.md", "python"),
        ("docs/from-mlir-ir.md", "python"),
        ("docs/javascript.md", "js"),
        ("docs/c.md", "c"),
        ("docs/vala.md", "vala"),
    ],
)
def test_the_snippets_of_a_page_run_in_order(page, language, root, tmp_path, monkeypatch):
    program, arguments = RUNNERS[language]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    if language == "vala" and not os.path.exists(f"{BUILD}/mlattr/mlattr-1.0.vapi"):
        pytest.skip("this build has no Vala bindings")
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (root / page).read_text(), re.M | re.S)
    assert blocks

    shutil.copytree(root / "docs/examples", tmp_path / "docs/examples")
    (tmp_path / f"snippets.{language}").write_text("\n".join(blocks))
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{BUILD}/meson-uninstalled", prepend=":")
    command = f"'{program}' {arguments}"
    if language in ("c", "vala"):
        command += " && ./snippets"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


def test_the_export_from_jax_runs(root, tool):
    section = (root / "docs/exporting.md").read_text().split("## JAX\n")[1].split("\n## ")[0]
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", section, re.M | re.S))
    exec(blocks["python"], {})
    ops, layer = (tool(*shlex.split(line)[1:]).out for line in blocks["sh"].splitlines())
    assert "layer_0/tanh" in ops and "total: 1 constant, 16.0 KiB" in layer
    for name in "jax.mlir", "jax.bin":
        assert "total: 2 constants" in tool("list", name, "--weights").out


def test_the_links_between_pages_lead_somewhere(root):
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    dead = []
    for page in [*root.glob("*.md"), *root.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.name}: {path}#{anchor}")
    assert not dead


EXAMPLE = re.compile(r'^ \* \|\[<!-- language="C" -->\n(.*?)^ \* \]\|', re.M | re.S)
MAIN_CLASSES = ["type", "attribute", "elements-attr", "view", "subview", "affine-algebra",
                "operation", "builder", "weights", "document", "constant", "batch", "comparison"]


def test_the_examples_of_the_reference_print_what_they_say(root, tool, digits):
    examples = [
        (path.stem, re.sub(r"^ \* ?", "", code, flags=re.M))
        for path in sorted(root.glob("mlattr/**/*.c"))
        for code in EXAMPLE.findall(path.read_text())
    ]
    assert {f"mlattr-{name}" for name in MAIN_CLASSES} <= {stem for stem, _ in examples}

    program = "#include <mlattr/mlattr.h>\n"
    for i, (_, code) in enumerate(examples):
        program += f"static gboolean example{i} (GError **error) {{\n{code}return TRUE; }}\n"
    calls = " && ".join(f"example{i} (NULL)" for i in range(len(examples)))
    program += f"int main (void) {{ return !({calls}); }}\n"

    shutil.copy(digits, "model.mlirbc")
    tool("extract", digits, "-o", "model.safetensors")
    environment = {**os.environ, "PKG_CONFIG_PATH": f"{BUILD}/meson-uninstalled"}
    command = "cc -Wall -x c - $(pkg-config --cflags --libs mlattr-1.0) && ./a.out"
    done = subprocess.run(
        command, shell=True, env=environment, input=program, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    assert done.stdout.splitlines() == re.findall(r"// prints (.*)", program)
