"""What the builder makes passes the verifiers of MLIR's releases."""

import mlattr
import numpy as np
import pytest


def build():
    builder = mlattr.Builder("built")
    builder.add_global("weight", np.arange(600, dtype=np.float32).reshape(20, 30))
    builder.add_global("scratch", type="memref<4xi8>", constant=False)
    (n,) = builder.begin_function("main", "(index) -> tensor<3xi1>").arguments
    one = builder.add_constant(1, "index")
    weight = builder.add_get_global("weight")
    builder.add_subview(weight, [one, n], [3, n], [2, one])
    builder.add_subview(weight, [3, 0], [1, 30], [1, 1], "memref<30xf32, strided<[1], offset: 90>>")
    memory = builder.add_alloc("memref<?x8xi32, strided<[?, 1], offset: 3>>", [n, n])
    builder.add_subview(builder.add_subview(memory, [1, 2], [n, 4], [1, 1]), [n, 1], [1, 2], [1, 2])
    builder.end_function([builder.add_constant(np.array([True, False, True]))])
    return builder.module


@pytest.mark.parametrize("release", [19, 22])
@pytest.mark.parametrize("name", ["built.mlir", "built.mlirbc"])
def test_verifiers_accept(mlir_opt, tmp_path, release, name):
    module = build()
    module.save(tmp_path / name)
    assert mlir_opt(tmp_path / name, release=release).strip() == str(module).strip()


def test_version_0_loads_in_mlir_16(mlir_opt, tmp_path):
    (tmp_path / "old.mlirbc").write_bytes(build().tobytes(0))
    assert "memref.subview %0[1, %arg0] [3, %arg0] [2, 1]" in mlir_opt(
        tmp_path / "old.mlirbc", release=16
    )


def test_output_is_deterministic():
    assert build().tobytes() == mlattr.Operation.parse(str(build())).tobytes()
