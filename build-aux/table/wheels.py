# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads layouts from the Python classes that mlir-tblgen generated for a wheel."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from make_layouts import KINDS, Attribute, Layout, describe_segments

UNTOLD = "untold"

# Constraints that older wheels name, which give no class for their getters.
BUILDER_KINDS = {
    **KINDS,
    "DictArrayAttr": "array",
    "I32Attr": "integer",
    "I64Attr": "integer",
    "StrAttr": "string",
    "SymbolNameAttr": "string",
}


def find_kind(name: str, source: str) -> str:
    getter = re.search(rf'-> (?:_Optional\[)?_ods_ir\.(\w+)\]?:\n.*\["{name}"\]|'
                       rf'-> _Optional\[_ods_ir\.(\w+)\]:\n *if "{name}" not in', source)
    if getter:
        return KINDS.get(getter[1] or getter[2], "")
    if f'attributes["{name}"] = _ods_ir.UnitAttr' in source:
        return "unit"

    builder = re.search(rf"""attributes\["{name}"\] = \(.*\n.*\n.*contains\('(\w+)'\)""", source)
    return BUILDER_KINDS.get(builder[1], UNTOLD) if builder else UNTOLD


def count_segments(which: str, source: str) -> int:
    sizes = re.search(rf"_ODS_{which}_SEGMENTS = \[(.*)\]", source)
    return sizes[1].count(",") if sizes else 0


def list_natives(constructor: str) -> set[str]:
    """A constructor takes an argument for each native property, and does nothing with it."""
    function = ast.parse(constructor.strip()).body[0]
    assert isinstance(function, ast.FunctionDef)

    arguments = {argument.arg for argument in function.args.args + function.args.kwonlyargs}
    used = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    return arguments - used - {"self"}


def read_classes(path: Path) -> Iterator[tuple[str, Layout, set[str]]]:
    """Each operation's name, its layout without native properties, and the names of those."""
    for source in re.split(r"\n@_ods_cext\.", path.read_text(encoding="utf-8")):
        name = re.search(r'\n  OPERATION_NAME = "(.*)"', source)
        constructor = re.search(r"(?s)\n  def __init__\(self.*?super\(\)\.__init__[^\n]*", source)
        if name is None or constructor is None:
            continue

        settings = re.findall(r'\n    (if .*: )?attributes\["(\w+)"\] =', constructor[0])
        attributes = [Attribute(key, bool(condition), find_kind(key, source))
                      for condition, key in settings]
        segments = describe_segments(count_segments("OPERAND", source),
                                     count_segments("RESULT", source))
        layout = Layout(tuple(sorted(attributes)), tuple(segments))
        yield name[1], layout, list_natives(constructor[0])
