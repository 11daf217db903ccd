# SPDX-License-Identifier: LGPL-2.1-or-later
"""Edits in bytecode whose operations mlattr cannot read."""

import pickle
import warnings
from pathlib import Path

import mlattr
import numpy as np
import pytest

from cases import values
from models import encode, list_data, load, make_blobs, make_globals, meaning, write


def emitc_globals(*literals):
    line = "emitc.global @g{} : !emitc.array<24xf32> = dense<{}>\n"
    return "".join(line.format(*pair) for pair in enumerate(literals))


def spirv_constants(*literals):
    line = "%{} = spirv.Constant dense<{}> : tensor<24xf32> : !spirv.array<24 x f32>\n"
    return "".join(line.format(*pair) for pair in enumerate(literals))


def memref_globals(*literals):
    """Their other properties can be mistaken for tensors, and one has no value."""
    line = 'memref.global "private" constant @g{} : memref<24xf32> = dense<{}> {{alignment = {}}}\n'
    lines = (line.format(i, literal, 2 << i % 5) for i, literal in enumerate(literals))
    return "".join(lines) + "memref.global @empty : memref<24xf32>\n"


def llvm_globals(*literals):
    line = "llvm.mlir.global @g{}(dense<{}> : tensor<24xf32>) : !llvm.array<24 x f32>\n"
    return "".join(line.format(*pair) for pair in enumerate(literals))


def spirv_lists(*literals):
    line = "%{} = spirv.Constant [dense<{}> : vector<2xf32>] : !spirv.array<1 x vector<2xf32>>\n"
    return "".join(line.format(*pair) for pair in enumerate(literals))


def load_unknown(model):
    data = encode(model, "6")
    for dialect in (b"spirv", b"memref", b"llvm"):
        data = data.replace(dialect, dialect[::-1])
    return mlattr.loads(data)


def list_refused(document):
    refused = []
    for name in document:
        try:
            document.strip(name)
        except mlattr.Error as error:
            assert "all_users=True" in str(error)
            refused.append(np.asarray(document[name]).ravel()[0])
    return refused


def find(document, letter):
    wanted = values(letter).tobytes()
    [name] = [name for name, data in list_data(document).items() if data == wanted]
    return name


TWINS = emitc_globals("$A", "$B", "$A")
MIXED = make_globals(w="A") + emitc_globals("$A", "$B")


@pytest.mark.parametrize("spell", [emitc_globals, spirv_constants, memref_globals, llvm_globals])
@pytest.mark.parametrize("count", [3, 30, 400])
def test_only_what_is_shared_is_refused(spell, count):
    literals = [f"{i}.5" for i in range(count)]
    assert list_refused(load_unknown(spell(*literals))) == []
    assert list_refused(load_unknown(spell(*literals, literals[1]))) == [1.5]


def test_sharing_is_seen_through_a_list():
    assert list_refused(load_unknown(spirv_lists("1.0", "2.0", "3.0", "2.0"))) == [2.0]


def test_all_users_in_the_tool(tool):
    model = write("model", TWINS, "6")
    np.save("new.npy", values("N"))
    replace = "replace", model, f"{find(mlattr.load(model), 'A')}=new.npy", "-o", "out"

    assert "--all-users" in tool(*replace, status=1).err and not Path("out").exists()
    tool(*replace, "--all-users")
    assert meaning(Path("out")) == meaning(encode(emitc_globals("$N", "$B", "$N")))


def test_all_users_in_python():
    document = load(TWINS, "6")
    name = find(document, "A")
    with pytest.raises(mlattr.Error, match="all_users=True"):
        document[name] = values("N")
    document.update({name: values("N")}, all_users=True)
    assert meaning(document.tobytes()) == meaning(encode(emitc_globals("$N", "$B", "$N")))

    document.strip(name, all_users=True)
    assert meaning(document.tobytes()) == meaning(encode(emitc_globals("0.0", "$B", "0.0")))


def test_a_repack_needs_no_leave_since_no_value_changes():
    document = load(TWINS, "6")
    document.repack(find(document, "A"), "resource")
    assert meaning(document.tobytes()).count(f"<{values('A').tobytes().hex().upper()}>") == 2


