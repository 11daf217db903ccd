// A network as JAX exports one: only the locations say what the constants are.
func.func @main(%x: tensor<1x2xf32>) -> tensor<3xf16> {
  %0 = stablehlo.constant dense<[3]> : tensor<1xi64>
  %1 = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %2 = stablehlo.dot %x, %1 : (tensor<1x2xf32>, tensor<2x3xf32>) -> tensor<1x3xf32> loc("net/Dense_0/dot")
  %3 = stablehlo.constant dense<[[0.5, 0x7FC00000, 1.5]]> : tensor<1x3xf32>
  %4 = stablehlo.add %2, %3 : tensor<1x3xf32> loc("net/Dense_0/add")
  %5 = stablehlo.dynamic_reshape %4, %0 : (tensor<1x3xf32>, tensor<1xi64>) -> tensor<3xf32>
  %6 = stablehlo.convert %5 : (tensor<3xf32>) -> tensor<3xf16>
  %7 = stablehlo.constant dense<[1.0, 0x7C00, 2.0]> : tensor<3xf16>
  %8 = stablehlo.multiply %6, %7 : tensor<3xf16> loc("net/Norm_1/<mul>")
  %9 = stablehlo.constant dense<0.0> : tensor<3xf16>
  %10 = stablehlo.maximum %8, %9 : tensor<3xf16> loc("net/relu")
  return %10 : tensor<3xf16>
}
