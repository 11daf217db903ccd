# SPDX-License-Identifier: LGPL-2.1-or-later
"""No output takes the place of weights, of an input, or of a file that was not meant."""

import json
import os
import zipfile
from contextlib import contextmanager
from pathlib import Path

import iree.runtime
import mlattr
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from cases import values
from models import make_globals, write

pytestmark = pytest.mark.usefixtures("tool")

WEIGHTS = "w.safetensors"
PAIR = make_globals(first="A", second="B")
MOVE = "--storage=parameter", "--min-size=0", "--archive=w.irpa"


def write_iree(name, **letters):
    lines = (f"util.global @{key} = dense<${x}> : tensor<24xf32>\n" for key, x in letters.items())
    return write(name, "".join(lines))


@contextmanager
def unchanged(*paths):
    before = [Path(path).read_bytes() for path in paths]
    yield
    assert [Path(path).read_bytes() for path in paths] == before


@pytest.fixture
def refused(tool):
    """Checks that a command spares a file for that reason, and overwrites it by force."""

    def run(path, reason, *command):
        with unchanged(path):
            said = tool(*command, status=1).err
        assert reason in said and "--force" in said

        before = Path(path).read_bytes()
        tool(*command, "--force")
        assert Path(path).read_bytes() != before

    return run


# Files of weights


@pytest.mark.parametrize("start", ["", "\ufeff\n"])
@pytest.mark.parametrize("command", ["strip", "convert", "extract"])
def test_nothing_replaces_a_shard_index(tool, command, start):
    index = Path("model.safetensors.index.json")
    index.write_text(start + json.dumps({"weight_map": {"first": WEIGHTS}}), "utf-8")
    options = {"strip": [], "convert": ["--to=text"], "extract": ["--to=safetensors"]}[command]
    with unchanged(index):
        said = tool(command, write("m.mlir", PAIR), *options, "-o", index, status=1).err
    assert "weights" in said


@pytest.mark.parametrize("suffix", [".safetensors", ".irpa", ".npy", ".npz"])
def test_a_model_never_replaces_weights(suffix, tool):
    model = write("m.mlir", make_globals(first="A"))
    if suffix == ".npz":
        np.savez("w.npz", first=values("A"))
    else:
        tool("extract", model, "first", "-o", "w" + suffix)
    os.rename("w" + suffix, "model.bin")

    document = mlattr.load(model)
    with unchanged("model.bin"):
        for command in ["strip", "--min-size=0"], ["convert", "--to=bytecode"]:
            assert "holds weights" in tool(*command, model, "-o", "model.bin", status=1).err
        for save in document.save, document.root.clone().save:
            with pytest.raises(mlattr.Error, match="holds weights"):
                save("model.bin")


@pytest.mark.parametrize("old, reason", [
    ({"first": values("M"), "step": np.int64([7])}, "'step' is one that the new file would lack"),
    ({"first": values("M").reshape(4, 6)}, "'first' has another shape or type"),
    ({"first": values("M").view("i4")}, "'first' has another shape or type"),
], ids=["key", "shape", "type"])
def test_a_checkpoint_keeps_its_keys_and_types(refused, old, reason):
    save_file(old, WEIGHTS)
    refused(WEIGHTS, reason, "extract", write("m", PAIR), "-o", WEIGHTS)


def test_a_checkpoint_may_be_renewed_and_grow(tool):
    save_file({"first": values("M")}, WEIGHTS)
    tool("extract", write("m", PAIR), "-o", WEIGHTS)
    assert np.array_equal(load_file(WEIGHTS)["first"], values("A"))


def test_an_entry_without_a_type_keeps_its_length(tool, refused):
    index = iree.runtime.ParameterIndex()
    index.add_buffer("first", values("M").tobytes())
    index.add_buffer("second", b"short")
    index.create_archive_file("w.irpa")
    refused("w.irpa", "'second' has another", "extract", write("m", PAIR), "-o", "w.irpa")


@pytest.mark.parametrize("name", [WEIGHTS, "w.irpa"])
@pytest.mark.parametrize("element", ["i1", "i4", "ui8", "index", "bf16", "f8E4M3FN", "tf32"])
def test_weights_of_any_type_renew_themselves(tool, name, element):
    for first in "01":
        point = ".0" if "f" in element else ""
        write("m", f"util.global @w = dense<[{first}{point}, 1{point}]> : tensor<2x{element}>")
        tool("extract", "m", "-o", name)
        tool("extract", "m", "-o", "w.npy")
    assert np.load("w.npy").tolist() == [1, 1]


@pytest.mark.parametrize("first", ["extract", "repack"])
@pytest.mark.parametrize("second", ["extract", "repack"])
def test_another_model_with_the_same_keys(tool, refused, first, second):
    options = {"extract": ["-o", "w.irpa"], "repack": [*MOVE, "-o", "thin"]}
    tool(first, write_iree("m", a="A"), *options[first])
    tool(second, write_iree("m", a="B"), *options[second])
    refused("w.irpa", "another model", second, write_iree("m", a="C", b="D"), *options[second])


