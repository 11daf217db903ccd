"""safetensors and .npy, judged by numpy and by the formats' own rules."""

import json
from pathlib import Path

import mlattr
import numpy as np
import pytest

CARRIERS = {
    "i1": ("BOOL", "?"), "ui1": ("U8", "u1"), "i4": ("I8", "i1"), "si8": ("I8", "i1"),
    "ui17": ("U32", "u4"), "index": ("I64", "i8"), "f16": ("F16", "f2"), "bf16": ("BF16", "f4"),
    "f8E4M3FN": ("F8_E4M3", "f4"), "f8E5M2": ("F8_E5M2", "f4"), "f8E3M4": ("F32", "f4"),
    "f8E5M2FNUZ": ("F32", "f4"), "f8E8M0FNU": ("F32", "f4"), "f4E2M1FN": ("F4", "f4"),
    "tf32": ("F32", "f4"), "complex<f16>": ("C64", "c8"), "complex<f64>": ("U8", "c16"),
    "i128": ("U8", [("i128", "V16")]), "f80": ("U8", [("f80", "V10")]),
    "complex<i8>": ("U8", [("complex<i8>", "V2")]),
}


def write_safetensors(path, header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    Path(path).write_bytes(len(text).to_bytes(8, "little") + text + data)


def read_header(path):
    data = Path(path).read_bytes()
    return json.loads(data[8:8 + int.from_bytes(data[:8], "little")])


def write_model(path, arrays, name="%0"):
    lines = [f"{name} = x.constant {mlattr.DenseElementsAttr.get(a)}\n" for a in arrays]
    Path(path).write_text("".join(lines))


@pytest.mark.parametrize("element", CARRIERS)
def test_any_bits_come_back(tool, element):
    size = mlattr.Type.parse(element).get_element_size()
    data = np.random.default_rng(0).bytes(4096 * size)
    if element in ("i1", "ui1"):
        data = bytes(byte & 1 for byte in data)
    Path("a.mlir").write_text(f'%w = x.c dense<"0x{data.hex()}"> : tensor<64x64x{element}>')
    tool("strip", "a.mlir", "-o", "empty.mlir")
    tool("diff", "a.mlir", "empty.mlir", status=1)
    for target, source in ("w.safetensors", "--from=w.safetensors"), ("w.npy", "w=w.npy"):
        tool("extract", "a.mlir", "-o", target)
        tool("replace", "empty.mlir", source, "-o", "b.mlir")
        tool("diff", "a.mlir", "b.mlir")
    assert read_header("w.safetensors")["w"]["dtype"] == CARRIERS[element][0]
    assert (np.load("w.npy").dtype, np.load("w.npy").shape) == (CARRIERS[element][1], (64, 64))

    tool("convert", "w.safetensors", "-o", "globals.mlirbc")
    tool("diff", "a.mlir", "globals.mlirbc", "--constants-only")


@pytest.mark.parametrize("name, expected", [
    ("weight", [[0.5, -1.5, 2.25], [4, np.nan, -np.inf]]), ("state", [1, 2]),
    ("ones", [[1, 1], [1, 1]]), ("few", [[0, 5, 0], [0, 0, 0], [0, 0, -6]]),
    ("nibbles", [-8, 7, 0]), ("waves", [1 - 1j, 2j]), ("blob", [10, 20, 30]),
])
def test_numpy_reads_the_values(tool, samples, name, expected):
    tool("extract", samples / "constants.mlirbc", name, "-o", "w.npy")
    np.testing.assert_array_equal(np.load("w.npy"), expected)


@pytest.mark.parametrize("dtype", ["<f2", ">f4", ">i8", "u1", ">c8"])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_arrays_as_numpy_saves_them(tool, dtype, order, version):
    array = np.arange(24).reshape(2, 3, 4).astype(dtype, order=order)
    write_model("a.mlir", [np.zeros((2, 3, 4), np.complex128 if "c" in dtype else float)], "%w")
    with open("w.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    tool("replace", "a.mlir", "w=w.npy", "-o", "a.mlir")
    np.testing.assert_array_equal(mlattr.load("a.mlir")["w"], array)


@pytest.mark.parametrize("array, words", [
    (np.zeros(3), "tensor<2xf32>"), (np.array(["a", "b"]), "<U1"), (np.array([1, None]), "|O"),
    (np.zeros(2, "V2"), "float32"), (np.array([1e300, 0]), "element 0"),
])
def test_unsuitable_arrays(tool, array, words):
    write_model("a.mlir", [np.ones(2, np.float32)], "%w")
    np.save("w.npy", array)
    assert words in tool("replace", "a.mlir", "w=w.npy", "-o", "b.mlir", status=1).err
    assert not Path("b.mlir").exists()


@pytest.mark.parametrize("name", ["%0", "%repeated"])
def test_positional_names_of_another_model_are_refused(tool, name):
    layer = np.arange(4.0)
    write_model("a.mlir", [layer, 2 * layer], name)
    write_model("longer.mlir", [3 * layer, layer, 2 * layer], name)
    tool("extract", "a.mlir", "-o", "w.safetensors")
    done = tool("replace", "longer.mlir", "--from", "w.safetensors", "-o", "b.mlir", status=1)
    assert "different model" in done.err


def tensor(start, end, dtype="U8", shape=None):
    return {"dtype": dtype, "shape": shape or [end - start], "data_offsets": [start, end]}


@pytest.mark.parametrize("header, words", [
    ({"a": tensor(0, 9)}, "not within"), ({"a": tensor(0, 2)}, "gap"),
    ({"a": tensor(0, 4), "b": tensor(2, 4)}, "overlap"), ({"a": tensor(0, 4, "X")}, "dtype 'X'"),
    ({"a": tensor(0, 4, "F32", [2])}, "takes 8 bytes"), ({"a": 1}, "offsets"),
    ({"a": tensor(0, 4, shape=[1 << 40, 1 << 40])}, "overflow"),
    (b'{"a":' + b"[" * 50000, "depth"), (b'{"\\udc00\\u0041":1}', "byte 23"), (b'{"a"', "JSON"),
    (b'{"a":%s,"a":%s}' % ((json.dumps(tensor(0, 4)).encode(),) * 2), "duplicate"),
], ids=range(11))
def test_damaged_safetensors(tool, header, words):
    write_safetensors("w.safetensors", header, bytes(4))
    assert words in tool("convert", "w.safetensors", "-o", "a.mlir", status=1).err


def test_tensors_are_aligned(tool, samples):
    tool("extract", samples / "constants.mlir", "-o", "w.safetensors")
    header = read_header("w.safetensors")
    sizes = {"I64": 8, "C64": 8, "F32": 4, "I32": 4, "F16": 2, "BF16": 2, "I16": 2}
    assert Path("w.safetensors").read_bytes()[0] % 8 == 0
    del header["__metadata__"]
    assert all(t["data_offsets"][0] % sizes.get(t["dtype"], 1) == 0 for t in header.values())


def test_any_byte_but_zero_is_true(tool):
    flags = np.uint8([0, 1, 2, 128]).view(bool)
    np.save("w.npy", flags)
    write_safetensors("w.safetensors", {"a": tensor(0, 4, "BOOL")}, flags.tobytes())
    for view in mlattr.load_npy("w.npy"), mlattr.load_safetensors("w.safetensors")["a"]:
        assert view.tobytes() == b"\0\1\1\1"
    assert mlattr.as_view(flags[::-1]).tobytes() == b"\1\1\1\0"


def test_small_statistics_are_json(tool):
    write_model("a.mlir", [np.float64([1e-8, 1e22])])
    row, = json.loads(tool("list", "a.mlir", "--stats", "--json").out)
    assert (row["min"], row["max"]) == (1e-8, 1e22)
