# SPDX-License-Identifier: LGPL-2.1-or-later
"""Documents, weight files and operations from Python."""

import copy
import gc
import multiprocessing
import pickle
from collections.abc import Mapping
from functools import partial

import mlattr as m
import numpy as np
import pytest
from gi.repository import Gio, GLib

NAMES = ["fc1.weight", "fc1.bias", "fc2.weight", "fc2.bias"]


@pytest.fixture
def model(digits):
    return m.load(digits)


def finish(start):
    """Runs the main loop until an asynchronous call ends, and returns its result."""
    results = []
    start(lambda source, result: results.append(result))
    while not results:
        GLib.MainContext.default().iteration(True)
    return results[0]


def test_a_document_is_a_mapping(model):
    assert isinstance(model, Mapping) and sorted(model) == sorted(NAMES) and len(model) == 4
    assert dict(model) == {constant.name: constant.value for constant in model.constants}
    assert "fc1.bias" in model and "fc1.bias\0" not in model and model.get("fc3") is None
    assert repr(model) == "Document(bytecode, 4 constants)"
    assert model["fc1.weight"].type.shape == [64, 32]
    for name in ("fc3", 0, "fc1.bias\0"):
        with pytest.raises(KeyError):
            model[name]
    with pytest.raises(KeyError):
        model["fc3"] = 1


@pytest.mark.parametrize("mmap", [False, True])
def test_arrays_share_the_file_and_outlive_the_document(digits, mmap):
    model = m.load(digits, mmap=mmap)
    weights = np.asarray(model["fc1.weight"])
    assert np.shares_memory(weights, np.asarray(model["fc1.weight"]))
    del model
    gc.collect()
    assert weights.tobytes() in digits.read_bytes() and not weights.flags.writeable


def test_assignment_copies_and_converts(model, tmp_path):
    bias = np.arange(10.0)
    model["fc2.bias"] = bias
    bias[:] = 0
    model.save(tmp_path / "edited.mlirbc")
    saved = np.asarray(m.load(tmp_path / "edited.mlirbc")["fc2.bias"])
    assert saved.dtype == np.float32 and saved.tolist() == list(range(10))


@pytest.mark.parametrize(
    "value, message", [(np.zeros(9), "tensor<10xf32>"), (np.full(10, 1e300), "element 0")]
)
def test_a_refused_assignment_changes_nothing(model, digits, value, message):
    with pytest.raises(ValueError, match=message):
        model["fc2.bias"] = value
    assert model.tobytes() == digits.read_bytes()


def test_weights_are_split_off_and_joined_back(model, tmp_path):
    before = {name: np.asarray(value).tolist() for name, value in model.items()}
    model.save_safetensors(tmp_path / "weights.safetensors")
    for name in model:
        model.strip(name, zeros=True)
    assert {constant.storage for constant in model.constants} == {m.Storage.SPLAT}

    weights = m.load_safetensors(tmp_path / "weights.safetensors")
    assert {name: view.tolist() for name, view in weights.items()} == before
    model.update(weights)
    assert {name: np.asarray(value).tolist() for name, value in model.items()} == before
    with pytest.raises(KeyError):
        weights["fc3"]


def test_repacking_keeps_values():
    model = m.loads("memref.global @a : memref<2xi8> = dense<[1, 2]>\n")
    model.repack("a", "resource")
    again = m.loads(model.tobytes())
    assert again["a"].key == "a" and list(again["a"]) == [1, 2]


def test_npy_both_ways(model, tmp_path):
    path, expected = tmp_path / "weight.npy", np.asarray(model["fc2.weight"]).T
    m.save_npy(path, model["fc2.weight"].view.T)
    assert np.array_equal(np.load(path), expected)
    np.save(path, expected)
    assert np.array_equal(m.load_npy(path, mmap=True), expected)


def test_a_failed_export_leaves_no_file(model, tmp_path):
    with pytest.raises(ValueError, match="fc3"):
        model.save_safetensors(tmp_path / "weights.safetensors", ["fc3"])
    with pytest.raises(OSError):
        model.save(tmp_path / "no" / "folder")
    assert list(tmp_path.iterdir()) == []


def test_loading_and_saving_in_a_thread(model, digits, tmp_path):
    path, reports = tmp_path / "copy.mlirbc", []
    model.save_finish(finish(partial(model.save_async, path, None, lambda *n: reports.append(n))))
    assert reports[-1] == (digits.stat().st_size,) * 2
    again = m.Document.load_finish(finish(partial(m.Document.load_async, path, None, None)))
    assert again.tobytes() == digits.read_bytes()

    cancelled = Gio.Cancellable()
    cancelled.cancel()
    with pytest.raises(OSError) as raised:
        m.Document.load_finish(finish(partial(m.Document.load_async, path, cancelled, None)))
    assert raised.value.code == Gio.IOErrorEnum.CANCELLED


