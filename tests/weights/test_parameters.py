"""IREE's parameters as constants, and files of weights as documents. IREE is the judge."""

import copy
import json
import pickle
import subprocess
from pathlib import Path

import iree.runtime
import ml_dtypes
import mlattr
import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from running import run_with_iree

A = np.float32([1, 2, 3, 4])
B = np.float32([5, 6, 7, 8])
NEW = np.float32([-1, 0.5, 9, 2])
T = "tensor<4xf32>"
BOUND = ("--parameters", "model=w.irpa")

pytestmark = pytest.mark.usefixtures("tool")


def iree_opt(path, *options):
    return subprocess.run(["iree-opt", path, *options], stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture(params=["mlir", "mlirbc"])
def write(request, tool):
    """Writes a model whose @main returns its globals, and gives its path and one for a result."""

    def write_model(**values):
        types = [value.rpartition(" : ")[2] for value in values.values()]
        Path("m.mlir").write_text(
            "".join(f"util.global private @{name} = {value}\n" for name, value in values.items())
            + f"util.func public @main() -> ({', '.join(types)}) {{\n"
            + "".join(f"  %{n} = util.global.load @{n} : {t}\n" for n, t in zip(values, types))
            + f"  util.return %{', %'.join(values)} : {', '.join(types)}\n}}\n")
        if request.param == "mlirbc":
            Path("m.mlirbc").write_bytes(iree_opt("m.mlir", "--emit-bytecode"))
        return f"m.{request.param}", f"out.{request.param}"

    iree.runtime.save_archive_file({"fc.a": A, "unused": np.int8([1]), "fc.b": B}, "w.irpa")
    np.save("new.npy", NEW)
    return write_model


def refer(key, type=T, scope="model", options="", dialect="flow"):
    return f'#{dialect}.parameter.named<"{scope}"::"{key}"{options}> : {type}'


def entries(path):
    index = iree.runtime.ParameterIndex()
    index.load(path)
    return {key: bytes(entry.file_view) for key, entry in index.items()}


def run(model, count, archive="new.irpa"):
    return [a.tolist() for a in run_with_iree(model, [f"model={archive}"], n_outputs=count)]


def test_listing(tool, write):
    model, _ = write(a=refer("fc.a"), b=f'#stream.parameter.named<"x<y"> : {T}',
                     scalar=refer("s", "f32"), c=f"dense<{B.tolist()}> : {T}")
    rows = json.loads(tool("list", model, "--json").out)
    assert [(r["name"], r["storage"], r["size"], r.get("scope"), r.get("key")) for r in rows] == [
        ("a", "parameter", 16, "model", "fc.a"), ("b", "parameter", 16, "", "x<y"),
        ("c", "inline", 16, None, None)]
    assert all(r["weight"] and r["owner"] == "util.global" for r in rows)
    assert rows[0]["users"][0]["operation"] == "util.return"


def test_data_comes_from_the_first_file_of_its_scope(tool, write):
    model, _ = write(a=refer("fc.a"), b=refer("fc.b"), other=refer("fc.a", scope="other"))
    assert "--parameters" in tool("show", model, "a", status=1).err
    save_file({"fc.b": NEW}, "x=y.safetensors")
    done = tool("extract", model, "--parameters", "x=y.safetensors", *BOUND, "-o", "o.safetensors")
    assert "'other'" in done.err
    assert {k: v.tolist() for k, v in load_file("o.safetensors").items()} == {
        "a": A.tolist(), "b": NEW.tolist()}
    assert "[5, 6, 7, 8]" in tool("show", model, "fc.b", *BOUND).out
    assert "no constant" in tool("show", model, "fc.a", *BOUND, status=1).err


@pytest.mark.parametrize("value, words", [
    (refer("fc.a", "tensor<4xf16>"), "'fc.a': tensor<4xf16> takes 8 bytes, but the data has 16"),
    (refer("fc.a", options=", {offset = 4}"), "16 bytes from offset 4, but the data has 16"),
    (refer("fc.a", "tensor<2xf32>", options=", {length = 4}"), "takes 8 bytes, but the data has 4"),
])
def test_a_wrong_length(tool, write, value, words):
    assert words in tool("list", write(a=value)[0], *BOUND, status=1).err


@pytest.mark.parametrize("value", [
    refer("\\FF"), refer("a\\00"), refer("a", options=", {offset = -1}"), refer("a", options=", 3"),
    refer("a", "tensor<?xf32>"), f"#flow.parameter.named<a> : {T}",
])
def test_a_bad_reference_spoils_only_itself(value):
    model = mlattr.loads(f"util.global @bad = {value}\nutil.global @good = {refer('k')}")
    assert model.constants[1].key == "k"
    with pytest.raises(mlattr.Error, match="'bad': line 1"):
        model["bad"]
    with pytest.raises(mlattr.Error, match="'bad': line 1"):
        model.repack("bad", "inline")
    with pytest.raises(mlattr.Error):
        model["bad"] = A


def test_parameters_leave_other_names_as_they_were():
    model = mlattr.loads(f"!t = {T}\n%0 = flow.tensor.constant {refer('k', '!t')}\n"
                         f"%1 = flow.tensor.constant {refer('k', '!t')}\n"
                         f"%2 = flow.tensor.constant {refer('')}\n"
                         f"%3 = arith.constant dense<1.0> : {T}")
    assert list(model) == ["k", "parameter", "const_0"]


def test_new_values_go_to_the_archive_alone(tool, write):
    model, out = write(a=refer("fc.a"), b=refer("fc.b"))
    replace = ["replace", model, "a=new.npy", "-o", out]
    assert "--archive" in tool(*replace, *BOUND, status=1).err
    assert "lack the parameter 'fc.b'" in tool(*replace, "--archive", "w.irpa", status=1).err
    assert "one file" in tool(*replace, *BOUND, "--archive", out, status=1).err
    assert not Path(out).exists()

    tool(*replace, *BOUND, "--archive", "w.irpa")
    assert Path(out).read_bytes() == Path(model).read_bytes()
    assert list(entries("w.irpa")) == ["fc.a", "unused", "fc.b"]
    assert run(out, 2, "w.irpa") == [NEW.tolist(), B.tolist()]


def test_an_edit_of_a_shared_entry_reaches_its_constant_alone(tool, write):
    part = refer("fc.b", "tensor<2xf32>", options=", {offset = 8, length = 8}")
    model, out = write(a=refer("fc.a"), twin=refer("fc.a"), part=part,
                       first=refer("fc.b", "tensor<2xf32>", options=", {offset = 0}"))
    assert np.array_equal(mlattr.load(model, parameters="w.irpa")["part"], B[2:])
    np.save("half.npy", NEW[:2])
    tool("replace", model, "twin=new.npy", "part=half.npy", *BOUND, "--archive=new.irpa", "-o", out)
    assert run(out, 4) == [A.tolist(), NEW.tolist(), NEW[:2].tolist(), B[:2].tolist()]


def test_an_edit_of_a_part_spares_the_rest_of_its_entry(tool, write):
    model, out = write(part=refer("fc.b", "tensor<2xf32>", options=", {offset = 8}"))
    np.save("half.npy", NEW[:2])
    tool("replace", model, "part=half.npy", *BOUND, "--archive=new.irpa", "-o", out)
    assert entries("new.irpa") == entries("w.irpa") | {"part": NEW[:2].tobytes()}


def test_a_checkpoint_key_finds_every_parameter_of_that_key(tool, write):
    model, out = write(a=refer("fc.a"), twin=refer("fc.a"))
    save_file({"fc.a": NEW.astype(np.float64)}, "new.safetensors")
    tool("replace", model, "--from", "new.safetensors", "--archive", "new.irpa", "-o", out)
    assert Path(out).read_bytes() == Path(model).read_bytes()
    assert entries("new.irpa") == {"fc.a": NEW.tobytes()}


def test_an_archive_serves_one_scope(tool, write):
    model, out = write(a=refer("k"), b=refer("k", scope="other"))
    replace = ["replace", model, "a=new.npy", "--archive", "new.irpa", "-o", out]
    assert "one at a time" in tool(*replace, "b=new.npy", status=1).err
    tool(*replace)
    assert entries("new.irpa") == {"k": NEW.tobytes()}


def test_repack_says_that_the_weights_are_too_small_to_move(tool, write):
    model, out = write(b=f"dense<{NEW.tolist()}> : {T}")
    command = "repack", model, "--storage", "parameter", "--archive", "new.irpa", "-o", out
    assert "1024 bytes or more: see --min-size" in tool(*command, status=1).err
    assert "--min-size" not in tool(*command, "--min-size", "16").err


@pytest.mark.parametrize("storage", ["inline", "resource"])
def test_weights_move_out_and_back(tool, write, storage):
    model, out = write(b=f"dense<{NEW.tolist()}> : {T}", a=refer("b", dialect="stream"))
    iree.runtime.save_archive_file({"b": A}, "w.irpa")
    tool("repack", model, "--storage", "parameter", "--min-size", "0", *BOUND,
         "--archive", "new.irpa", "-o", out)
    assert [c.storage for c in mlattr.load(out).constants] == [mlattr.Storage.PARAMETER] * 2
    assert NEW.tobytes() not in Path(out).read_bytes()
    assert run(out, 2) == [NEW.tolist(), A.tolist()]

    tool("repack", out, "--storage", storage, "--min-size=0", "--parameters=new.irpa", "-o", out)
    assert b"parameter" not in iree_opt(out)
    assert run(out, 2) == [NEW.tolist(), A.tolist()]


def test_no_parameter_stays_behind_when_weights_become_resources(tool, write):
    large = np.arange(4096, dtype=np.float32)
    model, out = write(small=refer("small"), large=refer("large", "tensor<4096xf32>"),
                       narrow=refer("narrow", "tensor<32768xi4>"))
    iree.runtime.save_archive_file({"small": A, "large": large, "narrow": large}, "w.irpa")
    assert "moved 3 of 3" in tool("repack", model, "--storage", "resource", *BOUND, "-o", out).err

    moved, inline = mlattr.load(out), mlattr.Storage.INLINE
    assert [c.storage for c in moved.constants] == [inline, mlattr.Storage.RESOURCE, inline]
    assert np.array_equal(moved["small"], A) and np.array_equal(moved["large"], large)
    tool("diff", model, out, *BOUND)


@pytest.mark.parametrize("name, bound", [("a", ()), ("a", BOUND), ("fc.a", ())])
def test_an_extract_does_not_take_the_place_of_the_archive(tool, name, bound):
    Path("m.mlir").write_text(f"util.global @{name} = {refer('fc.a')}")
    iree.runtime.save_archive_file({"fc.a": A}, "w.irpa")
    said = tool("extract", "m.mlir", *bound, "-o", "w.irpa", status=1).err
    assert ("an input too" if bound else "--force") in said
    assert entries("w.irpa") == {"fc.a": A.tobytes()}


def test_one_scope_does_not_overwrite_the_archive_of_another(tool, write):
    model, out = write(a=refer("a", scope="x"), b=refer("b", scope="y"))
    iree.runtime.save_archive_file({"b": B}, "y.irpa")
    said = tool("replace", model, "a=new.npy", "--archive", "y.irpa", "-o", out, status=1).err
    assert "its tensor 'b'" in said and not Path(out).exists()
    assert entries("y.irpa") == {"b": B.tobytes()}


def test_only_a_globals_value_moves(tool):
    Path("m.mlir").write_text(f"%0 = arith.constant dense<{A.tolist()}> : {T}\n"
                              f"util.global @g {{x = dense<{A.tolist()}> : {T}}} : i32\n")
    repack = ["repack", "m.mlir", "--storage=parameter", "--min-size=0", "--archive=w.irpa",
              "--scope=", "-o", "out.mlir"]
    assert "util.global" in tool(*repack, status=1).err
    with open("m.mlir", "a") as file:
        file.write(f"%w = flow.tensor.constant dense<{B.tolist()}> : {T}")
    assert "kept 2 constants" in tool(*repack).err
    assert Path("out.mlir").read_text().endswith(f'#flow.parameter.named<"w"> : {T}')


@pytest.mark.parametrize("element, values", [
    ("i4", [1, -2, 3, -8, 7, 0, 5, -1]), ("i2", [1, -2, 0, -1, 1, 1, 0, -2]),
    ("i1", [0, -1, -1, 0, -1, 0, 0, -1]),
])
def test_narrow_integers_are_packed_as_iree_reads_them(tool, element, values):
    narrow = f"tensor<8x{element}>"
    Path("m.mlir").write_text(f"""
      util.global private @w = dense<{values}> : {narrow}
      util.func public @main() -> tensor<8xi32> {{
        %0 = util.global.load @w : {narrow}
        %1 = arith.extsi %0 : {narrow} to tensor<8xi32>
        util.return %1 : tensor<8xi32>
      }}""")
    model = mlattr.load("m.mlir")
    model.repack("w", "parameter")
    model.save("out.mlir", archive="new.irpa")
    assert run("out.mlir", 1) == [values]
    assert mlattr.load("out.mlir", parameters={"model": "new.irpa"})["w"] == model["w"]


def test_a_type_that_iree_stores_in_no_one_way_is_refused():
    model = mlattr.loads("util.global @w = dense<[1, 2]> : tensor<2xi3>\n"
                         f"util.global @p = {refer('p', 'tensor<2xi3>')}",
                         parameters=[{"p": np.uint8([1, 2])}])
    for name, storage in ("w", "parameter"), ("p", "inline"):
        with pytest.raises(mlattr.Error, match="no one way"):
            model.repack(name, storage)


def test_strip_keeps_references_unless_it_fills(tool, write):
    model, out = write(a=refer("fc.a"))
    assert "kept 1 reference" in tool("strip", model, "-o", out).err
    assert b'"fc.a"' in iree_opt(out)
    tool("strip", model, "--fill", "zeros", "-o", out)
    assert run_with_iree(out)[0].tolist() == [0] * 4


def test_diff_compares_the_data(tool, write):
    model, out = write(a=refer("fc.a"))
    tool("repack", model, "--storage", "inline", *BOUND, "-o", out)
    tool("diff", model, out, *BOUND)
    tool("replace", out, "a=new.npy", "-o", out)
    tool("diff", model, out, *BOUND, status=1)


def test_the_tree_and_the_watchers_follow():
    text = f'"util.global"() {{initial_value = {refer("k")}, sym_name = "w"}} : () -> ()'
    mlattr.loads(text).root.save("m.mlirbc")
    for model in mlattr.loads(text), mlattr.load("m.mlirbc"):
        [constant], changes = model.constants, []
        model.connect("items-changed", lambda *arguments: changes.append(constant.has_data))
        assert not constant.has_data
        model.bind_parameters({"k": A})
        assert changes == [True] and not model.needs_archive()

        model["w"] = B
        assert model.needs_archive() and refer("k") in str(model.root)
        model.repack("w", "inline")
        assert "dense<[5.0" in str(model.root) and constant.key is None
        model.repack("w", "parameter", scope="s")
        model["w"] = A
        assert (constant.scope, constant.key) == ("s", "w")
        assert refer("w", scope="s") in str(model.root)


def test_weights_convert_between_the_formats(tool):
    tensors = {"a\x1b": A, "b": B.astype(ml_dtypes.bfloat16).reshape(2, 2), "": np.int8([1, 2])}
    Path("w").mkdir()
    save_file(tensors, "w/1.safetensors", {"format": "pt"})
    Path("w/model.safetensors.index.json").write_text(
        json.dumps({"weight_map": dict.fromkeys(tensors, "1.safetensors")}))
    tool("extract", "w", "-o", "w.irpa")
    assert entries("w.irpa") == {key: array.tobytes() for key, array in tensors.items()}
    assert "tensor<2x2xbf16>" in tool("list", "w.irpa").out
    tool("diff", "w/model.safetensors.index.json", "w.irpa")

    tool("extract", "w.irpa", "-o", "back.safetensors")
    with safe_open("back.safetensors", "np") as back:
        assert back.metadata() == {"format": "pt"} and set(back.keys()) == set(tensors)
        assert np.array_equal(back.get_tensor("b"), tensors["b"])
    assert "no model" in tool("strip", "w.irpa", "-o", "out", status=1).err


def test_extracted_weights_find_their_model_through_an_archive(tool, digits):
    tool("extract", digits, "-o", "w.irpa")
    tool("extract", "w.irpa", "-o", "w.safetensors")
    tool("strip", digits, "-o", "small.mlirbc")
    for weights in "w.irpa", "w.safetensors":
        tool("replace", "small.mlirbc", "--from", weights, "-o", "whole.mlirbc")
        tool("diff", digits, "whole.mlirbc")
    Path("other.mlir").write_text("%fc1.bias = x.c dense<0.0> : tensor<32xf32>")
    assert "different model" in tool("replace", "other.mlir", "--from", "w.safetensors",
                                     "--ignore-extra", "-o", "o.mlir", status=1).err


def test_a_copy_has_the_parameters_and_their_edits(write):
    path, out = write(a=refer("fc.a"), b=refer("fc.b"))
    model = mlattr.load(path)
    unbound = copy.copy(model)
    model.bind_parameters("w.irpa", "model")
    model["b"] = NEW

    copy.copy(model).save(out, archive="new.irpa")
    assert entries("new.irpa") == {"fc.a": A.tobytes(), "unused": b"\1", "fc.b": NEW.tobytes()}
    assert not any(constant.has_data for constant in unbound.constants)


def test_a_pickle_does_not_drop_parameters(write):
    path, _ = write(a=refer("fc.a"))
    assert list(pickle.loads(pickle.dumps(mlattr.load(path)))) == ["a"]
    with pytest.raises(TypeError, match="parameters have data"):
        pickle.dumps(mlattr.load(path, parameters="w.irpa"))


@pytest.mark.parametrize("given, element, is_taken", [
    (ml_dtypes.bfloat16, "f16", False), (np.float16, "bf16", False), (np.float32, "i32", False),
    (np.int32, "f32", False), (ml_dtypes.float8_e5m2, "f8E4M3FN", False),
    (ml_dtypes.bfloat16, "bf16", True), (np.int16, "bf16", True), (np.uint32, "i32", True),
])
def test_a_checkpoint_serves_only_its_own_float_type(tool, given, element, is_taken):
    save_file({"a": A.astype(given)}, "w.safetensors")
    Path("m.mlir").write_text("util.global @a = " + refer("a", f"tensor<4x{element}>"))
    done = tool("extract", "m.mlir", "--parameters", "w.safetensors", "-o", "out.irpa",
                status=int(not is_taken))
    if is_taken:
        assert entries("out.irpa") == {"a": A.astype(given).tobytes()}
    else:
        assert f"the program takes {element}, but" in done.err


def test_a_new_parameter_takes_no_key_of_the_archive(tool, write):
    model, out = write(unused=f"dense<[1.0, 2.0, 3.0, 4.0]> : {T}")
    tool("repack", model, *BOUND, "--storage", "parameter", "--min-size", "0",
         "--archive", "new.irpa", "-o", out)
    assert entries("new.irpa") == {**entries("w.irpa"), "unused$0": A.tobytes()}
    assert np.array_equal(mlattr.load(out, parameters="new.irpa")["unused"], A)


def test_an_archive_that_is_bound_late_loses_no_entry(write):
    model, out = write(unused=f"dense<[1.0, 2.0, 3.0, 4.0]> : {T}")
    document = mlattr.load(model)
    document.repack("unused", "parameter")
    document.bind_parameters("w.irpa")
    with pytest.raises(mlattr.Error, match="already has the key 'unused'"):
        document.save(out, archive="new.irpa")
