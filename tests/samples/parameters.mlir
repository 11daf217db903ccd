"util.global"() {initial_value = #flow.parameter.named<"model"::"a"> : tensor<4xf32>, sym_name = "a"} : () -> ()
"util.global"() {initial_value = #flow.parameter.named<"model"::"a"> : tensor<4xf32>, sym_name = "twin"} : () -> ()
"util.global"() {initial_value = #stream.parameter.named<"model"::"a", {offset = 4, length = 8}> : tensor<2xf32>, sym_name = "part"} : () -> ()
"util.global"() {initial_value = dense<[1, -2, 3]> : tensor<3xi4>, sym_name = "b"} : () -> ()
"util.global"() {initial_value = dense_resource<c> : tensor<2xi16>, sym_name = "c"} : () -> ()
%0 = "flow.tensor.constant"() {value = #flow.parameter.named<"model"::"b"> : tensor<3xi4>} : () -> tensor<3xi4>
%1 = "flow.tensor.constant"() {value = #flow.parameter.named<"model"::"b"> : tensor<3xi4>} : () -> tensor<3xi4>
{-# dialect_resources: { builtin: { c: "0x0200000001000200" } } #-}
