# SPDX-License-Identifier: LGPL-2.1-or-later
"""A constant's elements as Python's numbers, both ways."""

import itertools
import random
import sys
import types

import mlattr as m
import numpy as np
import pytest

ml_dtypes = pytest.importorskip("ml_dtypes")
dense = m.DenseElementsAttr.get
DTYPES = [*"? i1 u1 i4 i8 u8 f2 f4 f8 c8 c16".split(), ml_dtypes.bfloat16, ml_dtypes.int4,
          ml_dtypes.uint2, ml_dtypes.float8_e4m3fn]


def make_array(dtype):
    """It has more elements than one run."""
    numbers = np.random.default_rng(0).integers(-2, 3, (3, 50, 70))
    return (numbers * (1 - 2j) if np.dtype(dtype).kind == "c" else numbers).astype(dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_a_value_reads_like_its_array(dtype):
    array = make_array(dtype)
    value = dense(array, signless=array.dtype == bool)
    assert (value.shape, value.dtype, value.view.dtype) == (array.shape, array.dtype, array.dtype)
    assert repr(list(value)) == repr(array.ravel().tolist())
    for key in np.s_[..., 1:, ::-1, ::2], np.s_[1:], np.s_[1, 2], np.s_[:, :0], np.s_[1, 2, 3, ...]:
        assert repr(value[key].tolist()) == repr(array[key].tolist())
    assert value[1, 2, 3] == value[3643] == array[1, 2, 3].item()
    assert list(value[:, 0, 1]) == array[:, 0, 1].tolist()


@pytest.mark.parametrize(
    "text, elements",
    [
        (f"dense<[1, {2**70}]> : tensor<2xi80>", [1, 2**70]),
        ("dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i8>>", [(1, 2), (3, -4)]),
        ("dense<[-1, 0]> : tensor<2xsi1>", [-1, 0]),
        ("dense<[-5, 7]> : tensor<2xindex>", [-5, 7]),
        ("dense<[0.5, 2.0]> : tensor<2xf80>", [0.5, 2.0]),
        ('dense<["a", "b"]> : tensor<2x!x.string>', ["a", "b"]),
        ("dense<3> : tensor<1152921504606846976xi8>", [3, 3]),
        ("sparse<[[1]], [5]> : tensor<1152921504606846976xi8>", [0, 5]),
    ],
)
def test_any_constant_can_be_iterated(text, elements):
    assert list(itertools.islice(m.Attribute.parse(text), 2)) == elements


def test_a_float_beyond_a_double_is_an_error():
    value = m.Attribute.parse("dense<[1.0, 0x7FFE8000000000000000]> : tensor<2xf80>")
    with pytest.raises(ValueError, match="range"):
        value.view.tolist()


@pytest.mark.parametrize("arrange", [list, sorted, lambda rows: sorted(set(rows))])
def test_sparse_elements_in_any_order(arrange):
    pick = random.Random(0).randrange
    rows = arrange([(pick(6), pick(7)) for _ in range(30)])
    expected = np.zeros((6, 7), int)
    for number, row in reversed(list(enumerate(rows, 1))):
        expected[row] = number

    value = m.SparseElementsAttr.get("tensor<6x7xi64>", rows, range(1, len(rows) + 1))
    assert [value[i] for i in range(42)] == list(value) == expected.ravel().tolist()
    assert value.statistics().mean == pytest.approx(expected.mean())
    assert value.compare(dense(expected))[0] == 0
    assert (value.shape, value.dtype) == ((6, 7), np.int64)


@pytest.mark.parametrize(
    "source",
    [3, 0.5, [1, 200], [[1.5, 2.0], (3.0, 0.1)], [1, 2.5], [2.5, 1], [[1, 2], [3]], [[1], 2],
     [1, [2]], [1, 2**63], [1, True], [0, 1], np.float32([1, 2.5]), np.int8([[1, -2]]),
     np.float16(2), np.arange(4)[::2]],
    ids=str,
)
@pytest.mark.parametrize("type", [None, "i1", "i8", "ui8", "bf16", "tensor<2xf64>", "none"])
def test_small_arrays_are_read_like_any_other(source, type):
    def attempt(**options):
        try:
            return dense(source, type=type, **options)
        except ValueError as error:
            return str(error)

    assert attempt() == attempt(copy=False)


class Parameter:
    """It has the protocol of a torch.nn.Parameter, which exports nothing until it is detached."""

    def __init__(self, array, requires_grad=True):
        self.array, self.requires_grad = array, requires_grad

    def detach(self):
        return Parameter(self.array, False)

    def __dlpack__(self, **options):
        if self.requires_grad:
            raise BufferError("it requires a gradient")
        return self.array.__dlpack__()

    def __array__(self, *options):
        raise RuntimeError("it requires a gradient")


def test_a_parameter_of_torch_is_taken():
    parameter = Parameter(np.float32([3, 4]))
    model = m.loads("memref.global @w : memref<2xf32> = dense<[1.0, 2.0]>")
    model["w"] = parameter
    assert list(model["w"]) == m.from_dlpack(parameter).tolist() == [3, 4]


class LazyTensor:
    """Like a torch.Tensor, it keeps a sign or a conjugation apart from the data that it exports."""

    def __init__(self, array, pending=None):
        self.array, self.pending = array, pending
        self.dtype = f"torch.{array.dtype}"

    def resolve_neg(self):
        return LazyTensor(-self.array) if self.pending == "neg" else self

    def resolve_conj(self):
        return LazyTensor(self.array.conj()) if self.pending == "conj" else self

    def view(self, dtype):
        return LazyTensor(self.array.view(dtype))

    def __dlpack__(self, **options):
        return self.array.__dlpack__()


@pytest.mark.parametrize("read", [dense, m.from_dlpack])
def test_a_tensor_of_torch_keeps_its_values(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", types.SimpleNamespace(uint8=np.uint8))
    assert read(LazyTensor(np.float32([1, -2]), "neg")).tolist() == [-1, 2]
    assert read(LazyTensor(np.complex64([1 + 2j]), "conj")).tolist() == [1 - 2j]

    narrow = read(LazyTensor(np.array([[1, -2], [0.5, 4]], ml_dtypes.float8_e5m2).T))
    assert (str(narrow.element_type), narrow.tolist()) == ("f8E5M2", [[1, 0.5], [-2, 4]])


@pytest.mark.parametrize("make", [dense, m.SparseElementsAttr.from_dense, m.as_view])
def test_a_value_answers_as_its_array_does(make):
    array = np.int8([[1, 0, 3], [0, 5, 6]])
    value = make(array)
    assert (value.ndim, value.size, value.tolist()) == (2, 6, array.tolist())
    assert value.T.tolist() == array.T.tolist()
    assert 5 in value and 4 not in value
    assert dense([value, value]) == dense([array, array])
    assert repr(value[1, 1:]).startswith("View([5, 6] : memref<2x")
    with pytest.raises(TypeError, match="np.asarray"):
        value[None, ...]


@pytest.mark.parametrize("make", [dense, m.DenseArrayAttr.get, m.as_view])
@pytest.mark.parametrize("number", [int, float])
def test_bytes_are_not_read_as_digits(make, number):
    assert number(make(np.int8([ord("7")]))) == 55
    with pytest.raises(TypeError, match="there are 2"):
        number(make(np.int8([ord("1"), ord("2")])))


def test_jax_takes_a_value():
    jnp = pytest.importorskip("jax.numpy")
    assert jnp.asarray(dense([[1, 2]], type="i8")).tolist() == [[1, 2]]
