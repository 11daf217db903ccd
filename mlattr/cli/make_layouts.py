#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns the TableGen files of a dialect into a file for `mlattr --layouts`."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Records = dict[str, Any]

# What mlattr checks of an attribute, by the C++ class that stores it.
KINDS = {
    "ArrayAttr": "array",
    "BoolAttr": "integer",
    "DenseBoolArrayAttr": "dense_array",
    "DenseF32ArrayAttr": "dense_array",
    "DenseF64ArrayAttr": "dense_array",
    "DenseI8ArrayAttr": "dense_array",
    "DenseI16ArrayAttr": "dense_array",
    "DenseI32ArrayAttr": "dense_array",
    "DenseI64ArrayAttr": "dense_array",
    "DictionaryAttr": "dictionary",
    "FlatSymbolRefAttr": "symbol",
    "FloatAttr": "float",
    "IntegerAttr": "integer",
    "StringAttr": "string",
    "SymbolRefAttr": "symbol",
    "TypeAttr": "type",
    "UnitAttr": "unit",
}


class UnknownEncoding(Exception):
    """Only the dialect's own C++ can read the operation's properties."""


@dataclass(frozen=True, order=True)
class Attribute:
    name: str
    is_optional: bool
    kind: str = ""

    def __str__(self) -> str:
        return self.name + "?" * self.is_optional + f":{self.kind}" * bool(self.kind)


@dataclass(frozen=True)
class Layout:
    attributes: tuple[Attribute, ...] = ()
    others: tuple[str, ...] = ()  # native properties and segment sizes, as the file spells them

    def get_words(self) -> list[str]:
        return [*map(str, self.attributes), *self.others]


UNKNOWN = Layout(others=("...",))


def describe_segments(n_operands: int, n_results: int) -> list[str]:
    counts = {"operandSegmentSizes": n_operands, "resultSegmentSizes": n_results}
    return [f"{name}={count}" for name, count in counts.items() if count > 0]


def is_a(record: Record, *classes: str) -> bool:
    return not set(classes).isdisjoint(record["!superclasses"])


def list_arguments(records: Records, dag: Record) -> Iterator[tuple[str, Record]]:
    for value, name in dag["args"]:
        record = records[value["def"]]
        if is_a(record, "OpVariable"):
            record = records[record["constraint"]["def"]]
        yield name, record


def list_traits(records: Records, record: Record) -> Iterator[str]:
    for reference in record["traits"]:
        trait = records[reference["def"]]
        if is_a(trait, "TraitList"):
            yield from list_traits(records, trait)
        else:
            yield trait["!name"]


def describe_attribute(name: str, record: Record) -> Attribute:
    stored_as = (record["storageType"] or "").strip().removeprefix("::").removeprefix("mlir::")
    is_optional = bool(record["isOptional"] or (record["defaultValue"] or "").strip())
    return Attribute(name, is_optional, KINDS.get(stored_as, ""))


def describe_scalar(storage: str, writer: str, converter: str) -> str:
    """Names a native value by the C++ that writes it to bytecode and turns it into an attribute."""
    is_plain = "convertToAttribute(" in converter
    if storage == "bool" and "writeOwnedBool" in writer:
        if "UnitAttr" in converter:
            return "unit"
        if is_plain:
            return "bool"
    if storage == "std::string" and "writeOwnedString" in writer and is_plain:
        return "string"
    if "writeVarInt" in writer:
        if width := re.search(r"IntegerType::get\(\$_ctxt, (8|16|32|64)\)", converter):
            return f"i{width[1]}"
        if (width := re.fullmatch(r"int(32|64)_t", storage)) and is_plain:
            return f"i{width[1]}"
        if storage == "IntegerOverflowFlags":
            return "overflow"
    raise UnknownEncoding


