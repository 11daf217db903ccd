// One constant for each page of the inspector.
#cube = dense<[[[0, 1, 2], [3, 4, 5]], [[6, 7, 8], [9, 10, -11]]]> : tensor<2x2x3xi8>
#broken = dense<[[-1.0, 0.0, 1.0], [0x7FC00000, 0xFF800000, 0.5]]> : tensor<2x3xf32>
#vast = sparse<[[7, 999999, 5], [0, 0, 0]], [0x7FC00000, 2.0]> : tensor<10x1000000x1000000xf32>
#splat = dense<0.25> : tensor<1000000x1000000xf16>
#scalar = dense<(1.5, -2.0)> : tensor<complex<f32>>
#empty = dense<> : tensor<0x4xf32>
#words = dense<[["<b>bold", "a&b"], ["\FF", ""]]> : tensor<2x2x!tf.string>
#layer10 = dense<[1, 2, 3]> : tensor<2xi32>
#layer2 = dense_resource<layer2> : tensor<4x4xf32>
memref.global "private" constant @"../<i>&" : memref<2xi16> = dense<[1, 2]>
