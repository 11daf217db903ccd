# SPDX-License-Identifier: LGPL-2.1-or-later
"""The types that mlattr finds in custom syntax, which a cut makes arguments and results of."""

import mlattr
import pytest
from iree.compiler import ir

ARGUMENTS = """%t: tensor<4x4xf32>, %s: tensor<4xf32>, %d: tensor<?xf32>, %m: memref<4x4xf32>,
    %v: vector<4xf32>, %x: f32, %n: i32, %i: index, %c: i1, %z: complex<f32>, %k: !torch.int,
    %l: i64, %file: !stream.file, %r: !stream.resource<constant>, %w: !stream.timepoint"""

SETTLED = """\
affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
affine.vector_load %m[0, 0] : memref<4x4xf32>, vector<4xf32>
arith.cmpf oeq, %t, %t : tensor<4x4xf32>
arith.constant true
arith.select %c, %t, %t : tensor<4x4xf32>
arith.truncf %x to_nearest_even : f32 to f16
bufferization.to_tensor %m : memref<4x4xf32> to tensor<4x4xf32>
chlo.is_inf %t : tensor<4x4xf32> -> tensor<4x4xi1>
complex.abs %z : complex<f32>
complex.powi %z, %n : complex<f32>, i32
flow.tensor.load %t[%i, %i] : tensor<4x4xf32>
flow.tensor.splat %x : tensor<?xf32>{%i}
flow.tensor.update %s, %d[%i] : tensor<4xf32> -> %d as tensor<?xf32>{%i}
index.casts %i : index to i32
linalg.transpose ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
llvm.icmp "eq" %n, %n : i32
math.fpowi %x, %n : f32, i32
memref.load %m[%i, %i] : memref<4x4xf32>
scf.for %j = %n to %n step %n iter_args(%q = %x) -> (f32) : i32 { scf.yield %q : f32 }
stablehlo.complex %t, %t : tensor<4x4xcomplex<f32>>
stream.file.read await(%w) => %file[%l], %r[%i], %i \
  : !stream.file -> !stream.resource<constant>{%i} => !stream.timepoint
tensor.dim %d, %i : tensor<?xf32>
tensor.extract %t[%i, %i] : tensor<4x4xf32>
tensor.insert %x into %t[%i, %i] : tensor<4x4xf32>
tensor.insert_slice %s into %t[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
torch.constant.device "cpu"
torch.derefine %k : !torch.int to !torch.optional<int>
vector.extract %v[0] : f32 from vector<4xf32>
vector.reduction <add>, %v : vector<4xf32> into f32
vector.transfer_read %t[%i, %i], %x : tensor<4x4xf32>, vector<4xf32>
vm.cmp.eq.i64 %l, %l : i64
""".splitlines()


def spell(operation):
    return f"func.func @f({ARGUMENTS}) {{\n  %result = {operation}\n  return\n}}"


def find_type(operation):
    [line] = mlattr.loads(spell(operation)).ops("%result", all=True)
    return line.results[0]


@pytest.mark.parametrize("operation", SETTLED, ids=lambda text: text.split()[0])
def test_the_type_is_the_one_that_mlir_finds(operation):
    with ir.Context():
        module = ir.Module.parse(spell(operation))
        [function] = module.body
        [result] = function.regions[0].blocks[0].operations[0].results
        assert find_type(operation) == str(result.type)


@pytest.mark.parametrize("operation, expected", [
    ("my.add %t, %t : tensor<4x4xf32>", "tensor<4x4xf32>"),
    ("my.shift %t, %i : tensor<4x4xf32>, index", None),
    ("vector.extract %v[0] : vector<4xf32>", None),  # as MLIR 17 spells it
    ("vector.shuffle %v, %v [0, 1] : vector<4xf32>, vector<4xf32>", None),
])
def test_a_doubtful_type_is_not_guessed(operation, expected):
    assert find_type(operation) == expected


def test_a_type_or_an_access_is_not_taken_for_an_operation():
    model = mlattr.loads("""func.func @f(%t: tensor<4xi64>, %r: !stream.resource<*>, %n: index) {
      %0 = linalg.generic {indexing_maps = []} outs(%t : tensor<4xi64>) {
      ^bb0(%out: i64):
        %1 = arith.index_cast %out : i64 to index
        linalg.yield %out : i64
      } -> tensor<4xi64>
      stream.cmd.dispatch @a::@b {
        ro %r[%n for %n] : !stream.resource<*>{%n},
        wo %r[%n for %n] : !stream.resource<*>{%n}
      }
      return
    }""")
    assert [(each.name, each.parent, each.results) for each in model.ops(all=True)][1:] == [
        ("linalg.generic", "op0", ["tensor<4xi64>"]), ("arith.index_cast", "op1", ["index"]),
        ("linalg.yield", "op1", []), ("stream.cmd.dispatch", "op0", []), ("func.return", "op0", [])]
