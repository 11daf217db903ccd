# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes the table of operations. `./dev table` runs this, with a folder for downloads."""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from make_layouts import (UNKNOWN, Attribute, Layout, Record, Records, describe, list_operations,
                          run_tablegen)
from wheels import UNTOLD, read_classes

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parents[1] / "mlattr/ir/operations.layouts"
LISTED = HERE / "listed.layouts"
HEADER = """\
# Written by `./dev table`, in the format of docs/layouts.md. A line `operation {dialect}` adds that
# custom syntax may omit the dialect's prefix inside the operation. Only such dialects have lines
# for their operations without properties. The sources:"""

CONDA_RELEASES = ["19.1.7", "20.1.8", "21.1.8"]
DEBIAN_RELEASE = 22

# With the MLIR release that each was built ahead of.
WHEELS = {
    "jaxlib==0.4.31": 20,
    "jaxlib==0.4.35": 20,
    "jaxlib==0.4.38": 20,
    "jaxlib==0.5.3": 21,
    "jaxlib==0.6.2": 21,
    "jaxlib==0.7.2": 22,
    "jaxlib==0.8.3": 22,
    "jaxlib==0.9.0": 22,
    "jaxlib==0.10.2": 23,
    "jaxlib==0.11.2": 24,
    "jaxlib==0.12.2": 24,
    "iree-base-compiler==3.1.0": 20,
    "iree-base-compiler==3.3.0": 21,
    "iree-base-compiler==3.6.0": 22,
    "iree-base-compiler==3.9.0": 22,
    "iree-base-compiler==3.11.0": 23,
    "iree-base-compiler==3.14.0": 24,
    "torch-mlir==20261001": 24,
}

# The newest of each kind are run, to probe VHLO. The others are only read.
VHLO_WHEELS = {wheel.partition("==")[0]: wheel for wheel in WHEELS
               if wheel.startswith(("jaxlib", "iree"))}.values()
WHEEL_PYTHON = "3.12"

# Those that models come in. For the others, MLIR's releases are enough.
WHEEL_DIALECTS = """affine arith bufferization builtin cf chlo complex emitc flow func hal index
iree_tensor_ext linalg llvm math memref mhlo ml_program scf sdy shape sparse_tensor stablehlo stream
tensor torch tosa ub util vector""".split()

# No package describes these dialects. The arguments of their constants are as the projects' .td
# files declare them.
CONSTANTS = {
    "onnx.Constant": "sparse_value? value? value_float? value_floats? value_int? value_ints? "
                     "value_string? value_strings?",
    "tfl.pseudo_const": "value",
    "tfl.pseudo_qconst": "qtype:type value",
    "tfl.pseudo_sparse_const": "compressed_data s_param value",
    "tfl.pseudo_sparse_qconst": "compressed_data qtype:type s_param value",
}

# Wheels show that these have native properties, but not their kinds, and no release has them.
NATIVES = {"util.hoistable_conversion": ("tag=string", "inverseTag=string")}

# Attributes are stored by name, but these operations write a late addition at the end.
APPENDED = {"builtin.module": "dlti", "func.func": "dlti"}


@dataclass
class Source:
    label: str
    # Release N is 2N, and the builds that lead up to it are 2N - 1.
    position: int
    layouts: dict[str, Layout]
    default_dialects: dict[str, str] = field(default_factory=dict)


def get_output(*command: str | Path, path: Path | None = None) -> str:
    environment = os.environ | {"PYTHONPATH": str(path or "")}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True,
                          env=environment).stdout


def find_default_dialect(records: Records, name: str, operation: Record) -> str | None:
    """The dialect whose prefix custom syntax may omit inside the operation."""
    declarations = operation["extraClassDeclaration"] or ""
    if inline := re.search(r'getDefaultDialect\(\)\s*{\s*return "(\w+)"', declarations):
        return inline[1]

    # Those that MLIR defines in C++ all give their own dialect.
    traits = [records[trait["def"]] for trait in operation["traits"]]
    if any("getDefaultDialect" in trait.get("alwaysOverriddenMethods", []) for trait in traits):
        return name.partition(".")[0]
    return None


def read_release(label: str, release: int, prefix: Path) -> Source:
    include = prefix / "include"
    source = Source(label, 2 * release, {})

    for generated in sorted(include.glob("mlir/**/*.cpp.inc")):
        if b"GET_OP_LIST" not in generated.read_bytes():
            continue

        path = generated.with_suffix("").with_suffix(".td")
        records = run_tablegen(str(prefix / "bin/llvm-tblgen"), path, [include])
        for name, operation in list_operations(records):
            source.layouts[name] = describe(records, operation)
            if dialect := find_default_dialect(records, name, operation):
                source.default_dialects[name] = dialect
    return source


def read_releases(downloads: Path) -> Iterator[Source]:
    for version in CONDA_RELEASES:
        prefix = downloads / f"mlir-{version}"
        if not prefix.exists():
            get_output("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge",
                       f"mlir={version}")
        yield read_release(f"MLIR {version} (conda-forge)", int(version.split(".")[0]), prefix)

    prefix = Path(f"/usr/lib/llvm-{DEBIAN_RELEASE}")
    version = get_output(prefix / "bin/llvm-config", "--version").strip()
    yield read_release(f"MLIR {version} (Debian)", DEBIAN_RELEASE, prefix)