def describe_native(record: Record) -> str:
    storage, converter = record["storageType"].strip(), record["convertToAttribute"]
    writer = record["writeToMlirBytecode"]
    wrapper = re.fullmatch(r"(std::optional|::llvm::SmallVector)<([^<>]+)>", storage)
    n_calls = len(re.findall(r"\$_writer\b", writer))

    if wrapper is None and n_calls == 1:
        return describe_scalar(storage, writer, converter)
    if wrapper is None or n_calls != 2:
        raise UnknownEncoding

    element = describe_scalar(wrapper[2], writer.rpartition("$_writer")[2], converter)
    if wrapper[1] == "std::optional":
        return f"optional<{element}>"
    return f"array<{element}>" if "ArrayAttr::get" in converter else f"dense_array<{element}>"


def describe_fields(records: Records, operation: Record) -> Layout:
    if operation.get("useCustomPropertiesEncoding"):
        raise UnknownEncoding

    attributes, natives, n_operands = [], [], 0
    for name, record in list_arguments(records, operation["arguments"]):
        if is_a(record, "TypeConstraint"):
            n_operands += 1
        elif is_a(record, "Property"):
            natives.append(f"{name}={describe_native(record)}")
        elif not is_a(record, "DerivedAttr"):
            attributes.append(describe_attribute(name, record))

    if not records[operation["opDialect"]["def"]].get("usePropertiesForAttributes", True):
        return Layout(others=tuple(natives))

    traits = set(list_traits(records, operation))
    segments = describe_segments(
        n_operands if "AttrSizedOperandSegments" in traits else 0,
        len(operation["results"]["args"]) if "AttrSizedResultSegments" in traits else 0,
    )
    return Layout(tuple(sorted(attributes)), (*natives, *segments))


def describe(records: Records, operation: Record) -> Layout:
    try:
        return describe_fields(records, operation)
    except UnknownEncoding:
        return UNKNOWN


def run_tablegen(tblgen: str, path: Path, includes: Sequence[Path]) -> Records:
    folders = [f"-I{folder}" for folder in [path.parent, *includes]]
    run = subprocess.run([tblgen, "--dump-json", *folders, path.absolute()], check=True,
                         stdout=subprocess.PIPE)
    records: Records = json.loads(run.stdout)
    return records


def list_operations(records: Records) -> Iterator[tuple[str, Record]]:
    for key in records["!instanceof"].get("Op", []):
        operation = records[key]
        yield f"{records[operation['opDialect']['def']]['name']}.{operation['opName']}", operation


def main() -> None:
    parser = argparse.ArgumentParser(prog="mlattr-make-layouts", description=__doc__)
    parser.add_argument("files", metavar="FILE.td", type=Path, nargs="+")
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True)
    parser.add_argument("-I", dest="includes", metavar="FOLDER", type=Path, action="append",
                        default=[], help="where to find included files, MLIR's own among them")
    parser.add_argument("--tblgen", metavar="PROGRAM", default="llvm-tblgen",
                        help="the llvm-tblgen of your MLIR (default: %(default)s)")
    options = parser.parse_args()

    try:
        layouts: dict[str, Layout] = {}
        for path in options.files:
            records = run_tablegen(options.tblgen, path, options.includes)
            for name, operation in list_operations(records):
                layouts[name] = describe(records, operation)
        if not layouts:
            sys.exit(f"{parser.prog}: these files define no operation")

        lines = [" ".join([name, *layouts[name].get_words()]) + "\n" for name in sorted(layouts)]
        options.output.write_text("".join(lines), encoding="utf-8")
    except subprocess.CalledProcessError:
        sys.exit(f"{parser.prog}: {options.tblgen} failed; -I must name MLIR's include folder, "
                 "and --tblgen the llvm-tblgen of the same release")
    except OSError as error:
        sys.exit(f"{parser.prog}: {error.filename}: {error.strerror}")

    for name in sorted(name for name in layouts if layouts[name] == UNKNOWN):
        print(f"{parser.prog}: {name} stays opaque: only its own C++ can read its properties",
              file=sys.stderr)
    print(f"{parser.prog}: described {len(layouts)} operations", file=sys.stderr)


if __name__ == "__main__":
    main()
