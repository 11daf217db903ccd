
ml_program.global private @outside(#ml_program.extern : tensor<24xf32>) : tensor<24xf32>
"util.global"() {sym_name = "w", initial_value = dense<0.000000e+00> : tensor<24xf32>} : () -> ()
func.func @main() -> tensor<24xf32> {
  %0 = arith.constant dense<0.000000e+00> : tensor<24xf32>
  %1 = arith.constant dense<0.000000e+00> : tensor<24xf32>
  %2 = arith.subf %0, %1 : tensor<24xf32>
  return %2 : tensor<24xf32>
}
