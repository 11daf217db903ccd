
memref.global @first : memref<24xf32> = dense_resource<k>
memref.global @second : memref<24xf32> = dense_resource<k>
%0 = arith.constant dense_resource<k> : tensor<24xf32>
%1 = arith.constant dense<0.000000e+00> : tensor<24xf32> loc("second")
func.func @f() {
  %2 = arith.constant dense_resource<p> : tensor<24xf32>
  %3 = arith.constant dense_resource<"p#2"> : tensor<4x6xf32>
  %4 = arith.constant dense_resource<p> : tensor<24xf32>
  return
}
%5 = arith.constant dense<0.000000e+00> : tensor<24xf32>
{-# dialect_resources: { builtin: {  } } #-}
