# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes C that calls a function of the library directly, without the cost of PyGObject.

A direct call takes only the usual form of each argument, such as a list but no iterator, and no
keywords. It hands any other call to the function's general version in _c.py, which converts the
arguments or words the error. mlattr/native-call.h has the readers and makers that are named here.
"""

import json
from collections.abc import Iterator

from conversions import EXTENTS
from gir import Function, Namespace, TypeName, Value

_MAX_ARGUMENTS = 12  # as in native-call.h

_RANGES = {
    "gint": "G_MININT, G_MAXINT",
    "guint": "0, G_MAXUINT",
    "gint64": "G_MININT64, G_MAXINT64",
    "guint64": "0, G_MAXINT64",
    "gsize": "0, G_MAXSSIZE",
}

# This gives the C type of an argument, and the function that reads it.
_READERS = {
    "gboolean": ("gboolean", "native_read_boolean (&call, {})"),
    "gdouble": ("double", "native_read_double (&call, {})"),
    "utf8": ("const char *", "native_read_text (&call, {})"),
    "GLib.Bytes": ("GBytes *", "native_read_bytes (&call, {})"),
    "Gio.Cancellable": ("gpointer", "native_read_object (&call, {}, G_TYPE_CANCELLABLE)"),
    **{
        name: (name, f"native_read_integer (&call, {{}}, {limits})")
        for name, limits in _RANGES.items()
    },
}
_ARRAY_READERS = {
    "gboolean": "native_read_booleans",
    "gint64": "native_read_integers",
    "guint8": "native_read_data",
}

# This gives the C type of a result, and the expression that makes a Python object of it.
_MAKERS = {
    "gboolean": ("gboolean", "PyBool_FromLong ({})"),
    "gdouble": ("double", "PyFloat_FromDouble ({})"),
    "utf8": ("const char *", "native_make_text ({})"),
    "GLib.Bytes": ("GBytes *", "native_make_bytes ({})"),
    **{name: (name, "PyLong_FromLongLong ({})") for name in ("gint", "gint64")},
    **{name: (name, "PyLong_FromUnsignedLongLong ({})") for name in ("guint", "guint64", "gsize")},
}

_TYPES_WITH_DATA = ("GLib.Bytes", "View", "ElementsAttr")

# These declarations free a result that the caller owns.
_OWNING_DECLARATIONS = {"utf8": "g_autofree char *", "GLib.Bytes": "g_autoptr (GBytes)"}


class _NotPlain(Exception):
    """A function has an argument or a result that only PyGObject handles."""


def _read_array(api: Namespace, item: str, source: str, length: str, is_extent: bool) -> str:
    if item in api.classes:
        return f"native_read_objects (&call, {source}, {api.gtypes[item]}, &{length})"
    if item not in _ARRAY_READERS:
        raise _NotPlain
    reader = "native_read_extents" if is_extent else _ARRAY_READERS[item]
    return f"{reader} (&call, {source}, &{length})"


def _read(api: Namespace, value: Value, source: str, is_extent: bool) -> tuple[str, str]:
    """The C type of an argument, and the expression that gets it from a Python object."""
    name = value.type.name
    if value.transfer != "none":
        raise _NotPlain
    if name == "array" and value.length is not None:
        item = value.type.items[0].name
        return "gpointer", _read_array(api, item, source, f"c_{value.length}", is_extent)
    if is_extent:
        return "gint64", f"native_read_extent (&call, {source})"
    if name in api.classes:
        return "gpointer", f"native_read_object (&call, {source}, {api.gtypes[name]})"
    if name in api.enums and name not in api.flags:
        return "int", f"native_read_enum (&call, {source}, {api.gtypes[name]})"
    if name not in _READERS:
        raise _NotPlain
    return _READERS[name][0], _READERS[name][1].format(source)


def _write_arguments(api: Namespace, function: Function) -> Iterator[str]:
    for position, value in enumerate(function.arguments):
        source = f"args[{position}]"
        c_type, reader = _read(api, value, source, value.name in EXTENTS.get(function.symbol, ()))
        if value.is_nullable:
            reader = f"n_args <= {position} || {source} == Py_None ? NULL : {reader}"
        yield f"{c_type} c_{value.name} = {reader};"


def _make(api: Namespace, type: TypeName, source: str) -> tuple[str, str]:
    """The C type of a single result, and the expression that makes a Python object of it."""
    if type.name in api.classes:
        return "gpointer", f"native_make_object ({source})"
    if type.name in api.enums and type.name not in api.flags:
        return "int", f"native_make_enum ({api.gtypes[type.name]}, {source})"
    if type.name not in _MAKERS:
        raise _NotPlain
    return _MAKERS[type.name][0], _MAKERS[type.name][1].format(source)


def _make_array(api: Namespace, value: Value) -> tuple[str, str]:
    item, length = value.type.items[0], f"c_{value.length}"
    if value.type.is_pointer_array and item.name in api.classes and value.transfer != "full":
        declared = "GPtrArray *" if value.transfer == "none" else "g_autoptr (GPtrArray)"
        return declared, "native_make_pointer_array (result)"
    if item.name == "utf8" and value.type.is_terminated and value.transfer == "full":
        return "g_auto (GStrv)", "native_make_texts (result)"
    if value.length is None or (value.transfer == "full" and item.name in _OWNING_DECLARATIONS):
        raise _NotPlain
    if value.transfer == "full" and item.name in api.classes:
        return "g_autofree gpointer", f"native_take_objects (result, {length})"

    declared = "gconstpointer" if value.transfer == "none" else "g_autofree gpointer"
    if item.name == "guint8":
        return declared, f"PyBytes_FromStringAndSize (result, {length})"
    c_type, expression = _make(api, item, "items[i]")
    return declared, f"NATIVE_MAKE_LIST ({c_type}, result, {length}, {expression})"


def _make_result(api: Namespace, function: Function) -> tuple[str, str]:
    """What goes before the call, and what is returned to Python."""
    if not function.results:
        return "", "Py_NewRef (Py_None)"

    value, *others = function.results
    if others or value.name:
        raise _NotPlain  # it has out arguments
    if value.type.name == "array":
        declared, expression = _make_array(api, value)
    else:
        declared, expression = _make(api, value.type, "result")
        if value.transfer != "none" and value.type.name in api.classes:
            return "g_autoptr (GObject) result = (gpointer) ", expression
        if value.transfer != "none":
            declared = _OWNING_DECLARATIONS.get(value.type.name, declared)
    return f"{declared} result = ", expression


def _keeps_gil(api: Namespace, function: Function, owner: str) -> bool:
    """Whether it reads a field of a value or a handle, or makes a value without data.

    Either takes about as long as giving up the GIL would.
    """
    if api.find_erased_test(function, owner):
        return function.name.startswith("get_")
    if owner != "View" and not api.is_a(owner, "Immutable"):
        return False
    if function.name.startswith(("get_", "has_", "is_")):
        return not function.can_fail

    types = [value.type.name for value in function.arguments]
    has_data = any(api.is_a(name, base) for name in types for base in _TYPES_WITH_DATA)
    return function.name.startswith("new") and not has_data


def _write_body(api: Namespace, function: Function, owner: str) -> Iterator[str]:
    arguments, count = function.arguments, len(function.arguments)
    if count > _MAX_ARGUMENTS:
        raise _NotPlain

    least = function.n_required
    general = f"native_call_general (general_{function.symbol}, self, args, n_args, keywords)"
    yield f"if (keywords != NULL || n_args < {least} || n_args > {count})\n    return {general};"
    yield "g_auto (NativeCall) call;\n  native_call_init (&call);"

    passed = []
    if function.is_method:
        yield f"gpointer instance = native_read_object (&call, self, {api.gtypes[owner]});"
        passed.append("instance")
    if erased_test := api.find_erased_test(function, owner):
        yield f"call.is_unusual = call.is_unusual || {erased_test.symbol} (instance);"

    lengths = [value.length for value in arguments + function.results if value.length is not None]
    if len(set(lengths)) < len(lengths):
        raise _NotPlain  # the arrays that share a length would have to be compared
    yield from (f"gsize c_{name} = 0;" for name in lengths)
    yield from _write_arguments(api, function)
    yield f"if (call.is_unusual)\n    return {general};"

    given_back = {value.length for value in function.results}
    passed += [f"{'&' * (name in given_back)}c_{name}" for name in function.c_parameters]
    if function.can_fail:
        yield "GError *error = NULL;"
        passed.append("&error")

    assignment, expression = _make_result(api, function)
    invocation = f"{assignment}{function.symbol} ({', '.join(passed)});"
    if _keeps_gil(api, function, owner):
        yield invocation
    else:
        yield "PyThreadState *thread = PyEval_SaveThread ();"
        yield invocation
        yield "PyEval_RestoreThread (thread);"
    if function.can_fail:
        yield "if (error != NULL)\n    return native_raise (error);"
    yield f"return {expression};"


def _write_doc(function: Function, name: str) -> str:
    """The summary, after the signature in the form that help() reads."""
    parameters = ["$self"] * function.is_method + [
        value.name + "=None" * (position >= function.n_required)
        for position, value in enumerate(function.arguments)
    ]
    return f"{name}({', '.join(parameters)})\n--\n\n{function.summary}"


class DirectCalls:
    """Gathers the C functions, and the table by which the extension finds them."""

    def __init__(self, api: Namespace) -> None:
        self._api = api
        self._definitions: dict[str, str] = {}  # by symbol, which two Python names may share
        self._rows: dict[str, str] = {}

    def add(self, function: Function, owner: str, name: str) -> bool:
        """Returns whether the function is plain enough."""
        try:
            body = "".join(f"  {line}\n" for line in _write_body(self._api, function, owner))
        except _NotPlain:
            return False

        symbol = function.symbol
        self._definitions[symbol] = (
            f"static PyObject *general_{symbol};\n\nNATIVE_CALL (call_{symbol})\n{{\n{body}}}\n"
        )

        path = f"{owner}.{name}" if owner else name
        doc = json.dumps(_write_doc(function, name), ensure_ascii=False)
        is_method = int(function.is_method)
        self._rows[path] = f'  NATIVE_ROW ("{path}", "{name}", {symbol}, {is_method}, {doc}),\n'
        return True

    def write(self) -> str:
        rows = "".join(row for _, row in sorted(self._rows.items()))
        table = f"NativeFunction native_functions[] = {{\n{rows}}};\n"
        count = "const gsize native_n_functions = G_N_ELEMENTS (native_functions);\n"
        return "\n".join(['#include "native-call.h"\n', *self._definitions.values(), table, count])
