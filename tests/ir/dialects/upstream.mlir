// Operations with properties that both MLIR 19 and 22 parse. Several changed their layout between.
#plus = affine_map<(i)[n] -> (i + n)>
module attributes {gpu.container_module} {
  emitc.global static const @table : !emitc.array<2xi32> = dense<[1, 2]>
  ml_program.global private @state(dense<[1, 2]> : tensor<2xi32>) : tensor<2xi32>
  llvm.mlir.global internal constant @text("hello") {addr_space = 1 : i32, alignment = 8 : i64}
  func.func private @external(f32 {x.in}) -> f32

  gpu.module @kernels {
    gpu.func @kernel() kernel {
      %id = gpu.thread_id y
      gpu.return
    }
  }

  func.func @scalars(%x: f32, %n: index, %z: complex<f32>, %flag: i1) {
    %called = call @external(%x) : (f32) -> f32
    %less = arith.cmpf olt, %x, %x fastmath<nnan> : f32
    %root = math.sqrt %x fastmath<afn> : f32
    %square = complex.mul %z, %z fastmath<fast> : complex<f32>
    %seven = index.constant 7
    %same = index.cmp ule(%n, %seven)
    %poison = ub.poison : f32
    %opaque = emitc.call_opaque "sinf"(%x) : (f32) -> f32
    gpu.launch_func @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
    cf.cond_br %flag, ^done(%x : f32), ^done(%root : f32)
  ^done(%result: f32):
    return
  }

  func.func @loops(%m: memref<8x4xf32>, %n: index, %x: f32) {
    affine.for %i = 1 to 7 step 2 {
      %j = affine.apply #plus(%i)[%n]
      %v = affine.load %m[%i + 1, 2] : memref<8x4xf32>
      %row = vector.transfer_read %m[%i, %j], %x {in_bounds = [true]} : memref<8x4xf32>, vector<4xf32>
      %sum = vector.reduction <add>, %row : vector<4xf32> into f32
      %mixed = vector.shuffle %row, %row [0, 7] : vector<4xf32>, vector<4xf32>
      %one = vector.extract %row[3] : f32 from vector<4xf32>
    }
    scf.forall (%i, %j) in (%n, 3) {
      %part = memref.subview %m[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    }
    return
  }

  func.func @tensors(%image: tensor<1x8x8x2xf32>, %filter: tensor<3x3x2x4xf32>, %t: tensor<2x2xf32>) {
    %out = bufferization.alloc_tensor() {memory_space = 1} : tensor<1x3x3x4xf32>
    %conv = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
        ins(%image, %filter : tensor<1x8x8x2xf32>, tensor<3x3x2x4xf32>) outs(%out : tensor<1x3x3x4xf32>) -> tensor<1x3x3x4xf32>
    %product = linalg.matmul ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
    %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
    %best = tosa.argmax %t {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2xi32>
    %shape = shape.const_shape [2, 3] : tensor<2xindex>
    return
  }
}
