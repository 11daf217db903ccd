// A program with a global, a callee, a region and an operation of two results.
module @net {
  util.global private @__auto.constant_2_3_torch.float32 = dense<[[1., 2., 3.], [4., 5., 6.]]> : tensor<2x3xf32>
  func.func @main(%x: tensor<1x2xf32>) -> tensor<1x3xf32> {
    %w = util.global.load @__auto.constant_2_3_torch.float32 : tensor<2x3xf32>
    %0 = stablehlo.dot %x, %w : (tensor<1x2xf32>, tensor<2x3xf32>) -> tensor<1x3xf32> loc("/src/net.py":7:2)
    %1 = func.call @square(%0) : (tensor<1x3xf32>) -> tensor<1x3xf32>
    %2:2 = "x.split"(%1) : (tensor<1x3xf32>) -> (tensor<3xf32>, tensor<i1>) loc("<b>split")
    %3 = "x.if"(%2#1) ({
      %4 = "x.inner"(%2#0) : (tensor<3xf32>) -> tensor<1x3xf32>
      "x.yield"(%4) : (tensor<1x3xf32>) -> ()
    }) : (tensor<i1>) -> tensor<1x3xf32>
    return %3 : tensor<1x3xf32>
  }
  func.func private @square(%y: tensor<1x3xf32>) -> tensor<1x3xf32> {
    %0 = stablehlo.multiply %y, %y : tensor<1x3xf32>
    return %0 : tensor<1x3xf32>
  }
}
