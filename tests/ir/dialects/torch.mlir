func.func @main(%x: !torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32> {
  %w = torch.vtensor.literal(dense<[0.5, 1.5]> : tensor<2xf32>) : !torch.vtensor<[2],f32>
  %one = torch.constant.int 1
  %mode = torch.constant.str "tanh"
  %sum = torch.aten.add.Tensor %x, %w, %one : !torch.vtensor<[2],f32>, !torch.vtensor<[2],f32>, !torch.int -> !torch.vtensor<[2],f32>
  %soft = torch.aten.gelu %sum, %mode : !torch.vtensor<[2],f32>, !torch.str -> !torch.vtensor<[2],f32>
  %result = torch.operator "onnx.Relu"(%soft) : (!torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32>
  return %result : !torch.vtensor<[2],f32>
}
util.func @hoisted(%x: f32) -> f32 {
  %y = util.hoistable_conversion "there" inverts("back") (%a = %x) : (f32) -> f32 {
    util.return %a : f32
  }
  util.return %y : f32
}
