"""Shards, IREE's archives and packed types, judged by the packages that write them."""

import json
import struct
from pathlib import Path

import iree.runtime
import ml_dtypes
import mlattr
import numpy as np
import pytest
from safetensors import deserialize
from safetensors.numpy import save_file

A = np.arange(6, dtype=np.float32).reshape(2, 3)
B = np.int16([7, -8])
INDEX = "w/model.safetensors.index.json"

pytestmark = pytest.mark.usefixtures("tool")


def load(path):
    return mlattr.Weights.new_from_mapped_file(path)


def write_index(weight_map, prefix=""):
    Path(INDEX).write_text(prefix + json.dumps({"metadata": {}, "weight_map": weight_map}))


@pytest.fixture
def shards(tool):
    Path("w").mkdir()
    save_file({"a": A}, "w/1.safetensors", {"format": "np", "part": "1"})
    save_file({"b": B}, "w/2.safetensors", {"format": "np", "part": "2"})
    write_index({"b": "2.safetensors", "a": "1.safetensors"})


@pytest.mark.parametrize("path", ["w", INDEX])
@pytest.mark.parametrize("prefix", ["", "\ufeff\r\n"])
def test_an_index_joins_its_shards(shards, path, prefix):
    write_index({"b": "2.safetensors", "a": "1.safetensors"}, prefix)
    for weights in load(path), mlattr.Weights.new_from_file(path, None):
        assert [(k, weights[k].tolist()) for k in weights] == [("a", A.tolist()), ("b", [7, -8])]
        assert [weights.get_metadata(key) for key in ("format", "part", "x")] == ["np", "", None]


def test_the_index_settles_which_shard_has_a_name(shards):
    save_file({"a": A + 1, "b": B, "unlisted": B}, "w/2.safetensors")
    assert load("w")["a"].tolist() == A.tolist() and "unlisted" in load("w")
    write_index({"a": "2.safetensors", "b": "2.safetensors"})
    assert load("w")["a"].tolist() == (A + 1).tolist()


def test_a_download_cache_links_its_files(shards):
    Path("blobs").mkdir()
    for i, file in enumerate(list(Path("w").iterdir())):
        file.symlink_to(file.rename(f"blobs/{i}").absolute())
    assert list(load("w")) == ["a", "b"]


@pytest.mark.parametrize("shard, words", [
    ("../outside.safetensors", "within its folder"), ("sub/../../outside.safetensors", "within"),
    ("ABSOLUTE", "within its folder"), (3, "within its folder"), ("", "within its folder"),
    ("3.safetensors", "'3.safetensors': there is no such file"), (".", "no such file"),
    ("1.safetensors", "no tensor 'b'"), ("model.safetensors.index.json", "not a safetensors"),
])
def test_a_bad_index(shards, shard, words):
    outside = Path("w/2.safetensors").rename("outside.safetensors").absolute()
    write_index({"a": "1.safetensors", "b": str(outside) if shard == "ABSOLUTE" else shard})
    with pytest.raises((mlattr.Error, OSError), match=words):
        load("w")


def test_too_many_shards(shards):
    write_index({str(i): str(i) for i in range(10001)})
    with pytest.raises(mlattr.Error, match="limit of 10000 shards"):
        load("w")


def test_a_folder_without_an_index_must_hold_one_file(shards):
    Path(INDEX).unlink()
    with pytest.raises(mlattr.Error, match="holds both"):
        load("w")
    Path("w/2.safetensors").rename("w/._1.safetensors")
    assert list(load("w")) == ["a"]


def test_merged_files_may_not_share_a_name(shards):
    first, second = load("w/1.safetensors"), load("w/2.safetensors")
    assert list(mlattr.Weights.new_merged([second, first])) == ["b", "a"]
    with pytest.raises(mlattr.Error, match="two files have a tensor 'a'"):
        mlattr.Weights.new_merged([first, second, first])


@pytest.mark.parametrize("start, words", [
    (b"GGUF\3\0\0\0", "GGUF"), (b"PK\3\4", ".npz"), (b"version https://git-lfs", "git lfs pull"),
    (b'{"architectures": []}', "weight_map"), (b"", "not a safetensors or .irpa"),
])
def test_other_files_are_named(start, words):
    Path("w").write_bytes(start)
    with pytest.raises(mlattr.Error, match=words):
        load("w")


def test_an_archive_of_irees_runtime():
    index = iree.runtime.ParameterIndex()
    iree.runtime.parameter_index_add_numpy_ndarray(index, "typed", A)
    index.add_buffer("bare", B)
    index.add_buffer("odd", B, metadata='PYTORCH:{"dtype": "unknown", "shape": [2]}')
    index.add_buffer("short", B, metadata='PYTORCH:{"dtype": "float32", "shape": [2]}')
    index.add_splat("huge", np.float32(1.5), 1 << 50)
    index.add_splat("ones", np.float32(1), 24, metadata='PYTORCH:{"dtype":"float32","shape":[2,3]}')
    index.add_splat("pairs", np.int16([1, 2]).view(np.int32), 8,
                    metadata='PYTORCH:{"dtype": "int16", "shape": [4]}')
    index.create_archive_file("w.irpa")

    weights = load("w.irpa")
    assert weights["typed"].tolist() == A.tolist()
    assert weights["bare"].tolist() == weights["odd"].tolist() == list(B.tobytes())
    assert weights["huge"][12345] == np.float32(1.5).view(np.uint32)
    assert weights["ones"].tolist() == [[1, 1, 1]] * 2 and weights["pairs"].tolist() == [1, 2, 1, 2]
    with pytest.raises(mlattr.Error, match="'short': tensor<2xf32> takes 8 bytes, but .* 4"):
        weights["short"]


