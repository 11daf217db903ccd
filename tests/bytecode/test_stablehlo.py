# SPDX-License-Identifier: LGPL-2.1-or-later
"""What JAX writes is, as mlattr's text, the same program to JAX."""

import importlib
import os
from pathlib import Path

import mlattr
import numpy as np
import pytest

import readers

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"
jax = pytest.importorskip("jax")
jnp, lax = jax.numpy, jax.lax

MATRIX = np.arange(16, dtype=np.float32).reshape(4, 4)
SPLIT = jax.sharding.PartitionSpec("x", "y")


def mesh():
    return jax.sharding.Mesh(np.reshape(jax.devices(), (2, 2)), ("x", "y"))


def collectives(x):
    gathered = lax.all_gather(lax.psum(x, "x"), "y").sum(0)
    moved = lax.ppermute(gathered, "x", [(0, 1), (1, 0)])
    return lax.all_to_all(moved, "y", 0, 0, tiled=True) * lax.axis_index("x")


def convolution(x):
    image = lax.conv_general_dilated(x[None, None], MATRIX[None, None], (2, 1), "SAME",
                                     rhs_dilation=(1, 2), precision="highest")
    return lax.reduce_window(image, -np.inf, lax.max, (1, 1, 2, 2), (1, 1, 1, 1), "VALID")


def control(x):
    x = lax.while_loop(lambda x: x.sum() < 9, lambda x: x + 1, x)
    x = lax.switch(x.argmax(), [jnp.sin, jnp.cos, jnp.abs], x)
    return lax.scan(lambda total, row: (total + row, total), x[0], x)


PROGRAMS = {
    "convolution": convolution,
    "gradient": jax.grad(lambda x: convolution(jax.nn.gelu(x)).sum()),
    "control": control,
    "indexing": lambda x: jax.vmap(lambda row, i: row.at[i].add(row[i - 1]))(x, x.argmin(1)),
    "sorting": lambda x: (jnp.sort(x), lax.top_k(x, 2), jnp.cumsum(jnp.pad(x, 1)[::2, ::-1])),
    "fourier": lambda x: jnp.fft.irfft(jnp.fft.rfft(x) * (1 + 2j)),
    "algebra": lambda x: (jnp.linalg.solve(x, MATRIX), jnp.linalg.cholesky(x)),
    "special": lambda x: lax.erf(x) + lax.lgamma(x) + lax.tan(x) + lax.reduce_precision(x, 5, 2),
    "random": lambda x: lax.rng_bit_generator(x.view(np.uint32)[0], (3,)),
    "algorithm": lambda x: lax.dot(x, x, precision=lax.DotAlgorithmPreset.BF16_BF16_F32_X3),
    "accuracy": lambda x: lax.exp(x, accuracy=lax.Tolerance(atol=1e-3, ulps=2)),
    "narrow": lambda x: [x.astype(kind) + MATRIX.astype(kind)
                         for kind in (jnp.bfloat16, jnp.float8_e4m3fn, jnp.int4, jnp.bool_)],
    "long masks": lambda x: jnp.where(np.arange(9000) % 3 == 0, x[0, 0], np.nan),
    "constraint": lambda x: lax.with_sharding_constraint(x, jax.NamedSharding(mesh(), SPLIT)) @ x,
    "collectives": lambda x: jax.shard_map(collectives, mesh=mesh(), in_specs=SPLIT,
                                           out_specs=SPLIT, check_vma=False)(x),
}


def as_text(data):
    return mlattr.loads(data).to_text(False, -1)


def check_artifact(data):
    expected = readers.printed(readers.deserialize(data))
    assert readers.printed(readers.deserialize(as_text(data))) == expected


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    exported = jax.export.export(jax.jit(PROGRAMS[name]))(MATRIX)
    check_artifact(exported.mlir_module_serialized)

    artifact = mlattr.loads(exported.mlir_module_serialized)
    text = mlattr.loads(exported.mlir_module())
    assert mlattr.diff(text, artifact).changes == []
    assert mlattr.diff(text, artifact, constants_only=True).is_same
    as_vhlo = mlattr.diff(mlattr.loads(artifact.get_asm()), artifact)
    assert as_vhlo.is_same and as_vhlo.is_complete

    for version in 4, 6:
        data = readers.compile_text(exported.mlir_module(), version)
        assert readers.printed(readers.parse(as_text(data))) == readers.printed(readers.parse(data))


@pytest.mark.parametrize("target", ["0.9.0", "0.14.0", "0.15.0", "1.0.0", "1.5.0", "1.10.0"])
@pytest.mark.parametrize("name", ["gradient", "control", "sorting", "fourier"])
def test_program_for_an_earlier_release(name, target):
    from jaxlib.mlir.dialects import stablehlo

    module = readers.parse(jax.export.export(jax.jit(PROGRAMS[name]))(MATRIX).mlir_module())
    check_artifact(stablehlo.serialize_portable_artifact(module, target))


def test_symbolic_shapes():
    argument = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 2*m"), np.float32)
    exported = jax.export.export(jax.jit(lambda x: x.reshape(-1, 2).cumsum(0)))(argument)
    check_artifact(exported.mlir_module_serialized)


def list_artifacts(value):
    if isinstance(value, dict) and "mlir_module_serialized" in value:
        yield value["mlir_module_serialized"]
    elif isinstance(value, dict):
        for part in value.values():
            yield from list_artifacts(part)


def test_artifacts_of_earlier_releases():
    """JAX ships what its releases since 2023 exported for CPUs, GPUs and TPUs."""
    top = Path(jax.__file__).parents[1]
    folder = top / "jax/_src/internal_test_util/export_back_compat_test_data"
    artifacts = []
    for path in sorted(folder.rglob("*.py")):
        module = importlib.import_module(".".join(path.relative_to(top).with_suffix("").parts))
        artifacts += list_artifacts({k: v for k, v in vars(module).items() if k[0] != "_"})

    assert len(artifacts) >= 107
    for data in artifacts:
        check_artifact(data)


def test_the_documented_way_back_keeps_floats(root, tool):
    """Writing parsed VHLO as bytecode would turn this epsilon into another number."""
    from jaxlib.mlir.dialects import stablehlo

    module = readers.parse("""func.func @main(%x: tensor<2x2xf32>, %p: tensor<2xf32>) {
      %0 = "stablehlo.batch_norm_inference"(%x, %p, %p, %p, %p)
        {epsilon = 1.0e-3 : f32, feature_index = 1 : i64}
        : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>)
        -> tensor<2x2xf32>
      return }""")
    expected = readers.printed(module)
    Path("model.mlirbc").write_bytes(stablehlo.serialize_portable_artifact(module, "1.0.0"))
    tool("convert", "model.mlirbc", "-o", "model.mlir")

    section = (root / "docs/reading.md").read_text().partition("## StableHLO artifacts")[2]
    exec(section.partition("```python\n")[2].partition("```")[0], {})
    assert readers.printed(readers.deserialize(Path("again.mlirbc").read_bytes())) == expected