def test_functions_outside_classes(model, tmp_path):
    model.save_safetensors(tmp_path / "weights")
    assert m.is_safetensors(m.map_file(tmp_path / "weights"))
    assert not m.is_safetensors(model.tobytes())
    assert m.escape_text(b"a\n\xff") == r"a\0A\FF"
    assert m.format_element(m.FloatAttr.get_f32(0.1)) == "0.1"


def test_copies_of_a_document_are_edited_apart(model):
    for other in (copy.copy(model), copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        other.strip("fc1.bias", zeros=True)
        assert not np.any(other["fc1.bias"]) and np.any(model["fc1.bias"])


def test_a_copy_starts_with_the_edits(tmp_path):
    model = m.loads('%w = a.c dense<[1.0, 2.0]> : tensor<2xf32> loc("secret")')
    model.strip_weights(fill="random", anonymous=True)
    other = copy.copy(model)
    assert other.get_modified() and other.tobytes() == model.tobytes()

    model.save(tmp_path / "saved")
    assert not copy.copy(model).get_modified()


def test_a_list_of_names_may_be_empty_or_have_globs(model, tmp_path):
    for names, expected in ([], []), (["fc1.*"], ["fc1.bias", "fc1.weight"]):
        model.save_safetensors(tmp_path / "weights", names, force=True)
        assert sorted(m.load_safetensors(tmp_path / "weights")) == expected


def test_values_cross_multiprocessing(model):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(np.sum, model.values()) == [np.sum(value) for value in model.values()]


def test_weights_are_summed_on_a_dask_cluster(model):
    distributed = pytest.importorskip("distributed")
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        sums = client.gather(client.map(np.sum, list(model.values())))
    assert sums == [np.sum(value) for value in model.values()]


def test_the_operations_of_a_document(model):
    tables = [op for op in model.root.walk() if op.name == "memref.global"]
    assert sorted(op.attributes["sym_name"].value for op in tables) == sorted(NAMES)
    assert tables[0].parent.name == "builtin.module"


def test_mappings_answer_without_going_through_all_names(model, tmp_path, monkeypatch):
    model.save_safetensors(tmp_path / "weights")
    for mapping in (model, m.load_safetensors(tmp_path / "weights")):
        names = list(mapping)
        assert list(mapping.values()) and [name for name, _ in mapping.items()] == names
        for (name, value), again in zip(mapping.items(), mapping.values()):
            assert np.array_equal(value, mapping[name]) and np.array_equal(value, again)

        monkeypatch.setattr(type(mapping), "list_names", None)
        monkeypatch.setattr(type(mapping), "_look_up_slowly", None)
        assert len(mapping) == len(names) and names[-1] in mapping and 5 not in mapping
        assert mapping.get("missing", 7) == 7 and mapping.get(names[0]) is not None


def test_constants_are_kept_and_follow_edits(model):
    constants = model.constants
    model.strip(constants[0].name, zeros=True)
    assert model.constants is constants and constants[0].storage == m.Storage.SPLAT


def test_an_operation_keeps_its_tree_alive(digits):
    inner = m.load(digits).root.walk()[-1]
    gc.collect()
    assert inner.parent.parent.name == "builtin.module" and inner in inner.block.operations


def test_the_builder_takes_numbers_and_values(mlir_opt, tmp_path):
    builder = m.Builder("example")
    builder.add_global("table", np.arange(100, dtype=np.int32).reshape(10, 10))
    (row,) = builder.begin_function("pick", "(index) -> f32").arguments
    table, three = builder.add_get_global("table"), builder.add_constant(3, "index")
    part = builder.add_subview(table, [row, 1], [three, 3], [1, row])
    builder.add_alloc("memref<?xf32>", [row])
    builder.end_function([builder.add_constant(1, "f32")])

    assert str(part.type) == "memref<3x3xi32, strided<[10, ?], offset: ?>>"
    assert part.owner.operands == (table, row, row)
    for name, magic in (("built.mlir", b"modu"), ("built.mlirbc", b"ML\xefR")):
        builder.module.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(magic)
        assert mlir_opt(tmp_path / name).strip() == str(builder.module).strip()


def test_generic_operations():
    outer = m.Operation.create("my.outer", attributes={"flag": m.UnitAttr.get()}, regions=1)
    block = outer.regions[0].add_block("i8")
    inner = block.append(m.Operation.create("my.inner", ["f32"], block.arguments))
    assert list(outer.body) == [inner] and inner.result.owner is inner and inner.parent is outer
    assert '"my.inner"(%arg0) : (i8) -> f32' in str(outer)
    assert str(inner) == '"my.inner"(...) : (i8) -> f32'
    with pytest.raises(ValueError, match="uses a value"):
        inner.get_asm()
    assert [op.name for op in m.loads(outer.tobytes()).root.walk()][-2:] == ["my.outer", "my.inner"]
