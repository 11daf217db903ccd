# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads a GIR file as PyGObject presents it: without lengths, and with out arguments as results."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, parse

_C_IDENTIFIER = "{http://www.gtk.org/introspection/c/1.0}identifier"
_GET_TYPE = "{http://www.gtk.org/introspection/glib/1.0}get-type"


@dataclass
class TypeName:
    """The type of an argument or a result. Any array is named "array"."""

    name: str
    items: list["TypeName"]
    is_pointer_array: bool = False  # a GPtrArray
    is_terminated: bool = False  # a C array that ends in NULL


@dataclass
class Value:
    """An argument or a result."""

    name: str
    type: TypeName
    is_nullable: bool
    transfer: str = "none"
    length: str | None = None  # the C parameter that counts its items
    is_user_data: bool = False


@dataclass
class Function:
    name: str
    symbol: str
    summary: str
    is_method: bool
    can_fail: bool
    arguments: list[Value]
    results: list[Value]
    c_parameters: list[str]  # the names of all but the instance and the error

    @property
    def n_required(self) -> int:
        """How many arguments a caller must give. Those at the end that may be None are optional."""
        required = [not (value.is_nullable or value.is_user_data) for value in self.arguments]
        return max((i + 1 for i, is_required in enumerate(required) if is_required), default=0)


@dataclass
class Class:
    name: str
    parent: str
    summary: str
    functions: list[Function]


@dataclass
class Namespace:
    classes: dict[str, Class]
    gtypes: dict[str, str]  # the C expression for the GType of each class and enum
    enums: dict[str, dict[str, int]]
    flags: set[str]  # the enums that are sets of bits
    constants: dict[str, TypeName]
    callbacks: dict[str, Function]
    functions: list[Function]

    def is_a(self, name: str, base: str) -> bool:
        while name != base and name in self.classes:
            name = self.classes[name].parent
        return name == base

    def find_erased_test(self, function: Function, owner: str) -> Function | None:
        """The is_erased() that must precede a method which has no error of its own to give."""
        if not function.is_method or function.can_fail or function.name == "is_erased":
            return None
        return next((f for f in self.classes[owner].functions if f.name == "is_erased"), None)


def _read_name(node: Element) -> str:
    name = node.get("shadows") or node.attrib["name"]
    # PyGObject still treats "print" as a keyword.
    return f"{name}_" if keyword.iskeyword(name) or name == "print" else name


def _read_summary(node: Element) -> str:
    paragraph = node.findtext("{*}doc", "").split("\n\n")[0]
    return re.sub(r"#Mlattr|@(?=[a-z])", "", " ".join(paragraph.split())).replace("%NULL", "None")


def _read_types(node: Element) -> list[TypeName]:
    types = []
    for child in node:
        if child.tag.endswith("}array"):
            kind = child.get("name")
            is_terminated = kind is None and {"length", "fixed-size"}.isdisjoint(child.attrib)
            items = _read_types(child)
            types.append(TypeName("array", items, kind == "GLib.PtrArray", is_terminated))
        elif child.tag.endswith("}type"):
            types.append(TypeName(child.attrib["name"], _read_types(child)))
    return types


def _read_value(node: Element, name: str, c_parameters: Sequence[str]) -> Value:
    transfer = node.get("transfer-ownership", "none")
    length = next((c_parameters[position] for position in _find_positions(node, "length")), None)
    return Value(name, _read_types(node)[0], node.get("nullable") == "1", transfer, length)


def _find_positions(node: Element, key: str) -> set[int]:
    """The parameters that others name as their length, closure or destroy function."""
    return {int(child.attrib[key]) for child in node.iter() if key in child.attrib}


def _read_function(node: Element) -> Function:
    parameters = node.findall("{*}parameters/{*}parameter")
    names = [_read_name(parameter) for parameter in parameters]
    results = [_read_value(result, "", names) for result in node.findall("{*}return-value")]
    results = [result for result in results if result.type.name != "none"]
    hidden = _find_positions(node, "length") | _find_positions(node, "destroy")
    user_data = _find_positions(node, "closure")

    arguments = []
    for position, parameter in enumerate(parameters):
        if position in hidden:
            continue

        value = _read_value(parameter, names[position], names)
        value.is_user_data = position in user_data and value.type.name == "gpointer"
        if parameter.get("direction") != "out":
            arguments.append(value)
        if parameter.get("direction") in ("out", "inout"):
            results.append(value)

    return Function(
        name=_read_name(node),
        symbol=node.get(_C_IDENTIFIER, ""),
        summary=_read_summary(node),
        is_method=node.tag.endswith("}method"),
        can_fail=node.get("throws") == "1",
        arguments=arguments,
        results=results,
        c_parameters=names,
    )


def _read_functions(parent: Element) -> list[Function]:
    return [
        _read_function(node)
        for kind in ("constructor", "function", "method")
        for node in parent.findall(f"{{*}}{kind}")
        if node.get("introspectable") != "0" and node.get("shadowed-by") is None
    ]


def _read_classes(namespace: Element) -> dict[str, Class]:
    """The classes, each after its parent."""
    nodes = {node.attrib["name"]: node for node in namespace.findall("{*}class")}
    classes: dict[str, Class] = {}

    def add(name: str) -> None:
        if name in nodes and name not in classes:
            node = nodes[name]
            add(node.attrib["parent"])
            classes[name] = Class(
                name, node.attrib["parent"], _read_summary(node), _read_functions(node)
            )

    for name in nodes:
        add(name)
    return classes


def _read_members(node: Element) -> dict[str, int]:
    members = node.findall("{*}member")
    return {member.attrib["name"].upper(): int(member.attrib["value"]) for member in members}


def read(path: Path) -> Namespace:
    (namespace,) = parse(path).findall("{*}namespace")

    def named(*kinds: str) -> list[tuple[str, Element]]:
        nodes = [node for kind in kinds for node in namespace.findall(f"{{*}}{kind}")]
        return [(node.attrib["name"], node) for node in nodes]

    return Namespace(
        classes=_read_classes(namespace),
        gtypes={
            name: f"{node.attrib[_GET_TYPE]} ()"
            for name, node in named("class", "enumeration", "bitfield")
        },
        enums={name: _read_members(node) for name, node in named("enumeration", "bitfield")},
        flags={name for name, _ in named("bitfield")},
        constants={name: _read_types(node)[0] for name, node in named("constant")},
        callbacks={name: _read_function(node) for name, node in named("callback")},
        functions=_read_functions(namespace),
    )
