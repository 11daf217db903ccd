# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns the ordinary wheel into wheels that need no system library but glibc.

usage: bundle.py WHEEL MLATTR_GIR OUTPUT_FOLDER PYTHON_PREFIX...

It runs in the conda environment that built WHEEL, and takes the libraries from there. Each
PYTHON_PREFIX is an environment with a Python and its PyGObject, and gives one wheel.

A process may also have the user's own PyGObject and GLib, so all that is bundled gets a private
name: the Python package, the libraries and their symbols. Private sonames alone are not enough,
since each PyGObject makes the symbols of its libraries visible to the whole process.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PREFIX = Path(sys.prefix)
PLATFORM = "manylinux_2_17_x86_64"
GLIBC = re.compile(r"(lib(c|m|dl|rt|pthread|resolv)|ld-linux-x86-64)\.so\.\d")
NAMESPACES = ["GLib", "GLibUnix", "GModule", "GObject", "Gio", "GioUnix"]
OVERRIDES = ["__init__", "GLib", "GObject", "Gio"]
IMPORTS = "libmlattr-imports.so"

NOTICE = """\
This wheel holds these packages, as conda-forge built them. The licences of each are in the folder
of its name. Their symbols, sonames and module names were changed by build-aux/wheel/bundle.py in
mlattr's source tree, where `./dev dist` makes this wheel again, with other versions if you wish.

"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def substitute(path: Path, pattern: str, replacement: str) -> None:
    text, count = re.subn(pattern, replacement, path.read_text(), flags=re.M)
    if count == 0:
        sys.exit(f"{path}: nothing matches {pattern}")
    path.write_text(text)


def list_needed(binary: Path) -> list[str]:
    return [name for name in run("patchelf", "--print-needed", binary).split()
            if not GLIBC.fullmatch(name)]


def list_exports(library: Path) -> list[str]:
    """Leaves out the names of symbol versions, which nm marks with an A."""
    lines = run("nm", "--dynamic", "--defined-only", library).splitlines()
    return [name.split("@")[0] for _, kind, name in map(str.split, lines) if kind != "A"]


def private_soname(name: str) -> str:
    return "libmlattr-" + name.removeprefix("lib")


def forget_paths(binary: Path) -> None:
    """Keeps a binary from loading what is built for another GLib, such as modules of GIO."""
    # Each replacement keeps the length, so that no offset moves.
    data = binary.read_bytes().replace(bytes(PREFIX), b"/dev/null".ljust(len(bytes(PREFIX)), b"/"))
    binary.write_bytes(re.sub(rb"GIO(?=(_EXTRA_MODULES|_MODULE_DIR)\0)", b"OFF", data))


class Libraries:
    """The libraries that some binaries need, and the private names of their symbols."""

    def __init__(self, binaries: list[Path], own: Path, scratch: Path) -> None:
        self.paths = {own.name: own}
        pending = list(binaries)
        while pending:
            for name in set(list_needed(pending.pop())) - set(self.paths):
                self.paths[name] = (PREFIX / "lib" / name).resolve(strict=True)
                pending.append(self.paths[name])

        self.symbols = {name for path in self.paths.values() for name in list_exports(path)}
        self.symbols.add("PyImport_ImportModule")  # for imports.c
        self.renames = scratch / "renames"
        self.renames.write_text("".join(f"{name} private_{name}\n" for name in self.symbols))

    def link(self, binary: Path, folder: Path, *options: str) -> None:
        """Makes a binary use the private libraries in the folder."""
        run("strip", "--strip-unneeded", binary)
        forget_paths(binary)
        run("patchelf", "--rename-dynamic-symbols", self.renames, binary)
        for name in list_needed(binary):
            options += ("--replace-needed", name, private_soname(name))
        run("patchelf", *options, binary)
        run("patchelf", "--force-rpath", "--set-rpath",
            "$ORIGIN/" + os.path.relpath(folder, binary.parent), binary)

    def copy_to(self, folder: Path) -> None:
        for name, path in self.paths.items():
            copy = folder / private_soname(name)
            shutil.copy(path, copy)
            self.link(copy, folder, "--set-soname", copy.name)

    def compile_typelib(self, gir: Path, folder: Path, scratch: Path) -> None:
        """A typelib names its libraries and their symbols, so it is compiled anew."""

        def rename_symbol(match: re.Match[str]) -> str:
            return f'{match[1]}="private_{match[2]}"' if match[2] in self.symbols else match[0]

        def rename_libraries(match: re.Match[str]) -> str:
            return ",".join(private_soname(Path(name).name) for name in match[0].split(","))

        text = re.sub(r'(c:identifier|get-type|-func|-function)="(\w+)"', rename_symbol,
                      gir.read_text())
        (scratch / gir.name).write_text(
            re.sub(r'(?<=shared-library=")[^"]+', rename_libraries, text))
        run("gi-compile-repository", "--includedir", PREFIX / "share/gir-1.0", scratch / gir.name,
            "--output", folder / f"{gir.stem}.typelib")


def move_imports(folder: Path) -> None:
    """Makes the Python files in the folder look for gi in mlattr._gi."""
    for path in folder.rglob("*.py*"):
        text = path.read_text()
        text = re.sub(r"^( *)import gi$", r"\1from mlattr import _gi as gi", text, flags=re.M)
        text = re.sub(r"^( *)from gi\b", r"\1from mlattr._gi", text, flags=re.M)
        path.write_text(re.sub(r'"gi\.(repository|overrides|_gobject)', r'"mlattr._gi.\1', text))


def find_pygobject(python: Path) -> Path:
    (extension,) = {path.resolve() for path in python.glob("lib/python3.*/*/gi/_gi.*.so")}
    return extension


def copy_pygobject(source: Path, folder: Path) -> None:
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("__pycache__", "_gi_cairo.*"))
    for path in (folder / "overrides").iterdir():
        if path.stem not in OVERRIDES:
            path.unlink()
    move_imports(folder)
    # PyGObject sorts the functions of GLibUnix and GioUnix by their symbols, which have changed.
    substitute(folder / "module.py", r"^def get_platform_specific_module\(.*\n",
               r"\g<0>    return None\n")

    # PyGObject reserves the module names of PyGTK, and refuses to load where they are taken.
    start = folder / "__init__.py"
    substitute(start, r'^if "gobject" in sys\.modules:\n.*\n', "")
    substitute(start, r"^sys\.modules\[.*\] = _DummyStaticModule.*\n", "")
    # The user's overrides and typelibs are for the user's PyGObject.
    substitute(start, r'os\.environ\.get\("PYGI_OVERRIDES_PATH", ""\)', '""')
    substitute(start, r"\Z", "\n\nRepository.get_default().prepend_search_path("
                             "os.path.dirname(os.path.dirname(__file__)))\n")


def find_licences(prefix: Path, package: str) -> Path:
    (path,) = prefix.glob(f"conda-meta/{package}-[0-9]*.json")
    return Path(json.loads(path.read_bytes())["extracted_package_dir"], "info/licenses")


def copy_licences(files: list[tuple[Path, Path]], folder: Path) -> None:
    """Takes pairs of a conda environment and a file that was bundled from it."""
    notice = set()
    for prefix in {prefix for prefix, _ in files}:
        wanted = {str(path.relative_to(prefix)) for owner, path in files if owner == prefix}
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_bytes())
            if wanted & set(record["files"]):
                wanted -= set(record["files"])
                shutil.copytree(find_licences(prefix, record["name"]), folder / record["name"])
                notice.add("{name} {version} (build {build}): {license}\n".format(**record))
        if wanted:
            sys.exit(f"no package of {prefix} has {wanted}")

    # Two of the licences refer to texts that conda does not keep beside them.
    shutil.copy(PREFIX / "share/doc/pcre2/LICENCE.md", folder / "pcre2")
    shutil.copy(find_licences(PREFIX, "ld_impl_linux-64") / "COPYING3", folder / "gmp")
    (folder / "BUNDLED").write_text(NOTICE + "".join(sorted(notice)))


def prepare(wheel: Path, gir: Path, extension: Path, scratch: Path) -> tuple[Path, Libraries]:
    """Unpacks the wheel, and adds to it what is the same for each Python."""
    run("wheel", "unpack", "--dest", scratch / "common", wheel)
    (tree,) = (scratch / "common").iterdir()
    package = tree / "mlattr"
    own = (package / "libmlattr.so").rename(scratch / "libmlattr.so")
    tool, native = package / "mlattr", package / "_native.abi3.so"

    libraries = Libraries([own, tool, native, extension], own, scratch)
    libraries.copy_to(package)
    run(os.environ["CC"], "-shared", "-fPIC", "-O2", "-s", Path(__file__).with_name("imports.c"),
        "-o", package / IMPORTS)
    forget_paths(package / IMPORTS)
    libraries.link(tool, package)
    libraries.link(native, package, "--add-needed", IMPORTS)
    for path in [*(PREFIX / f"share/gir-1.0/{name}-2.0.gir" for name in NAMESPACES), gir]:
        libraries.compile_typelib(path, package, scratch)
    move_imports(package)

    # Started from outside the package, the tool need not wait for PyGObject to load.
    launcher = shutil.copy(package / "__main__.py", tree / "_mlattr_command.py")
    substitute(launcher, r'(?<=\(__file__\), )"mlattr"', '"mlattr/mlattr"')
    substitute(next(tree.glob("*.dist-info/entry_points.txt")), r"mlattr\.__main__", launcher.stem)
    return tree, libraries


def pack(tree: Path, libraries: Libraries, python: Path, output: Path) -> None:
    """Adds the PyGObject of one Python to a prepared tree, and writes its wheel."""
    package, extension = tree / "mlattr", find_pygobject(python)
    copy_pygobject(extension.parent, package / "_gi")
    libraries.link(package / "_gi" / extension.name, package, "--add-needed", IMPORTS)

    (info,) = tree.glob("*.dist-info")
    files = [(PREFIX, path) for path in libraries.paths.values() if path.name != "libmlattr.so"]
    copy_licences([*files, (python, extension)], info / "licenses")

    tag = "cp" + extension.name.split("-")[1]
    substitute(info / "WHEEL", r"^Tag: .*", f"Tag: {tag}-{tag}-{PLATFORM}")
    substitute(info / "METADATA", r"^Requires-Dist: PyGObject.*\n", "")
    print(run("wheel", "pack", "--dest-dir", output, tree), end="")


def main(wheel: Path, gir: Path, output: Path, *pythons: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        common, libraries = prepare(wheel, gir, find_pygobject(pythons[0]), scratch)
        for python in pythons:
            pack(shutil.copytree(common, scratch / python.name), libraries, python, output)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
