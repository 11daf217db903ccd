# SPDX-License-Identifier: LGPL-2.1-or-later
"""The package and plain PyGObject, side by side in one process."""

import gc
import weakref

import mlattr as m
import numpy as np
import pytest
from gi.repository import Gio, GLib, Mlattr

MODEL = b"memref.global @w : memref<2xf32> = dense<[1.0, 2.0]>"


@pytest.fixture
def plain():
    return Mlattr.Document.new_from_bytes(GLib.Bytes(MODEL))


def test_a_plain_document_stays_a_list_model(plain):
    assert list(m.Document(plain)) == ["w"]
    assert [constant.get_name() for constant in plain] == ["w"] == [plain[0].get_name()]
    assert type(plain) is Mlattr.Document and type(plain[0]) is Mlattr.Constant


def test_plain_methods_keep_their_c_signatures(plain):
    value = plain.lookup("w").get_value()
    assert m.ElementsAttr(value).is_splat is False and value.is_splat() is False
    assert value.compare(value, None) == (True, 0, 0)
    with pytest.raises(GLib.Error) as raised:
        plain.lookup("x")
    assert type(raised.value) is GLib.Error


def test_plain_values_gain_what_they_lacked(plain):
    value = plain.lookup("w").get_value()
    assert np.asarray(value).tolist() == np.from_dlpack(value.get_view()).tolist() == [1, 2]
    assert value.type.shape == [2] and str(value).endswith("tensor<2xf32>")
    assert {value, m.Attribute.parse(str(value)), Mlattr.Attribute.parse(str(value))} == {value}
    with pytest.raises(AttributeError, match="nonsense"):
        value.nonsense


def test_each_side_takes_the_objects_of_the_other(plain):
    plain.replace("w", m.DenseElementsAttr.get([3, 4], type="f32"))
    model = m.loads(MODEL)
    model["w"] = plain.lookup("w").get_value()
    assert list(model["w"]) == [3, 4]
    assert str(m.RankedTensorType.get([1], Mlattr.Type.parse("ui8"))) == "tensor<1xui8>"

    signed = Mlattr.Attribute.parse("dense<[1, 2]> : tensor<2xsi8>")
    assert m.DenseElementsAttr.get(signed) == signed

    store = Gio.ListStore.new(Mlattr.Document)
    store.append(model)
    assert type(store[0]) is Mlattr.Document and m.Document(store[0]) is model


def test_the_two_wrappers_of_an_object_live_apart(plain):
    plain.note = "plain"
    model = m.Document(plain)
    model.note, model.itself = "ours", model
    alive = weakref.ref(model)
    store = Gio.ListStore.new(Mlattr.Document)
    store.append(plain)

    del model
    gc.collect()
    assert alive() is None and store[0] is plain and plain.note == "plain"

    model, finalized = m.Document(plain), []
    watch = plain.weak_ref(lambda: finalized.append(True))
    assert vars(model) == {}
    store.remove_all()
    assert watch() is plain and not finalized


def test_the_last_wrapper_frees_the_object():
    model, finalized = m.loads(MODEL), []
    model.note = "with a dictionary"
    watch = model.weak_ref(lambda: finalized.append(True))
    del model
    assert finalized and watch() is None


def test_signal_handlers_connect_through_the_package():
    model, changes = m.loads(MODEL), []
    handler = model.connect("items-changed", lambda *arguments: changes.append(arguments))
    model.items_changed(0, 1, 1)
    model.disconnect(handler)
    assert [m.Document(source) is model for source, *_ in changes] == [True]


def test_the_classes_of_the_package_are_final():
    with pytest.raises(TypeError, match="Document cannot be subclassed"):
        type("Mine", (m.Document,), {})
