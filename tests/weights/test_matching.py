"""Finding a model's weights in a checkpoint, and taking a later checkpoint by that map."""

import itertools
import json
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
import pytest
from safetensors.numpy import save_file

pytestmark = pytest.mark.usefixtures("tool")

ELEMENTS = {"float32": "f32", "float16": "f16", "bfloat16": "bf16", "int8": "i8"}


def values(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def write_model(**arrays):
    Path("m.mlir").write_text("".join(
        f'%{name} = x.c dense<"0x{array.tobytes().hex()}"> : '
        f'tensor<{"x".join(map(str, array.shape))}x{ELEMENTS[array.dtype.name]}>\n'
        for name, array in arrays.items()))


def save(path, **arrays):
    save_file({key: np.ascontiguousarray(array) for key, array in arrays.items()}, path)


def match(tool, *options):
    done = tool("match", "m.mlir", "old.safetensors", "-o", "names.json", *options)
    names = json.loads(Path("names.json").read_text())
    del names["__metadata__"]
    return names, done.err


def replace(tool, *options, status=0):
    return tool("replace", "m.mlir", "--from", "new.safetensors", "--map", "names.json",
                "-o", "out.mlir", *options, status=status).err


EXPORTERS = {
    "as it is": ((4, 6), lambda a: a),
    "rounded to bf16": ((4, 6), lambda a: a.astype(ml_dtypes.bfloat16)),
    "transposed and rounded": ((4, 6), lambda a: a.T.astype(np.float16)),
    "transposed and square": ((5, 5), lambda a: a.T),
    "flattened": ((4, 6), lambda a: a.ravel()),
    "with sizes of 1": ((6,), lambda a: a.reshape(1, 6, 1, 1)),
    "reshaped like a transposition": ((4, 6), lambda a: a.reshape(6, 4)),
    "transposed, then split": ((4, 6), lambda a: a.T.reshape(2, 3, 4)),
    "split, then permuted": ((4, 6), lambda a: a.reshape(4, 2, 3).transpose(1, 0, 2)),
    "longer than a run": ((300, 200), lambda a: a.T.astype(np.float16)),
    **{f"permuted {axes}": ((2, 3, 3, 4), lambda a, axes=axes: a.transpose(axes))
       for axes in itertools.islice(itertools.permutations(range(4)), 1, None, 4)},
}


@pytest.mark.parametrize("how", EXPORTERS)
def test_what_an_exporter_did_is_done_again(tool, how):
    shape, export = EXPORTERS[how]
    old, new, other = (values(seed, *shape) for seed in range(3))
    write_model(w=export(old))
    save("old.safetensors", decoy=other, key=old)
    save("new.safetensors", key=new)
    assert "matched 1 of 1 weights" in match(tool)[1]
    assert "replaced 1 of 1 weights" in replace(tool, "--require-all")
    assert np.array_equal(mlattr.load("out.mlir")["w"], export(new))


@pytest.mark.parametrize("how", EXPORTERS)
def test_masks_with_the_same_values_are_told_apart(how):
    shape, export = EXPORTERS[how]
    masks = {}
    for i in range(8):
        inner = np.random.default_rng(i).permutation(np.prod(shape) - 2) % 4
        masks[f"m{i}"] = np.float32([0, *inner, 1]).reshape(shape)
    write_model(**{name: export(mask) for name, mask in masks.items()})

    checkpoint = {name.replace("m", "k"): mask for name, mask in masks.items()}
    found = mlattr.load("m.mlir").match({**checkpoint, "twin": masks["m7"]})
    keys = {name: key if isinstance(key, str) else key["key"] for name, key in found.items()}
    assert keys == {f"m{i}": f"k{i}" for i in range(7)}
    assert "both 'k7' and 'twin'" in found.omissions[0]


@pytest.mark.parametrize("shape", [(3, 600), (600, 3)])
def test_masks_that_differ_in_one_place_are_told_apart(shape):
    masks = np.eye(np.prod(shape), dtype=np.float32)[7:-1:111].reshape(-1, *shape)
    write_model(**{f"m{i}": mask.T for i, mask in enumerate(masks)})
    found = mlattr.load("m.mlir").match({f"k{i}": mask for i, mask in enumerate(masks)})
    assert {name: entry["key"] for name, entry in found.items()} == {
        f"m{i}": f"k{i}" for i in range(len(masks))}


def test_a_shorter_tensor_of_its_own_name_is_not_taken():
    a = values(1, 24)
    write_model(a=a)
    found = mlattr.load("m.mlir").match({"a": a[:12], "b": a})
    assert dict(found) == {"a": "b"}


def test_the_map_is_plain_json(tool):
    a, b = values(1, 2, 3), values(2, 2, 3, 4)
    write_model(a=a, b=b.transpose(2, 0, 1))
    save("old.safetensors", **{'é"\x1b': a, "b": b})
    assert match(tool)[0] == {"a": 'é"\x1b', "b": {"key": "b", "permutation": [2, 0, 1]}}


def test_what_the_values_do_not_settle_is_left_out_and_named(tool):
    a, twin, square = values(1, 8), values(2, 8), values(3, 4, 4)
    shuffled = a[[0, 2, 1, 3, 4, 5, 6, 7]]
    write_model(a=a, twin=twin, symmetric=square + square.T, shuffled=shuffled)
    save("old.safetensors", a=a, one=twin, other=twin, s=square + square.T)
    names, said = match(tool)
    assert names == {"a": "a"} and "matched 1 of 4 weights" in said
    twin_line, symmetric_line, shuffled_line = said.splitlines()[:3]
    assert all(word in twin_line for word in ("'twin'", "'one'", "'other'"))
    assert "'symmetric'" in symmetric_line and "order" in symmetric_line
    assert "'shuffled'" in shuffled_line and "no tensor" in shuffled_line


@pytest.mark.parametrize("shape", ["1x", "1x1x", ""])
def test_the_bias_of_a_single_output_is_updated_too(tool, shape):
    Path("m.mlir").write_text(f"%w = x.c dense<[1.0, 2.0]> : tensor<2xf32>\n"
                              f"%b = x.c dense<-0.0371264> : tensor<{shape}f32>\n")
    save("old.safetensors", kernel=np.float32([1, 2]), bias=np.float32([-0.0371264]))
    save("new.safetensors", kernel=np.float32([3, 4]), bias=np.float32([0.5]))
    assert match(tool)[0] == {"w": "kernel", "b": "bias"}
    replace(tool)
    assert np.asarray(mlattr.load("out.mlir")["b"]).item() == 0.5


@pytest.mark.parametrize("number, type, is_named", [
    (1e-5, "1xf32", True), (0.999, "1xf32", True), (1 / 128, "1xf32", True),
    (0.0371264, "1xbf16", True), (0.0, "1xf32", False), (1e-5, "f32", False),
])
def test_a_plain_number_is_not_taken_for_a_tensor(tool, number, type, is_named):
    Path("m.mlir").write_text(f"%w = x.c dense<[1.0, 2.0]> : tensor<2xf32>\n"
                              f"%epsilon = x.c dense<{number:.7e}> : tensor<{type}>\n")
    save("old.safetensors", kernel=np.float32([1, 2]), rate=np.float32([number]))
    names, said = match(tool)
    assert names == {"w": "kernel"}
    assert ("'epsilon': 'rate' has its one value" in said) == is_named


def test_one_float_that_two_tensors_have_is_left_out(tool):
    write_model(w=values(1, 4), b=values(2, 1))
    save("old.safetensors", w=values(1, 4), one=values(2, 1), other=values(2, 1))
    names, said = match(tool)
    assert names == {"w": "w"} and "both 'one' and 'other'" in said


def test_matching_nothing_is_an_error(tool):
    write_model(a=np.int8([1, 2, 3]))
    save("old.safetensors", a=np.float32([1, 2, 3.25]))
    said = tool("match", "m.mlir", "old.safetensors", "-o", "names.json", status=1).err
    assert "none of" in said and not Path("names.json").exists()


def test_a_key_may_serve_several_constants(tool):
    old, new = values(1, 3, 4), values(2, 3, 4)
    write_model(embedding=old, head=old.T)
    save("old.safetensors", tied=old)
    save("new.safetensors", tied=new)
    match(tool)
    replace(tool)
    edited = mlattr.load("out.mlir")
    assert np.array_equal(edited["embedding"], new) and np.array_equal(edited["head"], new.T)


def test_the_map_goes_before_names_and_names_fill_its_gaps(tool):
    a, b, c = (values(seed, 4) for seed in range(3))
    write_model(a=-a, b=-b, c=-c)
    save("new.safetensors", a=a, b=b, c=c)
    Path("names.json").write_text('\ufeff{"a": "b",\r\n"b": "a"}')
    replace(tool, "--require-all")
    assert np.array_equal(list(mlattr.load("out.mlir").values()), [b, a, c])


def test_a_checkpoint_may_have_less_or_more_than_the_map(tool):
    write_model(a=values(1, 4), b=values(2, 4))
    Path("names.json").write_text('{"a": "x", "b": "y"}')
    save("new.safetensors", x=values(3, 4))
    assert "replaced 1 of 2 weights" in replace(tool)
    assert "'b'" in replace(tool, "--require-all", status=1)
    save("new.safetensors", x=values(3, 4), a=values(4, 4))
    assert "--ignore-extra" in replace(tool, status=1)
    assert "no constant for: 'a'\n" in replace(tool, "--ignore-extra")
    assert np.array_equal(mlattr.load("out.mlir")["a"], values(3, 4))
    save("new.safetensors", x=values(3, 4), **{f"k{i:02}": values(4, 4) for i in range(23)})
    assert "'k18', 'k19' and 3 more\n" in replace(tool, "--ignore-extra")


@pytest.mark.parametrize("text, words", [
    ('{"a": "x", "a": "x"}', "duplicate"), ("[]", "no JSON object"), ('{"a": 1}', "expected a key"),
    ('{"b": "x"}', "'b'"), ('{"a": {"key": "x", "permutaton": [1, 0]}}', "expected a key"),
    ('{"a": {"key": "x", "permutation": [1, 1]}}', "each axis"),
    ('{"a": {"key": "x", "permutation": [2, 1, 0]}}', "3 axes"),
    ('{"a": "x"}', "in another order"),
])
def test_a_bad_map(tool, text, words):
    write_model(a=values(1, 2, 3))
    save("new.safetensors", x=values(2, 3, 2))
    Path("names.json").write_text(text)
    assert words in replace(tool, status=1) and not Path("out.mlir").exists()


def test_from_python():
    old, new = values(1, 2, 3), values(2, 2, 3)
    write_model(a=old.T, b=values(3, 4))
    save("old.safetensors", x=old)
    save("new.safetensors", x=new)
    names = mlattr.load("m.mlir").match("old.safetensors")
    assert dict(names) == {"a": {"key": "x", "permutation": [1, 0]}}
    assert ["'b'" in line for line in names.omissions] == [True]

    names.save("names.json")
    for weights in "new.safetensors", mlattr.load_weights("new.safetensors"), {"x": new}:
        for given in names, dict(names), "names.json":
            model = mlattr.load("m.mlir")
            model.update(weights, names=given)
            assert np.array_equal(model["a"], new.T)


def test_scalars_are_not_counted_as_weights(tool):
    write_model(w=values(0, 30), bias=values(1, 1))
    save("old.safetensors", w=values(0, 30), bias=values(1, 1))
    assert "matched 2 of 2 constants: the weights, and 1 of one float" in match(tool)[1]


@pytest.mark.parametrize("name", ["names", "names.json"])
@pytest.mark.parametrize("old, refusal", [
    ("", None), (" \n", None), ("{}", None), ('{"v": null, "w": "b"}', None),
    ('{ "w" : "b",\n}', None), ('{"w": {"key": "b", "permute": [0]}}', None),
    ("module {}", "no map"), ('{"hidden_size": 768}', "no map"), ('{"w2": 1}', "no map"),
    ('{"metadata": {}, "weight_map": {"w": "a.safetensors"}}', "holds weights"),
])
def test_a_map_replaces_only_a_map(tool, name, old, refusal):
    write_model(w=values(0, 30))
    save("old.safetensors", w=values(0, 30))
    Path(name).write_text(old)
    command = "match", "m.mlir", "old.safetensors", "-o", name
    if refusal is not None:
        assert refusal in tool(*command, status=1).err
        assert Path(name).read_text() == old
        return
    for _ in range(2):
        tool(*command)
        assert json.loads(Path(name).read_text())["w"] == "w"
