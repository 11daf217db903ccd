# SPDX-License-Identifier: LGPL-2.1-or-later
"""Files from a jaxlib that is newer than the one that the tests can run."""

import struct
from pathlib import Path

import flatbuffers
import mlattr
from jax._src.export import serialization_generated as schema


def test_reductions_of_shardings(samples):
    values = ", ".join((samples / "latest.sdy.txt").read_text().splitlines())
    assert values in mlattr.load(samples / "latest.sdy.mlirbc").to_text(False, -1)


def test_an_artifact(samples):
    model = mlattr.load(samples / "latest.vhlo.mlirbc")
    text = model.to_text(False, -1)
    assert '"vhlo.dot_general_v3"' in text and "!vhlo.f8E5M3FNU_v1" in text
    assert "lhs_contracting_dimensions = #vhlo.tensor_v1<dense<1> : tensor<1xi64>>" in text
    assert "rhs_contracting_dimensions = #vhlo.tensor_v1<dense<0> : tensor<1xi64>>" in text
    assert [0.5, 4096] in [constant.value.view.tolist() for constant in model.constants]


def read_first(data, field, kind):
    """The first table in a list of the root table, which this JAX's schema lacks."""
    root = flatbuffers.Table(data, struct.unpack_from("<I", data)[0])
    table = kind()
    table.Init(data, root.Indirect(root.Vector(root.Offset(4 + 2 * field))))
    return table


def describe(path):
    data = bytearray(Path(path).read_bytes())
    exported = schema.Exported.GetRootAs(data)
    value = read_first(data, 19, schema.AbstractValue)
    mesh = read_first(data, 20, schema.AbstractMesh)
    sharding = read_first(data, 21, schema.NamedSharding)
    return (exported.FunctionName(), exported.Platforms(0), value.Shape(1), value.Dtype(),
            mesh.AxisNames(0), sharding.Mesh().AxisNames(0), sharding.Spec().Partitions(0).Axes(0))


def test_an_export_shrinks_and_joins(tool, samples):
    export = samples / "latest.jax"
    tool("extract", export, "--weights", "-o", "w.safetensors")
    tool("strip", export, "-o", "thin")
    tool("replace", "thin", "--from", "w.safetensors", "-o", "joined")
    tool("diff", export, "joined")
    assert Path("thin").stat().st_size < export.stat().st_size - 1100
    assert Path("joined").stat().st_size < export.stat().st_size + 100
    assert describe(export) == describe("thin") == describe("joined")
    assert describe(export)[-3:] == (b"rows",) * 3
