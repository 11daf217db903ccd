
%0 = arith.constant dense_resource<k> : tensor<24xf32>
{-# dialect_resources: { builtin: {  } } #-}
// -----
%0 = arith.constant dense_resource<k> : tensor<24xf32>
%1 = arith.constant dense<0.000000e+00> : tensor<24xf32>
{-# dialect_resources: { builtin: {  } } #-}
