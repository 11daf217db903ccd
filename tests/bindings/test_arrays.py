# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arrays into constants and out of them."""

import array
import ctypes
import gc
import hashlib
import pickle
import random
import sys
import weakref
from fractions import Fraction

import mlattr as m
import numpy as np
import pytest

dense = m.DenseElementsAttr.get
DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 q f2 f4 f8 g c8 c16 G".split()


def in_a_record(values):
    records = np.zeros(values.shape, [("pad", "u1"), ("value", values.dtype)])
    records["value"] = values
    return records["value"]


LAYOUTS = {
    "plain": lambda a: a,
    "transposed": lambda a: a.T,
    "reversed": lambda a: a[::-1, 1:, ::-2],
    "broadcast": lambda a: np.broadcast_to(a[0, 0], (3, 4)),
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": in_a_record,
    "rank 0": lambda a: a[1, 1, 1, ...],
    "scalar": lambda a: a[1, 1, 1],
    "empty": lambda a: a[:, :0],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_come_back_the_same(dtype, layout):
    numbers = np.arange(24).reshape(2, 3, 4) % 7
    if np.dtype(dtype).kind == "c":
        numbers = numbers + 1j * numbers[::-1]
    given = LAYOUTS[layout](numbers.astype(dtype))
    back = np.asarray(dense(given, signless=False))
    assert (back.dtype, back.shape) == (np.dtype(dtype), given.shape)
    assert np.array_equal(back, given) and not back.flags.writeable


def test_long_double_keeps_its_digits():
    given = np.array([1, 2], np.longdouble) / 3
    assert np.array_equal(np.asarray(dense(given)), given)


def test_any_true_byte_is_true():
    assert list(dense(np.array([0, 1, 2, 128], np.uint8).view(bool))) == [False, True, True, True]


def test_buffers_need_no_numpy():
    big_endian = (ctypes.c_int16.__ctype_be__ * 2)(1, 258)
    assert str(dense(big_endian)) == "dense<[1, 258]> : tensor<2xi16>"
    assert memoryview(dense(array.array("d", [1.5, 2]))).tolist() == [1.5, 2]


@pytest.mark.parametrize(
    "values, options, text",
    [
        ([[1, 2], [3, 4]], {}, "dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>"),
        ([True, False], {}, "dense<[true, false]> : tensor<2xi1>"),
        ([1, 0.5], {}, "dense<[1.000000e+00, 5.000000e-01]> : tensor<2xf64>"),
        ([1j], {}, "dense<(0.000000e+00,1.000000e+00)> : tensor<1xcomplex<f64>>"),
        ([2**63, -1], {}, f"dense<[{2**63}, -1]> : tensor<2xi128>"),
        ([2**64 - 1, 0], {"type": "ui64"}, f"dense<[{2**64 - 1}, 0]> : tensor<2xui64>"),
        ([[], []], {"type": "i8"}, "dense<> : tensor<2x0xi8>"),
        (7, {"type": "index"}, "dense<7> : tensor<index>"),
        (range(2), {"type": "vector<2xi8>"}, "dense<[0, 1]> : vector<2xi8>"),
        ([np.arange(1), (np.float32(2),)], {"type": "i8"}, "dense<[[0], [2]]> : tensor<2x1xi8>"),
        (np.array([2**70, 1], object), {}, f"dense<[{2**70}, 1]> : tensor<2xi128>"),
        (np.arange(2), {"shape": [2, 1]}, "dense<[[0], [1]]> : tensor<2x1xi64>"),
        ([m.IntegerAttr.get("si4", n) for n in (-1, 2)], {}, "dense<[-1, 2]> : tensor<2xsi4>"),
    ],
)
def test_lists(values, options, text):
    assert str(dense(values, **options)) == text


@pytest.mark.parametrize(
    "values, options, message",
    [
        (np.array([200], np.uint8), {}, "signless=False"),
        (np.array([1.5]), {"type": "i32"}, "element 0"),
        (np.array([0, 1e300]), {"type": "f32"}, "element 1"),
        ([2**24 + 1], {"type": "f32"}, "element 0"),
        ([2**24 + 1, 0.5], {"type": "f32"}, "element 0"),
        ([2**53 + 1, 0.5], {}, "element 0"),
        ([Fraction(1, 3)], {}, "not exactly"),
        ([1j], {"type": "f64"}, "element 0"),
        ([[1], [2, 3]], {}, "ragged"),
        ([1, [2]], {}, "ragged"),
        (["1"], {}, "not a number"),
        ([None], {}, "not a number"),
        (np.array(["1"]), {}, "numbers"),
        (np.array([1], "M8[s]"), {}, "numbers"),
        (np.ma.array([1, 2], mask=[0, 1]), {}, "masked"),
        ([1, 2], {"type": "tensor<3xi8>"}, "tensor<3xi8>"),
        ([1, 2], {"shape": [3]}, "bytes"),
    ],
)
def test_no_value_changes_silently(values, options, message):
    with pytest.raises(ValueError, match=message):
        dense(values, **options)


@pytest.mark.parametrize(
    "make",
    [
        dense,
        lambda a: dense(np.broadcast_to(a[0:1], (3,))),
        lambda a: m.DenseResourceElementsAttr.get(a, "key"),
        lambda a: m.DenseResourceElementsAttr.get_from_buffer(a, "key", "tensor<3xi64>"),
        m.SparseElementsAttr.from_dense,
        m.DenseArrayAttr.get,
        m.as_view,
        m.from_dlpack,
    ],
)
def test_arrays_are_copied_in(make):
    given = np.array([1, 2, 3])
    value = make(given)
    given[0] = 9
    assert value[0] == 1


def test_a_lent_array_is_shared_and_given_back():
    given = np.arange(4.0)
    attribute, alive = dense(given, copy=False), weakref.ref(given)
    assert np.shares_memory(np.asarray(attribute), given)
    del given
    assert alive() is not None and list(attribute) == [0, 1, 2, 3]
    del attribute
    gc.collect()
    assert alive() is None


def test_a_sparse_constant_is_never_copied_against_orders():
    sparse = m.SparseElementsAttr.from_dense([0.0, 5.0])
    assert np.asarray(sparse).tolist() == memoryview(sparse.view).tolist() == [0, 5]
    with pytest.raises(ValueError, match="only through a copy"):
        sparse.__array__(copy=False)
    for share in (memoryview, lambda value: value.__dlpack__(copy=False)):
        with pytest.raises(BufferError, match="only through a copy"):
            share(sparse)


@pytest.mark.parametrize("dtype", DTYPES)
def test_small_arrays_give_what_any_other_does(dtype):
    given = np.arange(6).reshape(2, 3).astype(dtype)
    assert dense(given) == dense(np.asfortranarray(given)) == dense(given, copy=False)
    assert np.asarray(dense(given)).ctypes.data % 64 == 0 or dtype in "gG"


def test_a_splat_is_never_expanded():
    splat = dense(np.broadcast_to(np.float32(2), (2**20, 2**20)))
    assert splat.is_splat and len(splat) == 2**40 and splat[-1] == 2
    assert np.asarray(splat).strides == (0, 0) and splat.statistics().mean == 2
    assert len(pickle.dumps(splat.view)) < 1000
    with pytest.raises(BufferError, match="not contiguous"):
        hashlib.sha256(splat.view[0, :4])


@pytest.mark.parametrize(
    "text, message",
    [
        ("dense<1.0> : tensor<2xbf16>", r'convert\("f32"\)'),
        ("dense<1> : tensor<2xi4>", r'convert\("i8"\)'),
        ("dense<1> : tensor<2xui24>", r'convert\("ui32"\)'),
        ("dense_resource<gone> : tensor<2xf32>", "no data"),
        ('dense<"a"> : tensor<2x!my.s>', "my.s"),
    ],
)
def test_never_an_object_array(text, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    with pytest.raises(ValueError, match=message):
        np.asarray(m.Attribute.parse(text))


@pytest.mark.parametrize(
    "name, element",
    [
        ("bfloat16", "bf16"),
        ("float8_e4m3fn", "f8E4M3FN"),
        ("float8_e4m3b11fnuz", "f8E4M3B11FNUZ"),
        ("float8_e5m2", "f8E5M2"),
        ("float6_e2m3fn", "f6E2M3FN"),
        ("float4_e2m1fn", "f4E2M1FN"),
        ("int4", "i4"),
    ],
)
def test_ml_dtypes_both_ways(name, element):
    import ml_dtypes

    values = [[1, -2, 3], [0, 4, -6]]
    given = np.array(values).astype(getattr(ml_dtypes, name))
    attribute = dense(given)
    assert attribute == dense(values, type=element)
    back = np.asarray(attribute.view[::-1].T)
    assert back.dtype == given.dtype and back.tolist() == given[::-1].T.tolist()
    assert np.shares_memory(back, np.asarray(attribute)) and not back.flags.writeable


@pytest.mark.parametrize(
    "key",
    [-1, (1, 2), np.s_[::-1], np.s_[1:, ::2, -1], np.s_[..., 1], np.s_[5:], np.s_[:, 9::-2], ...],
    ids=str,
)
def test_views_index_as_numpy_does(key):
    given = np.arange(24).reshape(2, 3, 4)
    part = dense(given).view[key]
    assert (part.shape, part.tobytes()) == (given[key].shape, given[key].tobytes())
    assert part.tolist() == part.convert("f16").tolist() == given[key].tolist()


def random_index(rng, size):
    if size and rng.random() < 0.15:
        return rng.randrange(-size, size)
    bounds = [rng.randint(-size - 1, size + 1) if rng.random() < 0.2 else None for _ in range(2)]
    return slice(*bounds, rng.choice([None, 1, 2, 3, -1, -2]))


@pytest.mark.parametrize("dtype", ["i1", "i2", "f4", "i8", "c16"])
def test_random_subviews_of_views_hold_what_numpy_slices_do(dtype):
    rng, n_filled = random.Random(dtype), 0
    for _ in range(300):
        shape = [rng.randint(1, 9) for _ in range(rng.randint(1, 4))]
        expected = (np.arange(np.prod(shape)) % 127).astype(dtype).reshape(shape)
        view = dense(expected).view
        for _ in range(3):
            order = rng.sample(range(expected.ndim), expected.ndim)
            key = (*(random_index(rng, expected.shape[dim]) for dim in order), ...)
            view, expected = view.transpose(order)[key], expected.transpose(order)[key]
            assert (view.shape, view.tobytes()) == (expected.shape, expected.tobytes())
            assert np.array_equal(np.asarray(view), expected)
            assert view.convert("complex<f32>").tolist() == expected.tolist()
            n_filled += expected.size > 1
    assert n_filled > 300


def test_views_refuse_bad_indices():
    view = dense([[1, 2]]).view
    assert view[0, -1] == 2 and [row.tolist() for row in view.T] == [[1], [2]]
    for key in (1, (0, -3), (0, 0, 0)):
        with pytest.raises(IndexError):
            view[key]
    for key in (0.5, True, [0], None):
        with pytest.raises(TypeError):
            view[key]


def test_statistics_and_differences():
    attribute = dense([0, 1, 2, 5, np.nan, np.inf])
    found = attribute.statistics(bins=2)
    assert (found.min, found.max, found.mean, found.histogram) == (0, 5, 2, [3, 1])
    assert (found.n_finite, found.n_zeros, found.n_nans, found.n_infinities) == (4, 1, 1, 1)
    assert found.std == pytest.approx(np.std([0, 1, 2, 5]))
    assert dense([1, 2, 3]).compare(dense([1, 4, 2])) == (2, 2)


def test_an_overview_holds_the_peak_of_each_block():
    given = np.random.default_rng(0).normal(size=(8, 12))
    overview = dense(given).overview([0, 1], max_side=4)
    assert (overview.shape, overview.block_size) == ((4, 4), (2, 3))
    peaks = np.abs(given).reshape(4, 2, 4, 3).max(axis=(1, 3))
    assert np.array_equal(np.abs(overview.values), peaks.ravel())
    assert given.ravel()[overview.indices].tolist() == overview.values


@pytest.mark.parametrize("dtype", ["i1", "u8", "f2", "f4", "c16"])
def test_dlpack_shares_both_ways(dtype):
    given = np.arange(12).astype(dtype).reshape(3, 4)[::-1, ::2]
    view = m.from_dlpack(given, copy=False)
    back = np.from_dlpack(view)
    del view
    assert back.dtype == given.dtype and np.array_equal(back, given)
    assert np.shares_memory(back, given) and not back.flags.writeable


def test_dlpack_copies_misaligned_data():
    given = np.frombuffer(b"\0" + np.arange(4.0).tobytes(), float, offset=1)
    attribute = dense(given, copy=False)
    back = np.from_dlpack(attribute)
    assert back.flags.aligned and back.tolist() == [0, 1, 2, 3]
    with pytest.raises(BufferError, match="aligned"):
        attribute.__dlpack__(copy=False)


def test_dlpack_carries_what_numpy_lacks():
    attribute = dense([1.5, 2], type="bf16")
    assert dense(m.from_dlpack(attribute)) == attribute
    with pytest.raises(BufferError, match="i4"):
        dense([1], type="i4").__dlpack__()


def test_jax_both_ways():
    import jax.numpy as jnp

    attribute = dense([[1.5, 2], [3, 4]], type="bf16")
    assert dense(jnp.from_dlpack(attribute)) == attribute
    assert str(dense(jnp.array([1, -2], jnp.int4))) == "dense<[1, -2]> : tensor<2xi4>"


def test_pickles_keep_data_out_of_band():
    given = np.arange(10_000, dtype=np.float32)
    parts = [dense(given), m.DenseResourceElementsAttr.get(given, "key", alignment=64)]
    value, buffers = m.ArrayAttr.get(parts), []
    data = pickle.dumps(value, 5, buffer_callback=buffers.append)
    again = pickle.loads(data, buffers=buffers)
    assert len(data) < 1000 and again == value
    assert all(np.shares_memory(np.asarray(a), np.asarray(b)) for a, b in zip(again, parts))


def test_dropped_tensors_leave_memory_flat():
    def resident():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * 4096

    given = np.arange(2**20, dtype=np.float32)
    sizes = []
    for i in range(1000):
        given[0] = i
        attribute = dense(given)
        assert np.asarray(attribute)[0] == np.from_dlpack(attribute)[0] == i
        attribute.__dlpack__(max_version=(1, 0))
        sizes.append(resident())
    assert max(sizes) - sizes[10] < 16 * 2**20
