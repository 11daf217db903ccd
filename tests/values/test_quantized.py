"""Quantized types against mlir-opt, and their real values against numpy."""

import pickle
import re
import subprocess
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
import pytest
from mlattr import QuantizedType, Type

LINES = Path(__file__).with_name("quantized-types.txt").read_text().splitlines()[1:]
CASES = [line.partition(" | ")[::2] for line in LINES]


def random_type(rng, shape):
    """A type for a tensor of the shape, and each element's scale and zero point."""
    width, is_signed = int(rng.choice([2, 4, 7, 8, 8, 8, 12, 16, 32])), rng.random() < 0.5
    low = -(2 ** (width - 1)) if is_signed else 0
    high = low + 2**width - 1
    types = f"{'i' if is_signed else 'ui'}{width}", str(rng.choice(["f32", "f32", "f16", "f64"]))

    kind = rng.integers(3)
    axes = rng.permutation(len(shape))[: [0, 1, rng.integers(1, len(shape) + 1)][kind]].tolist()
    blocks = {axis: 1 if kind == 1 else int(rng.integers(1, shape[axis] + 1)) for axis in axes}
    grid = [-(-size // blocks.get(axis, size)) for axis, size in enumerate(shape)]
    scales = 10 ** rng.uniform(-3, 2, grid)
    zeros = rng.integers(low, high, grid, endpoint=True) * (rng.random(grid) < 0.7)

    if kind == 0:
        type = QuantizedType.get(*types, scales.item(), zeros.item())
    elif kind == 1:
        type = QuantizedType.get_per_axis(*types, axes[0], scales.ravel(), zeros.ravel())
    else:
        type = QuantizedType.get_per_block(*types, blocks, scales, zeros)
        scales = scales.astype(f"float{types[1][1:]}")
    if rng.random() < 0.3:
        type = type.with_range(low + 1, high)

    index = np.ix_(*[np.arange(size) // blocks.get(axis, size) for axis, size in enumerate(shape)])
    return type, scales[index].astype("f8" if types[1] == "f64" else "f4"), zeros[index]


def random_shape(rng):
    return rng.choice([1, 2, 3, 5, 8, 33], rng.integers(1, 4)).tolist()


@pytest.fixture(scope="module")
def spellings():
    rng = np.random.default_rng(1)
    listed = [text for text, remark in CASES if remark != "invalid"]
    return listed + [str(random_type(rng, random_shape(rng))[0]) for _ in range(150)]


def program(types):
    return "".join(f'"x.c"() : () -> {type}\n' for type in types)


def types_in(text):
    return re.findall(r'"x.c"\(\) : \(\) -> (.*>)', text)


def test_text_is_mlirs(spellings, mlir_opt):
    expected = types_in(mlir_opt(text=program(spellings)))
    assert [str(Type.parse(text)) for text in spellings] == expected
    assert [Type.parse(text) for text in spellings] == [Type.parse(text) for text in expected]


def test_reads_mlirs_bytecode(spellings, mlir_opt, tmp_path):
    mlir_opt("--emit-bytecode", "-o", tmp_path / "m.mlirbc", text=program(spellings))
    assert b"uniform" not in (tmp_path / "m.mlirbc").read_bytes()
    found = types_in(str(mlattr.load(tmp_path / "m.mlirbc").root))
    assert found == [str(Type.parse(text)) for text in spellings]


@pytest.mark.parametrize("version, release", [(6, 22), (6, 19), (0, 16)])
def test_mlir_reads_the_bytecode(spellings, mlir_opt, tool, version, release):
    types = [text for text in spellings if release == 22 or ":{" not in text]
    Path("m.mlir").write_text(program(types))
    tool("convert", "m.mlir", "-o", "m.mlirbc", "--to", "bytecode", f"--bytecode-version={version}")
    assert (b"uniform" in Path("m.mlirbc").read_bytes()) == (release == 16)
    assert types_in(mlir_opt("m.mlirbc", release=release)) == [str(Type.parse(t)) for t in types]


def test_storage_types_that_mlir_22_loses_are_irees(tool):
    def iree_opt(*arguments):
        command = ["iree-opt", "--allow-unregistered-dialect", *arguments]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    storages = "u8", "ui8", "si8", "ui4<1:9>", "f8E4M3FN", "f8E4M3FN<-9:9>", "f8E5M2", "f4E2M1FN"
    types = [f"!quant.uniform<{storage}:f32{rest}>"
             for storage in storages for rest in (", 0.5:1", ":0, {0.5, 2.0}")]
    types += [f"!quant.uniform<{storage}:f32:{{0:2}}, {{0.5:-56, 2.0}}>"
              for storage in storages[:3]]
    Path("m.mlir").write_text(program(types))
    expected = types_in(iree_opt("m.mlir"))
    assert [str(Type.parse(text)) for text in types] == expected
    assert len({QuantizedType.parse(text) for text in types}) == len(types)

    iree_opt("m.mlir", "--emit-bytecode", "-o", "theirs.mlirbc")
    assert types_in(tool("convert", "theirs.mlirbc", "--to", "text", "-o", "-").out) == expected
    tool("convert", "m.mlir", "-o", "ours.mlirbc")
    assert types_in(iree_opt("ours.mlirbc")) == expected


def test_bytecode_with_more_zero_points_than_scales_is_not_read():
    data = mlattr.loads(program(["!quant.uniform<i8:f32:0, {2.0:1000}>"])).root.tobytes()
    one_of_1000, two_small = bytes([3, 0x42, 0x1F]), bytes([5, 5, 9])  # a count, then varints
    assert data.count(one_of_1000) == 1
    [operation] = mlattr.loads(data.replace(one_of_1000, two_small)).root.body.operations
    assert isinstance(operation.results[0].type, mlattr.OpaqueType)


@pytest.mark.parametrize("storage, dtype", [
    ("f8E4M3FN", ml_dtypes.float8_e4m3fn), ("f8E5M2", ml_dtypes.float8_e5m2),
    ("f4E2M1FN", ml_dtypes.float4_e2m1fn),
])
def test_stored_floats(storage, dtype):
    top = float(ml_dtypes.finfo(dtype).max)
    type = QuantizedType.get_per_axis(storage, "f32", 0, [0.1, 4], [0, 1])
    scales, zeros = np.float32([[0.1], [4]]), np.float32([[0], [1]])
    assert (str(type.storage_type), type.storage_max) == (storage, top)

    real = np.random.default_rng(0).normal(0, top, (2, 1500)).astype("f4") * scales
    unrounded = real.astype("f8") / scales + zeros
    expected = np.clip(unrounded, -top, top).astype(dtype).astype("f4")
    stored, n_clamped = mlattr.DenseElementsAttr.get(real).view.quantize(type)
    assert stored.convert("f32").tolist() == expected.tolist()
    assert n_clamped == np.sum(abs(unrounded) > top)

    back = stored.dequantize(type)
    assert back.tolist() == ((expected - zeros) * scales).tolist()
    again, n_clamped = back.quantize(type)
    assert (again.convert("f32").tolist(), n_clamped) == (expected.tolist(), 0)
    assert again.tobytes()[:1500] == stored.tobytes()[:1500]  # without a zero point, -0 stays


@pytest.mark.parametrize("text, remark", CASES)
def test_what_is_not_valid_stays_opaque(text, remark):
    type = Type.parse(text)
    assert isinstance(type, mlattr.OpaqueType if remark else QuantizedType)
    assert pickle.loads(pickle.dumps(type)) == type


def test_getters():
    type = Type.parse("!quant.uniform<u8<1:255>:f16:{1:2, 0:1}, {{0.1:-56}, {3.0}}>")
    assert type.granularity == mlattr.Granularity.BLOCK and type.block_sizes == {1: 2, 0: 1}
    assert (str(type.storage_type), str(type.expressed_type)) == ("ui8", "f16")
    assert (type.storage_min, type.storage_max, type.element_size) == (1, 255, 1)
    assert (type.scale_shape, type.zero_points) == ((2, 1), (200, 0))
    assert type.scales == (float(np.float16(0.1)), 3)


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: QuantizedType.get("f32", "f32", 1), "or f4E2M1FN, not f32"),
        (lambda: QuantizedType.get("index", "f32", 1), "index is not an integer or float"),
        (lambda: QuantizedType.get("i8", "i8", 1), "i8 is not a float type"),
        (lambda: QuantizedType.get_per_axis("i8", "f32", 0, []), "needs a scale"),
        (lambda: QuantizedType.get_per_axis("i8", "f32", 0, [1], [0, 0]), "2 zero points for 1"),
        (lambda: QuantizedType.new_per_block("i8", "f32", [0], [], [1], [1], []), "0 block sizes"),
        (lambda: QuantizedType.new_per_block("i8", "f32", [0], [1], [2], [1], []),
         "1 scales for 2"),
        (lambda: QuantizedType.get_per_block("i8", "f32", {}, [[1, 2]], [[1], [2]]), "shape"),
    ],
)
def test_constructors_validate(make, message):
    with pytest.raises(mlattr.Error, match=message):
        make()


def scrambled(rng, array):
    """A view of the same values, half the time with another order in memory."""
    return mlattr.as_view(array) if rng.random() < 0.5 else mlattr.as_view(array.T.copy()).T


def check_values(rng, shape):
    type, scales, zeros = random_type(rng, shape)
    low, high = type.storage_min, type.storage_max
    stored = rng.integers(low, high, shape, endpoint=True)
    real = (stored - zeros).astype(scales.dtype) * scales
    found = np.asarray(scrambled(rng, stored).convert(type.storage_type).dequantize(type))
    assert found.dtype == real.dtype and np.array_equal(found, real), type

    values = (real * rng.choice([0.5, 1, 1.3], shape)).astype(rng.choice(["f4", "f8"]))
    is_single = scales.dtype == "f4" and type.storage_type.width <= 8
    steps = values.astype("f4" if is_single else "f8") / scales
    wanted = np.rint(steps).astype("f8") + zeros
    view, n_clamped = scrambled(rng, values).quantize(type)
    assert view.element_type == type.storage_type
    assert np.array_equal(view.convert("i64"), np.clip(wanted, low, high)), type
    assert n_clamped == np.count_nonzero((wanted < low) | (wanted > high))


def test_real_values_are_numpys():
    rng = np.random.default_rng(2)
    for _ in range(400):
        check_values(rng, random_shape(rng))


def test_real_values_among_threads():
    rng = np.random.default_rng(3)
    for _ in range(5):
        check_values(rng, [37, 171, 173])


def test_ties_go_to_even_before_the_zero_point():
    values = mlattr.as_view(np.float16([0.25, 0.75, -0.25, np.inf, -100]))
    stored, n_clamped = values.quantize("!quant.uniform<i8<-127:127>:f32, 0.5:1>")
    assert (stored.tolist(), n_clamped) == ([1, 3, 1, 127, -127], 2)


def test_the_type_decides_the_sign():
    stored = mlattr.as_view(np.int8([-76, 1]))
    assert stored.dequantize("!quant.uniform<u8:f32, 0.5:128>").tolist() == [26, -63.5]
    assert stored.dequantize("!quant.uniform<i4:f32, 1.0:-16777217>").tolist() == [
        np.float32(16777141), 16777218]


def test_a_splat_stays_small():
    type = "!quant.uniform<i8:f32:1, {0.5, 0.001:1}>"
    splat = mlattr.Attribute.parse("dense<3> : tensor<1000000000x2x1000000xi8>").view
    real = splat.dequantize(type)
    assert real[7, :, 9].tolist() == [1.5, np.float32(0.002)] and real.strides == (0, 1, 0)
    assert splat.convert("f32").quantize(type)[1] == 10**15


@pytest.mark.parametrize(
    "method, array, type, message",
    [
        ("dequantize", np.int8([1, 2, 3]), "i8:f32:0, {1.0, 2.0}", "axis 0 needs 3 scales"),
        ("dequantize", np.int8([1, 2]), "i8:f32:1, {1.0, 2.0}", "along axis 1"),
        ("dequantize", np.int8([1, 2]), "i8:f32:{0:1}, {{1.0, 2.0}}", "have 2 dimensions"),
        ("dequantize", np.int8([[1, 2]]), "i8:f32:{0:1}, {{1.0, 2.0}}", "axis 1 needs 1 scales"),
        ("dequantize", np.int8([1]), "i16:f32, 1.0", "16 to 64 bits, not si8"),
        ("dequantize", np.float32([1]), "i8:f32, 1.0", "not f32"),
        ("quantize", np.int8([1]), "i8:f32, 1.0", "i8 is not a float type"),
        ("quantize", np.float32([1, np.nan]), "i8:f32, 1.0", "NaN"),
        ("quantize", np.float32([1, np.nan]), "i16:f32, 1.0", "NaN"),
    ],
)
def test_what_does_not_suit_the_type_is_refused(method, array, type, message):
    with pytest.raises(mlattr.Error, match=message):
        getattr(mlattr.as_view(array), method)(f"!quant.uniform<{type}>")


def test_only_a_resource_holds_quantized_elements():
    type = "tensor<3x!quant.uniform<u4:f32, 0.5>>"
    resource = mlattr.DenseResourceElementsAttr.get_from_buffer(b"\x21\x0f", "k", type)
    assert resource.view.tolist() == [1, 2, 15] and str(resource.get_element(2)) == "15 : ui4"
    with pytest.raises(mlattr.Error, match="only in a resource"):
        mlattr.DenseElementsAttr.new_from_view(resource.view, type)
    with pytest.raises(mlattr.Error, match="only in a resource"):
        mlattr.Attribute.parse(f'dense<"0x010203"> : {type}').get_view()