@pytest.mark.parametrize("text", [TWINS, MIXED], ids=["twins", "mixed"])
def test_a_split_reaches_all_users_both_ways(tool, text):
    model = write("model", text, "6")
    tool("extract", model, "-o", "w.safetensors")
    tool("strip", model, "-o", "small")
    assert values("A").tobytes() not in Path("small").read_bytes()

    tool("replace", "small", "--from", "w.safetensors", "-o", "joined")
    assert meaning(Path("joined")) == meaning(model)


def test_weights_find_owners_that_have_become_known(tool):
    line = '%{} = "emitc.constant"() <{{value = dense<${}> : tensor<24xf32>}}>'
    line += " : () -> tensor<24xf32>"
    model = write("model", "\n".join(line.format(*pair) for pair in enumerate("ABA")), "6")
    tool("extract", model, "-o", "w.safetensors")
    tool("strip", model, "-o", "small")
    Path("known").write_bytes(Path("small").read_bytes().replace(b"ctime", b"emitc"))

    tool("replace", "known", "--from", "w.safetensors", "-o", "joined")
    assert meaning(Path("joined")) == meaning(model)


def test_other_wiring_makes_another_unknown_model(tool):
    model = '%0 = "x.a"() : () -> i1\n%1 = "x.a"() : () -> i1\n"x.b"(%0) : (i1) -> ()\n' + TWINS
    tool("extract", write("model", model, "6"), "-o", "w.safetensors")
    other = write("other", model.replace("(%0)", "(%1)"), "6")
    tool("replace", other, "--from", "w.safetensors", "-o", "out", status=1)


def test_another_unknown_model_is_refused(tool):
    tool("extract", write("model", emitc_globals("$A", "$B"), "6"), "-o", "w.safetensors")
    other = write("other", emitc_globals("$C", "$A", "$B"), "6")
    done = tool("replace", other, "--from", "w.safetensors", "-o", "out", status=1)
    assert "--by-name" in done.err


def test_an_unseen_user_of_a_sparse_part_is_stripped_too(tool):
    sparse = "memref.global @s : memref<48xf32> = sparse<$indices, $A>\n"
    tool("strip", write("model", sparse + emitc_globals("$A"), "6"), "-o", "small")
    expected = "memref.global @s : memref<48xf32> = dense<0.0>\n" + emitc_globals("0.0")
    assert meaning(Path("small")) == meaning(encode(expected))


def test_a_blob_goes_with_all_its_users_or_stays():
    model = "memref.global @w : memref<24xf32> = dense_resource<k>\n"
    model += "emitc.global @other : !emitc.array<24xf32> = dense_resource<k>\n" + make_blobs(k="A")
    document = load(model, "6")
    document.strip("w", all_users=True)
    assert values("A").tobytes() not in document.tobytes()


def test_a_known_owner_is_edited_beside_unknown_twins():
    document = load(make_globals(w="A") + TWINS, "6")
    document["w"] = values("N")
    with pytest.warns(mlattr.LeftoverWarning):
        assert meaning(document.tobytes()) == meaning(encode(make_globals(w="N") + TWINS))


@pytest.mark.parametrize("save", ["save", "tobytes", "pickle"])
def test_old_data_that_stays_warns(tmp_path, save):
    document = load(MIXED, "6")
    document["w"] = values("N")
    savers = {
        "save": lambda: document.save(tmp_path / "out"),
        "tobytes": document.tobytes,
        "pickle": lambda: pickle.dumps(document),
    }
    with pytest.warns(mlattr.LeftoverWarning, match="old data of w stays"):
        savers[save]()


def test_old_data_that_goes_does_not_warn():
    document = load(MIXED, "6")
    document.update({"w": values("N")}, all_users=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert values("A").tobytes() not in document.tobytes()


def test_the_tool_says_that_old_data_stays(tool):
    np.save("new.npy", values("N"))
    assert "old data" in tool("replace", write("model", MIXED, "6"), "w=new.npy", "-o", "out").err
