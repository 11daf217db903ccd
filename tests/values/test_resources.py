"""The forms of a resource's blob: plain, packed, or one element for all."""

import mlattr
import numpy as np
import pytest


def load(type, blob):
    text = f'''"x.c"() {{value = dense_resource<k> : tensor<{type}>}} : () -> ()
        {{-# dialect_resources: {{builtin: {{k: "0x08000000{blob}"}}}} #-}}'''
    return mlattr.loads(text)["k"]


@pytest.mark.parametrize(
    "type, blob, expected, is_splat",
    [
        ("5xsi4", "21F308", [1, 2, 3, -1, -8], False),
        ("5xui4", "21F3F8", [1, 2, 3, 15, 8], False),
        ("3xi4", "01FF07", [1, -1, 7], False),
        ("5xi2", "3903", [1, -2, -1, 0, -1], False),
        ("4xf4E2M1FN", "21F3", [0.5, 1, 1.5, -6], False),
        ("2xi4", "03", [3, 0], False),
        ("4xui2", "03", [3, 0, 0, 0], False),
        ("3xi4", "FD", [-3, -3, -3], True),
        ("3xf32", "0000C03F", [1.5, 1.5, 1.5], True),
        ("1xf32", "0000C03F", [1.5], False),
    ],
)
def test_the_length_tells_the_form(type, blob, expected, is_splat):
    value = load(type, blob)
    assert np.asarray(value.view.convert("f32")).tolist() == expected
    assert [value.get_element(i).value for i in range(len(expected))] == expected
    assert value.is_splat == is_splat


@pytest.mark.parametrize("type, blob", [("5xi4", "2103"), ("4xi3", "2103"), ("0xi8", "01")])
def test_other_lengths_are_refused(type, blob):
    with pytest.raises(mlattr.Error, match="but the data has"):
        load(type, blob)
