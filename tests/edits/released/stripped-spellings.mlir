
func.func @f() {
  %0 = arith.constant dense_resource<k> : tensor<24xf32>
  // -----
  %1 = arith.constant dense_resource<k> : tensor<24xf32>
  %2 = arith.constant dense<tensor<2xi8> : [1 : i8, 2 : i8]>
  return
}
{-# dialect_resources: { builtin: {  } } #-}
