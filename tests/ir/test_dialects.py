"""Proves the list of dialects whose properties may go in the ordinary dictionary."""

import re
from pathlib import Path

import mlattr
import pytest

GENERIC = "--mlir-print-op-generic", "--mlir-print-debuginfo"
FOLDERS = {"func": "Func", "arith": "Arith", "math": "Math", "memref": "MemRef", "tensor": "Tensor",
           "scf": "SCF", "cf": "ControlFlow", "linalg": "Linalg", "tosa": "Tosa",
           "ml_program": "MLProgram"}


@pytest.fixture(scope="module")
def listed(root):
    source = (root / "mlattr/ir/mlattr-schema.c").read_text()
    return set(re.findall(r'"(\w+)\."', source.partition("proven_dialects[]")[2]))


@pytest.fixture(scope="module")
def generic(mlir_opt):
    return mlir_opt(Path(__file__).with_name("dialects.mlir"), *GENERIC)


def test_sample_has_properties_of_each_dialect(listed, generic):
    assert set(re.findall(r'"(\w+)\.[\w.]+"\(.*<{', generic)) == listed


@pytest.mark.parametrize("version", range(7))
def test_properties_return_to_their_place(mlir_opt, generic, tmp_path, version):
    (tmp_path / "out.mlirbc").write_bytes(mlattr.Operation.parse(generic).tobytes(version))
    assert mlir_opt(tmp_path / "out.mlirbc", *GENERIC) == generic


def test_no_operation_has_a_native_property(listed):
    """MLIR's generated headers give the C++ type of each property of each operation."""
    headers = Path("/usr/lib/llvm-22/include/mlir/Dialect")
    if not headers.is_dir():
        pytest.skip("libmlir-22-dev is not installed")
    for dialect in listed - {"builtin"}:
        text = "".join(path.read_text() for path in (headers / FOLDERS[dialect]).rglob("*.h.inc"))
        properties = set(re.findall(r"using (\w+)Ty = (.*);", text))
        assert properties, dialect
        assert {name for name, kind in properties if not re.search("Attr(ibute)?$", kind)} <= {
            "operandSegmentSizes"
        }, dialect
