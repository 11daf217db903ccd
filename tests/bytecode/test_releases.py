"""Bytecode to and from each release of MLIR."""

import mlattr
import numpy as np
import pytest

WRITERS = [(16, 0)] + [(release, version) for release in (19, 22) for version in range(7)]


def compile_with(mlir_opt, source, target, release, version):
    options = [f"--emit-bytecode-version={version}"] if release > 16 else []
    mlir_opt(source, "--emit-bytecode", *options, "-o", target, release=release)
    return target


@pytest.mark.parametrize("release, version", WRITERS)
def test_read_and_edit(mlir_opt, samples, tmp_path, release, version):
    text = mlattr.load(samples / "constants.mlir")
    path = compile_with(mlir_opt, samples / "constants.mlir", tmp_path / "a.bc", release, version)
    binary = mlattr.load(path, mmap=True)
    assert [c.value for c in binary.constants] == [c.value for c in text.constants]

    for document in text, binary:
        document["twin"] = np.arange(4)
        document["mask"] = np.arange(9) > 3
        document["blob"] = np.array([-1, -2, -3])
        document.repack("waves", "resource")
        document.strip("state")
    text.save(tmp_path / "edited.mlir")
    binary.save(path)
    printed = mlir_opt(path, release=release)
    assert printed == mlir_opt(tmp_path / "edited.mlir", release=release)
    assert "@twin : memref<4xi32> = dense<[0, 1, 2, 3]>" in printed
    assert "@other_twin : memref<4xi32> = dense<[7001, 7002, 7003, 7004]>" in printed


@pytest.mark.parametrize("version", range(7))
def test_every_value_reaches_mlir(mlir_opt, samples, tmp_path, version):
    module = mlattr.load(samples / "values.mlirbc").root
    (tmp_path / "out.mlirbc").write_bytes(module.tobytes(version))
    assert mlir_opt(tmp_path / "out.mlirbc") == mlir_opt(samples / "values.mlirbc")


@pytest.mark.parametrize("release", [16, 19, 22])
def test_forms_that_releases_store_differently(mlir_opt, tmp_path, release):
    values = ["vector<2x[4]xf32>", "dense<[true, false, true]> : tensor<3xi1>", "f8E5M2"]
    values += ["dense<[1.000000e+00, -2.500000e+00]> : tensor<2xtf32>"] * (release > 16)
    text = f"[{', '.join(values)}]"
    module = mlattr.Operation.parse(f"module attributes {{x.a = {text}}} {{}}")
    (tmp_path / "ours.mlirbc").write_bytes(module.tobytes(0))
    assert text in mlir_opt(tmp_path / "ours.mlirbc", release=release)
    theirs = compile_with(mlir_opt, tmp_path / "ours.mlirbc", tmp_path / "theirs.bc", release, 0)
    assert str(mlattr.load(theirs).root.attributes["x.a"]) == text


@pytest.mark.parametrize("release", [19, 22])
@pytest.mark.parametrize("version", [5, 6])
def test_known_properties_get_their_names(mlir_opt, tmp_path, release, version):
    (tmp_path / "a.mlir").write_text("""func.func private @f(%n: index {x.a}) {
      %m = memref.alloc(%n) {alignment = 8} : memref<?x4xi8>
      %s = memref.subview %m[%n, 0] [1, 4] [1, 1] : memref<?x4xi8> to memref<4xi8, strided<[1], offset: ?>>
      return }""")  # noqa: E501
    path = compile_with(mlir_opt, tmp_path / "a.mlir", tmp_path / "a.mlirbc", release, version)
    assert mlir_opt(text=str(mlattr.load(path).root)) == mlir_opt(tmp_path / "a.mlir")


def test_unknown_properties_are_refused_by_name(mlir_opt, tmp_path):
    (tmp_path / "a.mlir").write_text("%a = arith.constant 1 : i8\n%b = arith.cmpi eq, %a, %a : i8")
    path = compile_with(mlir_opt, tmp_path / "a.mlir", tmp_path / "a.bc", 22, 6)
    root = mlattr.loads(path.read_bytes().replace(b"cmpi", b"mine")).root
    assert [operation.is_opaque for operation in root.body] == [False, True]
    with pytest.raises(ValueError, match="'arith.mine'.*--mlir-print-op-generic"):
        root.get_asm()


def respell(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


def test_data_that_an_opaque_entry_may_use_stays(mlir_opt, tool, tmp_path):
    (tmp_path / "a.mlir").write_text("""
      memref.global @w : memref<2xi16> = dense<[7001, 7002]>
      %c = spirv.Constant dense<[7001, 7002]> : tensor<2xi16> : !spirv.array<2 x i16>""")
    compile_with(mlir_opt, "a.mlir", "a.mlirbc", 22, 6)
    respell(tmp_path / "a.mlirbc", b"Constant", b"Stranger")
    np.save("w.npy", [1, 2])
    assert "'w': its old data stays" in tool("replace", "a.mlirbc", "w=w.npy", "-o", "b.mlirbc").err
    respell(tmp_path / "b.mlirbc", b"Stranger", b"Constant")
    printed = mlir_opt("b.mlirbc")
    assert "= dense<[1, 2]>" in printed and "spirv.Constant dense<[7001, 7002]>" in printed

    tool("strip", "a.mlirbc", "-o", "b.mlirbc")
    respell(tmp_path / "b.mlirbc", b"Stranger", b"Constant")
    assert "7001" not in mlir_opt("b.mlirbc")
