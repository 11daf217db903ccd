%w = "shop.weights"() <{values = dense<[1.5, 2.5]> : tensor<2xf32>, label = "first", frozen}> : () -> tensor<2xf32>
%v = "shop.weights"() <{values = dense<[1.5, 2.5]> : tensor<2xf32>, bits = 8 : i32}> : () -> tensor<2xf32>
%s:3 = "shop.split"(%w, %v, %w) <{unit = f16, axis = -2, operandSegmentSizes = array<i32: 0, 0, 3>,
                                  resultSegmentSizes = array<i32: 1, 2>}> : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (i1, i2, i3)
"shop.split"(%s#0) <{unit = i1, axis = 70000, tags = ["a"], operandSegmentSizes = array<i32: 0, 1, 0>,
                     resultSegmentSizes = array<i32: 0, 0>}> {x.note} : (i1) -> ()
"shop.tune"() <{goal = "sp\22eed", offset = -7 : i32, exact = true, eager, limit = [300], steps = array<i64: 1, -1, 4096>, notes = ["a", ""]}> : () -> ()
"shop.tune"() <{goal = "", offset = 7 : i32, exact = false, eager = false, limit = [], steps = array<i64>, notes = []}> : () -> ()
"shop.end"() : () -> ()
