# SPDX-License-Identifier: LGPL-2.1-or-later
"""A release tarball installs to a fresh prefix, which then serves every language on its own."""

import re
import shutil
import sys

import pytest


@pytest.fixture(scope="module")
def build(shell, clone):
    """The build folder of the unpacked tarball, after `meson install`."""
    shell("meson", "setup", "dist", clone, "-Dtests=false")
    shell("meson", "dist", "-C", "dist", "--no-tests", "--formats=gztar")
    (tarball,) = shell.folder.glob("dist/meson-dist/*.tar.gz")
    shell("tar", "xf", tarball)

    source = shell.folder / tarball.name.removesuffix(".tar.gz")
    shell(
        "meson", "setup", "build", source,
        f"--prefix={shell.folder}/prefix", "--libdir=lib", "-Dpython.platlibdir=lib/python",
        "--buildtype=plain", "-Dtests=false", "-Dgtk_doc=auto",
    )
    shell("meson", "install", "-C", "build")

    # Nothing may lend a file that the prefix lacks.
    shutil.rmtree(source)
    return (shell.folder / "build").rename(shell.folder / "built")


@pytest.fixture(scope="module")
def prefix(shell, build):
    folder = shell.folder / "prefix"
    shell.prepend("PATH", folder / "bin")
    shell.prepend("LD_LIBRARY_PATH", folder / "lib")
    shell.prepend("PKG_CONFIG_PATH", folder / "lib/pkgconfig")
    shell.prepend("GI_TYPELIB_PATH", folder / "lib/girepository-1.0")
    shell.prepend("PYTHONPATH", folder / "lib/python")
    return folder


@pytest.fixture
def examples(root, prefix):
    return root / "docs/examples"


def test_c(shell, examples, check_example):
    flags = shell("pkg-config", "--cflags", "--libs", "mlattr-1.0").split()
    shell("cc", "-std=c11", "-Wall", "-Werror", examples / "halve.c", "-o", "halve-c", *flags)
    check_example("./halve-c")


def test_vala(shell, prefix, examples, check_example):
    shell.require("valac")
    shell(
        "valac", "--fatal-warnings", f"--vapidir={prefix}/share/vala/vapi", "--pkg=mlattr-1.0",
        examples / "halve.vala", "-o", "halve-vala",
    )
    check_example("./halve-vala")


def test_javascript(shell, examples, check_example):
    shell.require("gjs")
    check_example("gjs", "-m", examples / "halve.js")


def test_python(examples, check_example):
    check_example(sys.executable, examples / "halve.py")


def test_the_tool(prefix, check_tool):
    check_tool("mlattr")


def test_vala_bindings_cannot_be_silently_left_out(shell, clone):
    with pytest.raises(AssertionError, match="the Vala bindings need introspection"):
        shell("meson", "setup", "refused", clone, "-Dvapi=enabled", "-Dintrospection=disabled")


def test_no_private_header_is_installed(prefix):
    headers = [header.name for header in prefix.glob("include/mlattr-1.0/**/*.h")]
    assert "mlattr.h" in headers and [name for name in headers if "private" in name] == []


def test_the_reference_documents_every_symbol(shell, build, prefix, root):
    shell.require("gtkdoc-check")
    shell(
        "env", f"--chdir={build}/docs/reference",
        "DOC_MODULE=mlattr", "DOC_MAIN_SGML_FILE=mlattr-docs.xml", "gtkdoc-check",
    )

    html = prefix / "share/gtk-doc/html/mlattr"
    indexed = re.findall(r'name="(mlattr_\w+)\s\(\)"', (html / "mlattr.devhelp2").read_text())
    exported = (root / "tests/bindings/symbols.txt").read_text().split()
    types = {name for name in exported if name.endswith("_get_type")}
    n_enums = (prefix / "include/mlattr-1.0/mlattr/mlattr-enums.h").read_text().count("\nGType ")
    assert (set(exported) - types) ^ set(indexed) == set()
    assert (html / "hierarchy.html").read_text().count(">Mlattr") == len(types) - n_enums

    pages = "".join(page.read_text() for page in html.glob("*.html"))
    assert re.findall(r'GTKDOCLINK HREF="(mlattr[^"]*)"', pages, re.I) == []
    assert re.findall(r".{20}&amp;\w+;", pages) == []
    assert "memref&lt;" in pages


def test_the_links_of_the_reference_lead_somewhere(shell, prefix):
    shell.require("gtkdoc-check")
    html = prefix / "share/gtk-doc/html/mlattr"
    pages = {page.name: page.read_text() for page in html.glob("*.html")}
    targets = {path.name for path in html.iterdir()}
    links = set()
    for name, text in pages.items():
        targets |= {f"{name}#{anchor}" for anchor in re.findall(r' (?:name|id)="([^"]+)"', text)}
        for link in re.findall(r' (?:href|src)="([^"/]+)(?<!#)"', text):
            links.add(name + link if link.startswith("#") else link)

    assert {"api-index-0-2.html", "api-index-0-3.html"} <= links
    assert links - targets == set()
