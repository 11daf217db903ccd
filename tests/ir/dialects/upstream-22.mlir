// Operations with properties, some of which MLIR 19 lacks.
#row = affine_map<(i, j) -> (i)>
#all = affine_map<(i, j) -> (i, j)>
module @dialects attributes {sym_visibility = "private"} {
  ml_program.global private mutable @state(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
  memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 32}
  func.func private @external(f32 {x.in}) -> (f32 {x.out}) attributes {no_inline}

  func.func @scalars(%x: f32, %n: i32, %flag: i1) -> f32 {
    %sum = arith.addi %n, %n overflow<nsw, nuw> : i32
    %half = arith.divsi %sum, %n exact : i32
    %less = arith.cmpf olt, %x, %x fastmath<nnan> : f32
    %short = arith.truncf %x toward_zero : f32 to f16
    %root = math.sqrt %x fastmath<afn> : f32
    %called = func.call @external(%root) {no_inline} : (f32) -> f32
    cf.assert %less, "ordered"
    cf.cond_br %flag weights([3, 1]), ^done(%called : f32), ^choose
  ^choose:
    cf.switch %half : i32, [default: ^done(%x : f32), 7: ^done(%root : f32)]
  ^done(%result: f32):
    return %result : f32
  }

  func.func @buffers(%n: index, %x: f32) {
    %heap = memref.alloc(%n) {alignment = 64} : memref<?x4xf32>
    %stack = memref.alloca() {alignment = 16} : memref<8xf32>
    %part = memref.subview %heap[%n, 0] [2, 2] [1, 2] : memref<?x4xf32> to memref<2x2xf32, strided<[4, 2], offset: ?>>
    %cast = memref.reinterpret_cast %stack to offset: [0], sizes: [2, 4], strides: [4, 1] : memref<8xf32> to memref<2x4xf32>
    %flat = memref.collapse_shape %cast [[0, 1]] : memref<2x4xf32> into memref<8xf32>
    %table = memref.get_global @table : memref<2xf32>
    memref.store %x, %flat[%n] {nontemporal = true} : memref<8xf32>
    %old = memref.atomic_rmw addf %x, %flat[%n] : (f32, memref<8xf32>) -> f32
    scf.forall (%i) in (%n) {
      scf.parallel (%j) = (%i) to (%n) step (%n) {
      }
    }
    scf.for unsigned %k = %n to %n step %n {
    }
    scf.index_switch %n
    case 2 {
      scf.yield
    }
    default {
    }
    return
  }

  func.func @tensors(%t: tensor<2x3xf32>, %v: tensor<2xf32>, %square: tensor<3x3xf32>, %x: f32, %n: index) {
    %slice = tensor.extract_slice %t[%n, 0] [1, 3] [1, 1] : tensor<2x3xf32> to tensor<3xf32>
    %joined = tensor.concat dim(0) %v, %slice : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
    %padded = tensor.pad %v nofold low[1] high[%n] {
    ^bb0(%i: index):
      tensor.yield %x : f32
    } : tensor<2xf32> to tensor<?xf32>
    %sums = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"], doc = "rows"}
        ins(%t : tensor<2x3xf32>) outs(%v : tensor<2xf32>) {
    ^bb0(%in: f32, %out: f32):
      %at = linalg.index 1 : index
      linalg.yield %in : f32
    } -> tensor<2xf32>
    %product = linalg.matmul ins(%t, %square : tensor<2x3xf32>, tensor<3x3xf32>) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
    %flipped = linalg.transpose ins(%square : tensor<3x3xf32>) outs(%square : tensor<3x3xf32>) permutation = [1, 0]
    %fixed = "tosa.const"() <{values = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
    %clamped = tosa.clamp %fixed {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<2xf32>) -> tensor<2xf32>
    %largest = tosa.reduce_max %t {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
    %state = ml_program.global_load @state : tensor<2xi32>
    ml_program.global_store @state = %state : tensor<2xi32>
    return
  }
}