@pytest.mark.parametrize("offset, form, value, words", [
    (4, "H", 1, "version 1.0"), (8, "Q", 80, "wrong size"), (16, "Q", 4096, "chain"),
    (32, "Q", 1 << 60, "entries is cut"), (48, "Q", 1 << 20, "entries lies outside"),
    (56, "Q", 2**64 - 1, "keys lies outside"), (80, "Q", 4096, "data lies outside"),
    (96, "Q", 0, "too short"), (96, "Q", 4096, "entries is cut"), (104, "I", 3, "type 3"),
    (124, "Q", 2, "a key lies outside"), (140, "Q", 2, "metadata lies outside"),
    (164, "Q", 5, "'b': .* its data lies outside"), (172, "B", 0xFF, "UTF-8"),
])
def test_a_damaged_archive(offset, form, value, words):
    iree.runtime.save_archive_file({"b": B}, "w.irpa")
    data = bytearray(Path("w.irpa").read_bytes())
    struct.pack_into(form, data, offset, value)
    with pytest.raises(mlattr.Error, match=words):
        mlattr.Weights.new_from_bytes(bytes(data))


def test_an_entry_without_a_type_takes_the_constants():
    iree.runtime.save_archive_file({"a": A, "n": np.uint8([0xE1, 0x03])}, "w.irpa")
    text = "%a = x.c dense<0.0> : tensor<3x2xf32>\n%n = x.c dense<0> : tensor<3xi4>"
    document = mlattr.loads(text)
    document.import_weights(load("w.irpa"), None)
    assert np.asarray(document["a"]).tolist() == [[0, 1], [2, 3], [4, 5]]
    assert np.asarray(document["n"]).tolist() == [1, -2, 3]
    with pytest.raises(mlattr.Error, match="'a': tensor<3x2xf16> takes 12 bytes, but .* 24"):
        mlattr.loads(text.replace("f32", "f16")).import_weights(load("w.irpa"), None)


def test_a_dtype_that_mlattr_lacks_spoils_only_its_tensor():
    header = json.dumps({"six": {"dtype": "F6_E2M3", "shape": [4], "data_offsets": [0, 3]},
                         "four": {"dtype": "F4", "shape": [2, 2], "data_offsets": [3, 5]}}).encode()
    Path("w").write_bytes(struct.pack("<Q", len(header)) + header + b"abc\x21\xf3")
    assert load("w")["four"].convert("f32").tolist() == [[0.5, 1], [1.5, -6]]
    with pytest.raises(mlattr.Error, match="'six': its dtype 'F6_E2M3'"):
        load("w")["six"]


def read_header(header):
    """What comes of a header, with twelve bytes of data."""
    try:
        data = struct.pack("<Q", len(header)) + header + bytes(range(12))
        weights = mlattr.Weights.new_from_safetensors(data)
        tensors = [(name, repr(view), view.tolist()) for name, view in weights.items()]
        return weights.get_metadata("k"), tensors
    except mlattr.Error as error:
        return error.code


def test_a_plain_header_reads_as_any_json_does():
    """A line break keeps a header from the quick scanner."""
    plain = (b'{"__metadata__":{"k":"v\\n","mlattr.type.a":"i15"},'
             b'"a":{"dtype":"I16","shape":[1,1],"data_offsets":[10,12]},'
             b'"b": {"dtype": "U8", "shape": [10], "data_offsets": [0, 10]}}  ')
    assert read_header(plain)[1][1] == ("a", "View([2826] : memref<1x1xi15>)", [[0x0B0A]])

    headers = [plain.replace(b'"b"', b'"__metadata__"')]
    headers.append(plain.replace(b"10]", b"%d]" % (2**64 + 10)))
    for i in range(1, len(plain)):
        for junk in (b"", b"0", b"a", b",", b"\\", b"]", b'"', b"\xff", b"\t"):
            headers += [plain[:i] + junk + plain[i + 1:], plain[:i] + junk + plain[i:]]
    for header in headers:
        assert read_header(header) == read_header(b"{\n" + header[1:]), header


def test_f4_is_packed_where_its_rows_fill_bytes(tool):
    Path("a.mlir").write_text("%even = x.c dense<[0.5, 1.0, 1.5, -6.0]> : tensor<4xf4E2M1FN>\n"
                              "%odd = x.c dense<[0.5, 1.0, 1.5]> : tensor<3xf4E2M1FN>")
    tool("extract", "a.mlir", "-o", "w.safetensors")
    found = dict(deserialize(Path("w.safetensors").read_bytes()))
    assert found["even"] == {"dtype": "F4", "shape": [4], "data": b"\x21\xf3"}
    assert found["odd"]["data"] == np.float32([0.5, 1, 1.5]).tobytes()


@pytest.mark.parametrize("dtype, element, other", [
    ("bfloat16", "bf16", "f16"), ("float8_e4m3fn", "f8E4M3FN", "i8"),
    ("float8_e4m3fnuz", "f8E4M3FNUZ", "bf16"), ("float8_e5m2", "f32", None),
])
def test_raw_records_take_the_type_that_they_are_meant_for(dtype, element, other):
    np.save("w.npy", A.astype(getattr(ml_dtypes, dtype)))
    data = Path("w.npy").read_bytes()
    assert mlattr.View.new_from_npy_for(data, element).convert("f32").tolist() == A.tolist()
    if other:
        with pytest.raises(mlattr.Error, match="raw records"):
            mlattr.View.new_from_npy_for(data, other)