def fetch_wheel(downloads: Path, wheel: str) -> Path:
    folder = downloads / wheel
    if not folder.exists():
        get_output(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile",
                   "--only-binary=:all:", f"--python-version={WHEEL_PYTHON}",
                   "--ignore-requires-python", "--target", folder, wheel)
    return folder


def read_wheel(downloads: Path, wheel: str, release: Source) -> Source:
    """Wheels do not say how a native property is encoded, so those come from a release."""
    source = Source(f"{wheel.replace('==', ' ')} (PyPI)", 2 * WHEELS[wheel] - 1, {})

    for path in sorted(fetch_wheel(downloads, wheel).glob("**/_*_ops_gen.py")):
        if path.name[1:].removesuffix("_ops_gen.py") not in WHEEL_DIALECTS:
            continue
        for name, layout, native_names in read_classes(path):
            others = release.layouts.get(name, Layout()).others
            natives = {word.partition("=")[0]: word for word in others
                       if "SegmentSizes" not in word}
            if name in NATIVES:
                source.layouts[name] = replace(layout, others=(*NATIVES[name], *layout.others))
            elif native_names <= natives.keys():
                source.layouts[name] = replace(layout, others=(*natives.values(), *layout.others))
            else:
                source.layouts[name] = UNKNOWN
    return source


def read_vhlo(downloads: Path, wheel: str) -> dict[str, Layout]:
    prefix = downloads / f"python-{WHEEL_PYTHON}"
    if not prefix.exists():
        get_output("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge",
                   f"python={WHEEL_PYTHON}", "numpy")

    found = get_output(prefix / "bin/python", HERE / "probe_vhlo.py", wheel,
                       path=fetch_wheel(downloads, wheel))
    return {name: Layout(tuple(sorted(Attribute(key, False) for key in keys)))
            for name, keys in json.loads(found).items()}


def read_listed() -> dict[str, list[str]]:
    """The lines for each operation that only LISTED describes."""
    listed = defaultdict(list)
    for line in LISTED.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            listed[line.partition(" ")[0]].append(line)
    return listed


def get_shape(layout: Layout) -> Layout:
    return replace(layout, attributes=tuple(replace(a, kind="") for a in layout.attributes))


def merge_kinds(layouts: list[Layout]) -> Layout:
    """One layout for several that differ only in kinds."""
    attributes = []
    for i, attribute in enumerate(layouts[0].attributes):
        kinds = {layout.attributes[i].kind for layout in layouts} - {UNTOLD}
        attributes.append(replace(attribute, kind=kinds.pop() if len(kinds) == 1 else ""))
    return replace(layouts[0], attributes=tuple(attributes))


def name_position(position: int) -> str:
    return f"{(position + 1) // 2}{'git' * (position % 2)}"


def describe_history(name: str, seen: list[tuple[int, Layout]]) -> Iterator[str]:
    """The lines for an operation, oldest first, from its layout in each source."""
    shapes_at = defaultdict(set)
    for position, layout in seen:
        shapes_at[position].add(get_shape(layout))
    positions = sorted(shapes_at)

    lines = []
    for shape in dict.fromkeys(get_shape(layout) for _, layout in seen):
        alike = [layout for _, layout in seen if get_shape(layout) == shape]
        words = merge_kinds(alike).get_words()
        words.sort(key=lambda word: word.rstrip("?") == APPENDED.get(name))
        for is_used, group in groupby(positions, lambda position: shape in shapes_at[position]):
            run = list(group)
            if is_used and words:
                first = name_position(run[0]) if run[0] > positions[0] else ""
                last = name_position(run[-1]) if run[-1] < positions[-1] else ""
                releases = [f"@{first}-{last}"] if first or last else []
                lines.append((run[-1], run[0], " ".join([name, *releases, *words])))
    return (line for _, _, line in sorted(lines))


def main() -> None:
    downloads = Path(sys.argv[1])
    releases = list(read_releases(downloads))
    sources = list(releases)
    for wheel, ahead_of in WHEELS.items():
        nearest = min(releases, key=lambda release: abs(release.position - 2 * ahead_of))
        sources.append(read_wheel(downloads, wheel, nearest))
        if wheel in VHLO_WHEELS:
            sources[-1].layouts |= read_vhlo(downloads, wheel)

    constants = {name: Layout(others=(fields,)) for name, fields in CONSTANTS.items()}
    sources.append(Source("onnx and tfl: the list in generate.py", 0, constants))

    histories = defaultdict(list)
    for source in sorted(sources, key=lambda source: source.position):
        for name, layout in source.layouts.items():
            histories[name].append((source.position, layout))
            if layout == UNKNOWN:
                print(f"{source.label}: cannot describe {name}")

    defaults = {name: dialect for release in releases
                for name, dialect in release.default_dialects.items()}
    lines = [HEADER]
    lines += [f"#   {source.label}" for source in sources]
    lines.append(f"#   iree_encoding, iree_linalg_ext and tm_tensor: {LISTED.name}")
    listed = read_listed()
    for name in sorted(histories.keys() | listed.keys()):
        layouts = listed.get(name) or list(describe_history(name, histories[name]))
        lines += layouts
        if name in defaults:
            lines.append(f"{name} {{{defaults[name]}}}")
        elif not layouts and name.partition(".")[0] in defaults.values():
            lines.append(name)
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
