# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each value in dialects/*.txt, as its own dialect encodes it, is printed as that prints it."""

import functools
from pathlib import Path

import mlattr
import pytest

import readers

FOLDER = Path(__file__).with_name("dialects")
VALUES = [line for path in sorted(FOLDER.iterdir()) for line in path.read_text().splitlines()]
NOT_IN_JAXLIB = (FOLDER / "later.txt").read_text() + (FOLDER / "quant.txt").read_text()


@functools.cache
def encode(value):
    is_in_jaxlib = value not in NOT_IN_JAXLIB.splitlines()
    compile_text = readers.compile_text if is_in_jaxlib else readers.compile_in_iree
    return compile_text(f"module attributes {{x.a = {value}}} {{}}", 4)


def as_text(data):
    return mlattr.loads(data).to_text(False, -1)


@pytest.mark.parametrize("value", VALUES)
def test_value(value):
    data = encode(value)
    assert value.encode() not in data, "the dialect has no binary encoding for it"
    assert f"x.a = {value}}}" in as_text(data)


@pytest.mark.parametrize("value", [value for value in VALUES if "vhlo" not in value])
def test_value_of_a_tree(value):
    assert mlattr.loads(encode(value)).root.attributes["x.a"] == mlattr.Attribute.parse(value)


@pytest.mark.parametrize("value", ["affine_set<(d0, d1)[s0] : (d0 >= 0, d1 - 3 == 0, s0 >= 0)>",
                                   "affine_map<(d0)[s0] -> (d0 floordiv 2 + s0)>"])
def test_affine_values_of_mlir_24(value):
    data = readers.compile_in_iree(f"module attributes {{x.a = {value}}} {{}}")
    assert b"affine" not in data
    assert str(mlattr.loads(data).root.attributes["x.a"]) == value


def test_a_tree_has_builtin_values_for_vhlos():
    value = "#vhlo.array_v1<[#vhlo.bool_v1<true>, #vhlo.type_v1<!vhlo.tensor_v1<2x!vhlo.ui4_v1>>]>"
    assert str(mlattr.loads(encode(value)).root.attributes["x.a"]) == "[true, tensor<2xui4>]"


def test_a_value_of_a_later_release_is_refused_and_can_be_elided():
    data = encode("#stablehlo<precision HIGHEST>")
    other = encode("#stablehlo<precision DEFAULT>")
    [at] = [i for i in range(len(data)) if data[i] != other[i]]
    document = mlattr.loads(data[:at] + bytes([data[at] + 2]) + data[at + 1:])

    with pytest.raises(ValueError, match="'builtin.module'.*large_elements_limit="):
        document.to_text(False, -1)
    assert "x.a = #stablehlo" in document.to_text(False, 0)


@pytest.mark.parametrize("ids, holder", [
    ("{}", "#stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = \"a\", "
           "size = 2>], device_ids={}>, axes = []>"),
    ("#vhlo.tensor_v1<{}>", "#vhlo.mesh_v1<axes = #vhlo.array_v1<[]>, device_ids = {}>"),
])
@pytest.mark.parametrize("edited", [0, 1])
def test_the_device_ids_of_a_mesh_are_a_constant_of_their_own(ids, holder, edited):
    def compile_with(first, second):
        a, b = (ids.format(f"dense<{numbers}> : tensor<2xi64>") for numbers in (first, second))
        text = f"module attributes {{x.a = {a}, x.b = {holder.format(b)}}} {{}}"
        return readers.compile_in_iree(text, 4)

    model = mlattr.loads(compile_with([1, 0], [1, 0]))
    model[model.constants[edited].name] = [0, 1]
    expected = compile_with([0, 1], [1, 0]) if edited == 0 else compile_with([1, 0], [0, 1])
    assert as_text(model.tobytes()) == as_text(expected)