def test_each_program_may_update_the_archive_that_it_shares(tool, refused):
    tool("repack", write_iree("m", a="A", b="B"), *MOVE, "-o", "thin")
    Path("part").write_text(Path("thin").read_text().splitlines()[0])
    np.save("new.npy", values("C"))
    tool("replace", "part", "a=new.npy", "--parameters=w.irpa", "--archive=w.irpa", "-o", "part")
    assert np.array_equal(mlattr.load("thin", parameters="w.irpa")["a"], values("C"))

    tool("replace", "thin", "a=new.npy", "b=new.npy", "--archive=w.irpa", "-o", "thin")
    larger = write_iree("m", a="A", b="B", c="C")
    refused("w.irpa", "another model", "repack", larger, *MOVE, "-o", "out")


def test_an_entry_keeps_its_type_when_the_program_gives_it_another(tool):
    tool("repack", write_iree("m", a="A"), *MOVE, "-o", "thin")
    save_file({"a": values("A").reshape(4, 6)}, WEIGHTS)
    tool("extract", WEIGHTS, "--force", "-o", "w.irpa")
    np.save("new.npy", values("C"))
    tool("replace", "thin", "a=new.npy", "--parameters=w.irpa", "--archive=w.irpa", "-o", "thin")
    assert np.array_equal(mlattr.load_weights("w.irpa")["a"], values("C").reshape(4, 6))


@pytest.mark.parametrize("fill", ["zeros", "random"])
def test_an_archive_is_not_overwritten_with_stripped_values(tool, refused, fill):
    tool("repack", write_iree("m", a="A", b="B"), *MOVE, "-o", "thin")
    tool("strip", "m", "--fill", fill, "-o", "m")
    refused("w.irpa", "stripped", "extract", "m", "-o", "w.irpa")


def test_a_fill_of_what_had_no_data_is_stripped_too(tool, refused):
    tool("repack", write("m", PAIR), "--storage=resource", "--min-size=0", "-o", "m")
    tool("extract", "m", "-o", WEIGHTS)
    tool("strip", "m", "-o", "m")
    tool("strip", "m", "--fill=random", "-o", "m")
    refused(WEIGHTS, "stripped", "extract", "m", "-o", WEIGHTS)


def test_stripped_entries_do_not_come_in_with_a_bound_archive(tool, refused):
    tool("repack", write_iree("m", a="A", b="B"), *MOVE, "-o", "thin")
    save_file({"a": values("A"), "b": np.zeros(24, "f4")}, "zeros.safetensors")
    np.save("new.npy", values("C"))
    refused("w.irpa", "'b' has data", "replace", "thin", "a=new.npy",
            "--parameters=zeros.safetensors", "--archive=w.irpa", "-o", "out")


def test_what_cannot_be_read_may_be_weights(tool, refused):
    with zipfile.ZipFile("torch.bin", "w") as file:
        file.writestr("data.pkl", "precious")
    np.save("array.npy", values("A"))
    Path("array.npy").rename("array.bin")
    for name in "torch.bin", "array.bin":
        refused(name, "may hold weights", "extract", write("m", PAIR), "--to=irpa", "-o", name)
    refused("torch.bin", "may hold weights", "extract", "m", "first", "--to=npy", "-o", "torch.bin")


def test_python_has_the_same_rule():
    model = mlattr.load(write_iree("m", a="A", b="B"))
    for name in model:
        model.repack(name, "parameter")
    model.save("thin", archive="w.irpa")
    model.save_safetensors(WEIGHTS)
    mlattr.save_npy("w.npy", model["a"])

    model = mlattr.load("m")
    model.strip_weights(fill="random")
    for name in model:
        model.repack(name, "parameter")
    attempts = [
        lambda **force: model.save("thin", archive="w.irpa", **force),
        lambda **force: model.save_safetensors(WEIGHTS, **force),
        lambda **force: mlattr.save_npy("w.npy", np.zeros(24, "f4"), **force),
        lambda **force: mlattr.save_npy("w.npy", np.ones(24, "f8"), **force),
        lambda **force: mlattr.save_npy("w.npy", np.ones(23, "f8"), **force),
    ]
    with unchanged(WEIGHTS), pytest.raises(mlattr.Error, match="stripped"):
        model.export_safetensors(None, mlattr.SaveStream.new(WEIGHTS), None, None)
    for attempt in attempts:
        with unchanged("thin", "w.irpa", WEIGHTS, "w.npy"), pytest.raises(mlattr.Error) as caught:
            attempt()
        assert caught.value.code == mlattr.DataError.WOULD_LOSE
        attempt(force=True)
    assert np.load("w.npy").shape == (23,)


