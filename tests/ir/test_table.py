"""The table of operations, against the readers that mlir-tblgen generated for MLIR 22."""

import re
from pathlib import Path

import pytest

HEADERS = Path("/usr/lib/llvm-22/include/mlir")


def count_halves(release, default):
    """Puts `22git` between 21 and 22."""
    return 2 * int(release.removesuffix("git")) - release.endswith("git") if release else default


def read_table(path):
    """The fields of each operation in MLIR 22, as `required`, `optional?` or `native=`."""
    table = {}
    for line in path.read_text().splitlines():
        name, *words = line.split()
        first, last = words.pop(0)[1:].split("-") if " @" in line else ("", "")
        if name == "#" or not words or words[0].startswith("{"):
            continue
        if count_halves(first, 0) <= 2 * 22 <= count_halves(last, 999):
            assert name not in table
            table[name] = [re.match(r"\w+[?=]?", word)[0] for word in words]
    return table


def list_readers():
    for source in HEADERS.rglob("*.cpp.inc"):
        readers = re.findall(r"\n::llvm::LogicalResult (\w+)::readProperties\((.*?)\n}\n\nvoid ",
                             source.read_text(), re.S)
        if not readers:
            continue

        header = Path(str(source).replace(".cpp.", ".h.")).read_text()
        names = dict(re.findall(r'\nclass (\w+) : public ::mlir::Op<.*?StringLiteral\("(.*?)"\)',
                                header, re.S))
        for class_name, body in readers:
            attributes = re.findall(r"read(Optional)?Attribute\(prop\.(\w+)\)", body)
            others = re.findall(r"\n  {\n    auto &propStorage = prop\.(\w+);", body)
            words = [name + "?" * bool(optional) for optional, name in attributes]
            yield names[class_name], words + [name + "=" for name in others]


def test_layouts_are_those_that_mlir_reads(root):
    if not HEADERS.is_dir():
        pytest.skip("libmlir-22-dev is not installed")

    table, readers = read_table(root / "mlattr/ir/operations.layouts"), dict(list_readers())
    assert len(readers) > 1300
    assert {name: table.get(name) for name in readers} == readers
