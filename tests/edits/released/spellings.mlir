
func.func @f() {
  %0 = arith.constant dense_resource<k> : tensor<24xf32>
  // -----
  %1 = arith.constant dense_resource<k> : tensor<24xf32>
  %2 = arith.constant dense<tensor<2xi8> : [1 : i8, 2 : i8]>
  return
}
{-# dialect_resources: { builtin: { k: "0x04000000CB668EBF0427483EABCE9E3F98A7C8BF752223BF494A41BF40D5B23DE05B2E3EE1D6A0BF98FF883E71072F3FD11AEC3FC28CB1BDE1DE923F60D581BE6862A8BFDF810C3F05DDB0BF9D58123FDA29F83E3568813FE22D67BF76921A3EE18377BE" } } #-}
