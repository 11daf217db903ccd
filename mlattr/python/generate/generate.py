# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes the parts of the package that follow from the GIR.

usage: generate.py OUTPUT_FOLDER GIR WRITTEN_MODULE...

_c.py has the whole C API, with annotations, checked arguments and the package's errors. Where a
written class has a member of the same name as a C function, that function becomes _c_NAME.
native-functions.c has a direct version of each function whose arguments are plain.
_rest.py exports whatever no written module does.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

import gir
from conversions import EXTENTS, convert_type, convert_value
from direct import DirectCalls

_NOTICE = ("SPDX-License-Identifier: LGPL-2.1-or-later", "Generated from the GIR by generate.py.")

_C_HEAD = '''\
# mypy: disable-error-code="override"
"""The C API, with annotations, checked arguments and the package's errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arguments as to
from ._errors import FAILURES, translate
from ._native import direct, wrap
from ._typelib import Mlattr

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from enum import IntEnum
    from typing import Any, SupportsFloat, SupportsIndex

    import mlattr
    from gi.repository import Gio, GLib, GObject
'''


class Written:
    """What the written modules define."""

    def __init__(self, paths: list[Path]) -> None:
        self.exports: dict[str, str] = {}  # the module of each name
        self.members: dict[str, set[str]] = {}
        self.keywords: dict[str, bool] = {}  # each optional argument, and whether it is a switch

        for path in paths:
            module = ast.parse(path.read_bytes())
            for function in ast.walk(module):
                if isinstance(function, ast.FunctionDef) and not function.name.startswith("_"):
                    self.keywords |= _find_keywords(function.args)
            for node in module.body:
                if isinstance(node, ast.ClassDef):
                    self.members[node.name] = {name for one in node.body for name in _bound(one)}
                elif isinstance(node, ast.Assign) and _bound(node) == ["__all__"]:
                    self.exports |= dict.fromkeys(ast.literal_eval(node.value), path.stem)


def _find_keywords(arguments: ast.arguments) -> dict[str, bool]:
    pairs = [
        *zip(reversed(arguments.args), reversed(arguments.defaults)),
        *zip(arguments.kwonlyargs, arguments.kw_defaults),
    ]
    return {name.arg: getattr(default, "value", None) is False for name, default in pairs}


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef):
        return [node.name]
    if isinstance(node, ast.AnnAssign) and node.value and isinstance(node.target, ast.Name):
        return [node.target.id]
    if isinstance(node, ast.Assign):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    return []


def _write_arguments(api: gir.Namespace, function: gir.Function) -> tuple[list[str], list[str]]:
    """The parameters of the Python function, and what it passes to PyGObject."""
    extents = EXTENTS.get(function.symbol, set())
    if not extents <= {value.name for value in function.arguments}:
        sys.exit(f"EXTENTS names an argument that {function.symbol} lacks")

    declared: list[str] = []
    passed: list[str] = []
    for position, value in enumerate(function.arguments):
        if value.is_user_data and value is function.arguments[-1]:
            declared.append("*user_data: object")
            passed.append("*user_data")
        elif value.is_user_data:
            passed.append("to.NO_DATA")
        else:
            conversion = convert_value(api, value, value.name in extents)
            default = " = None" if position >= function.n_required else ""
            declared.append(f"{value.name}: {conversion.accepted}{default}")
            passed.append(conversion.check.format(value.name))

    instance = ["self"] if function.is_method else []
    return instance + declared, instance + passed


def _write_function(
    api: gir.Namespace, calls: DirectCalls, function: gir.Function, owner: str, name: str
) -> str:
    declared, passed = _write_arguments(api, function)
    if api.find_erased_test(function, owner):
        passed[0] = "to.handle(self)"
    results = [convert_value(api, value) for value in function.results]

    returned = ", ".join(result.returned for result in results) or "None"
    if len(results) > 1:
        returned = f"tuple[{returned}]"

    body = f"Mlattr.{owner}{'.' * bool(owner)}{function.name}({', '.join(passed)})"
    if any(result.holds_objects for result in results):
        body = f"wrap({body})"
    if results:
        body = f"return {body}"
    if function.can_fail or function.arguments:
        body = f"try:\n    {body}\nexcept FAILURES as error:\n    raise translate(error) from None"

    head = f"def {name}({', '.join(declared)}) -> {returned}:\n"
    if calls.add(function, owner, name):
        head = f"@direct\n{head}"
    return head + indent(f"{function.summary!r}\n{body}\n", "    ")


def _write_class(api: gir.Namespace, calls: DirectCalls, written: Written, cls: gir.Class) -> str:
    members = [f"{cls.summary!r}\n"]
    for function in cls.functions:
        name = function.name
        if name in written.members.get(cls.name, ()):
            name = f"_c_{name}"
        decorator = "" if function.is_method else "@staticmethod\n"
        members.append(decorator + _write_function(api, calls, function, cls.name, name))

    base = f"({cls.parent})" if cls.parent in api.classes else ""
    return f"class {cls.name}{base}:\n" + indent("\n".join(members), "    ")


def _write_enum(name: str, members: dict[str, int]) -> str:
    lines = "".join(f"        {member} = {value}\n" for member, value in members.items())
    stub = f"    class {name}(IntEnum):\n{lines}"
    return f"if TYPE_CHECKING:\n{stub}else:\n    {name} = Mlattr.{name}\n"


def _write_c(api: gir.Namespace, calls: DirectCalls, written: Written) -> Iterator[str]:
    yield _C_HEAD
    yield f"_KEYWORDS = {dict(sorted(written.keywords.items()))}"
    for name, type in api.constants.items():
        yield f"{name}: {convert_type(api, type).returned} = Mlattr.{name}"
    for name, members in api.enums.items():
        yield _write_enum(name, members)
    for function in api.functions:
        yield _write_function(api, calls, function, "", function.name)
    for cls in api.classes.values():
        yield _write_class(api, calls, written, cls)


def _write_rest(api: gir.Namespace, written: Written) -> Iterator[str]:
    yield '"""The part of the C API that needs nothing added."""\n'
    yield "from . import _c as C\nfrom ._base import Wrapper"

    names = [*api.constants, *api.enums, *(function.name for function in api.functions)]
    names = [name for name in names if name not in written.exports]
    yield from (f"from ._c import {name}" for name in names)

    for cls in api.classes.values():
        if cls.name in written.exports:
            continue

        if cls.parent in written.exports:
            yield f"from .{written.exports[cls.parent]} import {cls.parent}"
        parent = cls.parent if cls.parent in api.classes else "Wrapper"
        yield f"\nclass {cls.name}({parent}, C.{cls.name}):\n    {cls.summary!r}\n"
        names.append(cls.name)

    yield f"__all__ = {names}\n"


def main() -> None:
    folder, gir_path, *modules = map(Path, sys.argv[1:])
    api = gir.read(gir_path)
    written = Written([path for path in modules if path.suffix == ".py"])

    calls = DirectCalls(api)

    notice = "".join(f"# {line}\n" for line in _NOTICE)
    (folder / "_c.py").write_text(notice + "\n".join(_write_c(api, calls, written)), "utf-8")
    (folder / "_rest.py").write_text(notice + "\n".join(_write_rest(api, written)), "utf-8")

    notice = "".join(f"/* {line} */\n" for line in _NOTICE)
    (folder / "native-functions.c").write_text(notice + calls.write(), "utf-8")


if __name__ == "__main__":
    main()
