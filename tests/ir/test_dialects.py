"""Operations with properties go between text and bytecode as MLIR itself has them."""

from pathlib import Path

import mlattr
import pytest

GENERIC = "--mlir-print-op-generic", "--mlir-print-debuginfo"


@pytest.fixture(scope="module")
def generic(mlir_opt):
    return mlir_opt(Path(__file__).with_name("dialects.mlir"), *GENERIC)


@pytest.mark.parametrize("version", range(7))
def test_properties_return_to_their_place(mlir_opt, generic, tmp_path, version):
    (tmp_path / "out.mlirbc").write_bytes(mlattr.Operation.parse(generic).tobytes(version))
    assert mlir_opt(tmp_path / "out.mlirbc", *GENERIC) == generic


@pytest.mark.parametrize("version", [5, 6])
def test_properties_get_their_names(mlir_opt, generic, tmp_path, version):
    path = tmp_path / "in.mlirbc"
    mlir_opt("--emit-bytecode", f"--emit-bytecode-version={version}", "-o", path, text=generic)
    assert mlir_opt(*GENERIC, text=mlattr.load(path).to_text(True, -1)) == generic
