# SPDX-License-Identifier: LGPL-2.1-or-later
"""Declares, for each C type, what Python may pass and what it gets back."""

from dataclasses import dataclass, replace

from gir import Namespace, TypeName, Value


@dataclass(frozen=True)
class Conversion:
    accepted: str  # the annotation of an argument
    returned: str  # that of a result
    check: str = "{}"  # makes what PyGObject takes of an argument; `to` is mlattr/_arguments.py
    holds_objects: bool = False  # whether a result needs the package's own classes


# In these arguments, None stands for MLIR's `?`.
EXTENTS = {
    "mlattr_builder_add_subview": {"offsets", "sizes", "strides"},
    "mlattr_memref_type_new": {"shape"},
    "mlattr_memref_type_subview": {"offsets", "sizes", "strides"},
    "mlattr_memref_type_subview_reduced": {"offsets", "sizes", "strides"},
    "mlattr_memref_type_verify_subview": {"offsets", "sizes", "strides"},
    "mlattr_ranked_tensor_type_new": {"shape"},
    "mlattr_strided_layout_attr_new": {"offset", "strides"},
}

_EXTENT = Conversion("SupportsIndex | None", "int", "to.extent({})")
_DATA = Conversion("to.Data", "bytes", "to.data({})")
_INTEGERS = "gint guint gint8 guint8 gint16 guint16 gint32 guint32 gint64 guint64 gsize gssize"

_BY_NAME = {
    **dict.fromkeys(_INTEGERS.split(), Conversion("SupportsIndex", "int", "to.integer({})")),
    "gboolean": Conversion("bool", "bool"),
    "gdouble": Conversion("SupportsFloat", "float", "to.double({})"),
    "utf8": Conversion("str", "str", "to.text({})"),
    "filename": Conversion("to.Path", "str", "to.filename({})"),
    "GLib.Bytes": Conversion("to.Data | GLib.Bytes", "GLib.Bytes", "to.glib_bytes({})"),
    "GLib.Quark": Conversion("int", "int"),
    "Gio.AsyncReadyCallback": Conversion("Callable[..., object]", "Any", "to.callback({})"),
    "Gio.File": Conversion("to.Path | Gio.File", "Gio.File", "to.file({})"),
    "StringAttr": Conversion(
        "mlattr.StringAttr | str | bytes", "mlattr.StringAttr", "to.string_attr({})", True
    ),
}


def _convert_sequence(item: Conversion) -> Conversion:
    check = "to.items({})"
    if item.check != "{}":
        check = f"[{item.check.format('each')} for each in {check}]"
    return Conversion(
        f"Iterable[{item.accepted}]", f"list[{item.returned}]", check, item.holds_objects
    )


def _convert_class(namespace: Namespace, name: str) -> Conversion:
    public = f"mlattr.{name}"
    if namespace.is_a(name, "Type"):
        return Conversion(f"{public} | str", public, "to.mlir_type({})", True)
    return Conversion(public, public, holds_objects=True)


def _convert_callback(namespace: Namespace, name: str) -> Conversion:
    arguments = [value for value in namespace.callbacks[name].arguments if not value.is_user_data]
    annotations = ", ".join(convert_value(namespace, value).returned for value in arguments)
    return Conversion(f"Callable[[{annotations}], object]", "Any", "to.callback({})")


def convert_type(namespace: Namespace, type: TypeName, is_extent: bool = False) -> Conversion:
    if type.name in ("array", "GLib.List", "GLib.SList"):
        if type.items[0].name == "guint8":
            return _DATA
        return _convert_sequence(convert_type(namespace, type.items[0], is_extent))
    if type.name == "GLib.HashTable":
        key, item = (convert_type(namespace, part) for part in type.items)
        mapping = f"dict[{key.returned}, {item.returned}]"
        return Conversion(mapping, mapping, holds_objects=item.holds_objects)

    if is_extent:
        return _EXTENT
    if type.name in _BY_NAME:
        return _BY_NAME[type.name]
    if type.name in namespace.classes:
        return _convert_class(namespace, type.name)
    if type.name in namespace.callbacks:
        return _convert_callback(namespace, type.name)
    if type.name in namespace.flags:
        return Conversion("int", type.name, f"Mlattr.{type.name}(to.integer({{}}))")
    if type.name in namespace.enums:
        return Conversion("int", type.name)
    if type.name.startswith(("GLib.", "GObject.", "Gio.")):
        return Conversion(type.name, type.name)
    return Conversion("Any", "Any")


def convert_value(namespace: Namespace, value: Value, is_extent: bool = False) -> Conversion:
    plain = convert_type(namespace, value.type, is_extent)
    if not value.is_nullable:
        return plain

    nullable = replace(
        plain, accepted=f"{plain.accepted} | None", returned=f"{plain.returned} | None"
    )
    if plain.check == "{}":
        return nullable
    return replace(nullable, check=f"None if {{0}} is None else {plain.check.format('{0}')}")
