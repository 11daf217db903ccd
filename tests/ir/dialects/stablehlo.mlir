// A small network, which the tests also follow through IREE's compiler.
module @network {
  util.global private @bias = dense<[0.5, 1.5]> : tensor<2xf32>
  util.global private mutable @last : tensor<2xf32>
  func.func @main(%image: tensor<1x4x4x1xf32>) -> tensor<2xf32> {
    %filter = stablehlo.constant dense<[[[[1.0, 2.0]], [[3.0, 4.0]]], [[[5.0, 6.0]], [[7.0, 8.0]]]]> : tensor<2x2x1x2xf32>
    %conv = stablehlo.convolution(%image, %filter) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [2, 2]}
        {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x1xf32>, tensor<2x2x1x2xf32>) -> tensor<1x2x2x2xf32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %sums = stablehlo.reduce(%conv init: %zero) applies stablehlo.add across dimensions = [0, 1, 2] : (tensor<1x2x2x2xf32>, tensor<f32>) -> tensor<2xf32>
    %bias = util.global.load @bias : tensor<2xf32>
    %result = chlo.broadcast_add %sums, %bias {broadcast_dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    util.global.store %result, @last : tensor<2xf32>
    return %result : tensor<2xf32>
  }
}