def test_a_fill_that_is_too_short_to_tell_is_known_by_its_edit():
    model = mlattr.loads("util.global @w = dense<[1.5, 2.5, 4.0]> : tensor<3xf32>")
    model.save_safetensors(WEIGHTS)
    model.strip_weights(fill="random")
    with pytest.raises(mlattr.Error, match="stripped"):
        model.save_safetensors(WEIGHTS)


# Inputs


@pytest.mark.parametrize("command, victim", [
    ("match m w.bin -o", "w.bin"),
    ("match m w.bin -o", "link"),
    ("match m w.bin -o", "m"),
    ("match m folder -o", "folder/shard"),
    ("match m folder -o", "folder/m.safetensors.index.json"),
    ("extract m --to irpa --force -o", "m"),
    ("extract m a --to npy --force -o", "m"),
    ("replace m --from w.bin -o", "w.bin"),
    ("replace m --from folder -o", "folder/shard"),
    ("replace m --from w.bin --map map -o", "map"),
    ("replace m a=array -o", "array"),
    ("strip thin --parameters w.bin -o", "w.bin"),
    ("replace thin --from w.bin --force -o out --archive", "w.bin"),
    ("replace thin --from w.bin --force -o out --archive", "thin"),
])
def test_no_output_is_another_input(tool, command, victim):
    tool("repack", write_iree("m", a="A"), *MOVE, "-o", "thin")
    Path("folder").mkdir()
    for name in "w.bin", "folder/shard":
        save_file({"a": values("A")}, name)
    Path("folder/m.safetensors.index.json").write_text(json.dumps({"weight_map": {"a": "shard"}}))
    Path("link").symlink_to("w.bin")
    Path("map").write_text('{"a": "a"}')
    mlattr.save_npy("array", values("B"))

    with unchanged(victim):
        assert "is an input too" in tool(*command.split(), victim, status=1).err


def test_python_spares_what_it_has_read():
    model = mlattr.load(write("m", PAIR))
    model.save_safetensors("w.bin")
    with unchanged("m", "w.bin"):
        with pytest.raises(mlattr.Error, match="an input too"):
            model.match("w.bin").save("w.bin")
        with pytest.raises(mlattr.Error, match="lose the weights"):
            model.print_(mlattr.SaveStream.new("m"), False, 1, None)


def test_a_misnamed_file_keeps_its_name_but_gives_it_to_no_other(tool):
    tool("strip", write("m.mlir", PAIR, "6"), "-o", "m.mlir")
    model = mlattr.load("m.mlir")
    model["first"] = values("C")
    for _ in range(2):
        model.save("m.mlir")
    assert mlattr.load("m.mlir").format == mlattr.FileFormat.BYTECODE
    assert np.array_equal(mlattr.load("m.mlir")["first"], values("C"))

    with unchanged(write("other.mlir", PAIR)):
        assert "suffix" in tool("strip", "m.mlir", "-o", "other.mlir", status=2).err


# Paths


@pytest.mark.parametrize("start, parent", [("home/run", ".."), (".", "home/run/..")])
def test_a_parent_folder_is_the_kernels(tool, monkeypatch, start, parent):
    Path("real/run").mkdir(parents=True)
    Path("home").mkdir()
    Path("home/run").symlink_to("../real/run")
    write("real/m", PAIR)
    save_file({"first": values("C")}, "real/w")
    save_file({"first": values("D")}, "home/w")
    monkeypatch.setenv("PWD", os.path.abspath(start))
    home, real = Path("home").resolve(), Path("real").resolve()
    monkeypatch.chdir(start)

    tool("replace", f"{parent}/m", "--from", f"{parent}/w", "-o", f"{parent}/out")
    mlattr.load(f"{parent}/out").save(f"{parent}/copy")
    assert np.array_equal(mlattr.load(real / "copy")["first"], values("C"))
    assert sorted(os.listdir(home)) == ["run", "w"]


@pytest.mark.parametrize("path", ["new/", "new/.", "missing/../new", "m/", "m/../new"])
def test_a_path_that_the_kernel_refuses_makes_no_file(tool, path):
    with unchanged(write("m", PAIR)):
        assert path in tool("strip", "m", "-o", path, status=1).err
        with pytest.raises(OSError):
            mlattr.load("m").save(path)
    assert os.listdir() == ["m"]


def test_two_dots_in_a_name_are_no_parent(tool):
    tool("strip", write("m", PAIR), "-o", "..a..")
    assert Path("..a..").exists()


# Two files


def test_neither_file_is_replaced_unless_both_can_be():
    with unchanged(write("weights", "old")), pytest.raises(OSError):
        model, weights = mlattr.SaveStream.new("model"), mlattr.SaveStream.new("weights")
        model.close()
        model.commit_after(weights, None)


def test_a_link_does_not_make_two_files_of_one(tool):
    Path("link").symlink_to("out")
    command = "repack", write_iree("m", a="A"), *MOVE[:2], "--archive=link", "-o", "out"
    assert "one file" in tool(*command, status=1).err and not Path("out").exists()
