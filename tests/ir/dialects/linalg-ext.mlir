!row = tensor<8xf32>
!square = tensor<8x8xf32>
!picks = tensor<8xi32>
!heads = tensor<1x8x8xf32>
#q = affine_map<(b, m, k, s, n) -> (b, m, k)>
#k = affine_map<(b, m, k, s, n) -> (b, s, k)>
#v = affine_map<(b, m, k, s, n) -> (b, s, n)>
#scale = affine_map<(b, m, k, s, n) -> ()>
#out = affine_map<(b, m, k, s, n) -> (b, m, n)>
#sum = affine_map<(b, m, k, s, n) -> (b, m)>
#all = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>
#encoding = #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = [f32, f32, f32]>

func.func @attention(%x: !heads, %scale: f32) {
  %0 = iree_linalg_ext.attention <{indexing_maps = [#q, #k, #v, #scale, #out]}> ins(%x, %x, %x, %scale : !heads, !heads, !heads, f32) outs(%x : !heads) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !heads
  %1 = iree_linalg_ext.attention <{decomposition_config = {use_exp2 = false}, indexing_maps = [#q, #k, #v, #scale, #out]}> ins(%x, %x, %x, %scale : !heads, !heads, !heads, f32) outs(%x : !heads) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !heads
  return
}
func.func @online_attention(%x: !heads, %scale: f32, %sum: tensor<1x8xf32>) {
  %0:3 = iree_linalg_ext.online_attention <{indexing_maps = [#q, #k, #v, #scale, #out, #sum, #sum]}> ins(%x, %x, %x, %scale : !heads, !heads, !heads, f32) outs(%x, %sum, %sum : !heads, tensor<1x8xf32>, tensor<1x8xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !heads, tensor<1x8xf32>, tensor<1x8xf32>
  %1:3 = iree_linalg_ext.online_attention <{decomposition_config = {use_exp2 = false}, indexing_maps = [#q, #k, #v, #scale, #out, #sum, #sum]}> ins(%x, %x, %x, %scale : !heads, !heads, !heads, f32) outs(%x, %sum, %sum : !heads, tensor<1x8xf32>, tensor<1x8xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !heads, tensor<1x8xf32>, tensor<1x8xf32>
  return
}
func.func @sort(%x: !row, %less: i1) {
  %0 = iree_linalg_ext.sort dimension(0) ins(%x : !row) outs(%x : !row) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %less : i1
  } -> !row
  %1 = iree_linalg_ext.sort dimension(0) is_stable(true) ins(%x : !row) outs(%x : !row) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %less : i1
  } -> !row
  return
}
func.func @scan(%x: !square, %sum: !row) {
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(true) ins(%x : !square) outs(%x, %sum : !square, !row) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  } -> !square, !row
  return
}
func.func @scatter(%x: !square, %i: tensor<8x1xi32>, %mask: tensor<8xi1>) {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(false) ins(%x, %i : !square, tensor<8x1xi32>) outs(%x : !square) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  } -> !square
  %1 = "iree_linalg_ext.scatter"(%x, %i, %mask, %x) <{dimension_map = array<i64: 0>}> ({
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  }) : (!square, tensor<8x1xi32>, tensor<8xi1>, !square) -> !square
  return
}
func.func @gather(%x: !square, %i: !picks) {
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%x, %i : !square, !picks) outs(%x : !square) -> !square
  return
}
func.func @topk(%x: !row, %i: !picks, %less: i1) {
  %0:2 = iree_linalg_ext.topk dimension(0) ins(%x : !row) outs(%x, %i : !row, !picks) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %less : i1
  } -> !row, !picks
  return
}
func.func @topk_v2(%x: !row, %i: !picks, %less: i1) {
  %0 = iree_linalg_ext.topk_v2 dimension(0) ins(%x : !row) outs(%x : !row) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %less : i1
  } -> !row
  %1:2 = iree_linalg_ext.topk_v2 dimension(0) is_sorted ins(%x, %i : !row, !picks) outs(%x, %i : !row, !picks) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %less : i1
  } -> !row, !picks
  return
}
func.func @arg_compare(%x: !square, %best: !row, %i: !picks) {
  %0:2 = iree_linalg_ext.arg_compare dimension(1) ins(%x : !square) outs(%best, %i : !row, !picks) {
  ^bb0(%a: f32, %b: f32):
    %more = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %more : i1
  } -> !row, !picks
  return
}
func.func @fft(%x: !row, %stage: index, %twiddles: tensor<1xf32>) {
  %0:2 = iree_linalg_ext.fft ins(%stage : index) outs(%x, %x : !row, !row) : !row, !row
  %1:2 = iree_linalg_ext.fft ins(%stage, %twiddles, %twiddles : index, tensor<1xf32>, tensor<1xf32>) outs(%x, %x : !row, !row) : !row, !row
  return
}
func.func @im2col(%x: tensor<2x34x34x4xf32>, %y: tensor<2x1024x36xf32>, %zero: f32) {
  %0 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3] offsets = [0, 0, 0] output_sizes = [[2], [32, 32], [3, 3, 4]] batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] ins(%x : tensor<2x34x34x4xf32>) outs(%y : tensor<2x1024x36xf32>) -> tensor<2x1024x36xf32>
  %1 = iree_linalg_ext.im2col strides = [1, 1] dilations = [1, 1] kernel_size = [3, 3] offsets = [0, 0, 0] output_sizes = [[2], [32, 32], [3, 3, 4]] batch_pos = [0] m_pos = [1, 2] k_pos = [3] input_k_perm = [0, 1, 2] output_perm = [0, 1, 2] input_pad_low = [0, 1, 1, 0] input_pad_high = [0, 2, 2, 0] output_pad_low = [0, 0, 0] output_pad_high = [0, 3, 0] pad_value(%zero : f32) ins(%x : tensor<2x34x34x4xf32>) outs(%y : tensor<2x1024x36xf32>) -> tensor<2x1024x36xf32>
  return
}
func.func @winograd(%image: tensor<1x10x10x4xf32>, %tiles: tensor<8x8x1x2x2x4xf32>, %result: tensor<1x12x12x4xf32>, %filter: tensor<3x3x4x4xf32>, %wide: tensor<8x8x4x4xf32>) {
  %0 = iree_linalg_ext.winograd.input_transform output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%image : tensor<1x10x10x4xf32>) outs(%tiles : tensor<8x8x1x2x2x4xf32>) -> tensor<8x8x1x2x2x4xf32>
  %1 = iree_linalg_ext.winograd.filter_transform output_tile_size(6) kernel_size(3) kernel_dimensions([0, 1]) ins(%filter : tensor<3x3x4x4xf32>) outs(%wide : tensor<8x8x4x4xf32>) -> tensor<8x8x4x4xf32>
  %2 = iree_linalg_ext.winograd.output_transform output_tile_size(6) kernel_size(3) image_dimensions([1, 2]) ins(%tiles : tensor<8x8x1x2x2x4xf32>) outs(%result : tensor<1x12x12x4xf32>) -> tensor<1x12x12x4xf32>
  return
}
func.func @custom_op(%x: !square) {
  %0 = iree_linalg_ext.custom_op {indexing_maps = [#all, #all], iterator_types = [#iree_linalg_ext.iterator_type<parallel>, #iree_linalg_ext.iterator_type<parallel>]} ins(%x : !square) outs(%x : !square) {
  ^bb0(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>):
    %i = iree_linalg_ext.index 1 : index
    iree_linalg_ext.yield %a : tensor<?x?xf32>
  } -> !square
  return
}
func.func @exp_reduction(%x: !square, %y: !row) {
  %0:2 = iree_linalg_ext.exp_reduction {indexing_maps = [#all, #rows, #rows], iterator_types = [#iree_linalg_ext.iterator_type<parallel>, #iree_linalg_ext.iterator_type<reduction>], exp_reduced_operands = [1]} ins(%x : !square) outs(%y, %y : !row, !row) {
  ^bb0(%a: f32, %max: f32, %sum: f32):
    iree_linalg_ext.yield %max, %sum : f32, f32
  } -> !row, !row
  return
}
func.func @quantize(%x: !square, %scale: !row, %zero: tensor<8xi8>, %q: tensor<8x8xi8>) {
  %0 = "iree_linalg_ext.quantize_affine"(%x, %scale, %q) <{indexing_maps = [#all, #rows, #all], quant_max = 127, quant_min = -128}> : (!square, !row, tensor<8x8xi8>) -> tensor<8x8xi8>
  %1 = "iree_linalg_ext.quantize_affine"(%x, %scale, %zero, %q) <{indexing_maps = [#all, #rows, #rows, #all], quant_max = 255, quant_min = 0, storage_unsigned}> : (!square, !row, tensor<8xi8>, tensor<8x8xi8>) -> tensor<8x8xi8>
  %2 = "iree_linalg_ext.quantize_affine"(%x, %scale, %zero, %q) <{indexing_maps = [#all, #rows, #rows, #all], quant_max = 127, quant_min = 0, zp_unsigned}> : (!square, !row, tensor<8xi8>, tensor<8x8xi8>) -> tensor<8x8xi8>
  %3 = "iree_linalg_ext.dequantize_affine"(%q, %scale, %x) <{indexing_maps = [#all, #rows, #all], input_unsigned}> : (tensor<8x8xi8>, !row, !square) -> !square
  %4 = "iree_linalg_ext.dequantize_affine"(%q, %scale, %zero, %x) <{indexing_maps = [#all, #rows, #rows, #all], quant_max = 127, quant_min = 0, zp_unsigned}> : (tensor<8x8xi8>, !row, tensor<8xi8>, !square) -> !square
  return
}
func.func @encoding(%x: tensor<?x8xf32>, %n: index) {
  %0 = iree_encoding.set_encoding %x : tensor<?x8xf32> -> tensor<?x8xf32, #encoding>
  %1 = iree_encoding.unset_encoding %0 : tensor<?x8xf32, #encoding> -> tensor<?x8xf32>{%n}
  return
}
func.func @tm_attention(%x: !heads) {
  %0 = tm_tensor.attention ins(%x, %x, %x : !heads, !heads, !heads) outs(%x : !heads) -> !heads
  %1 = tm_tensor.attention <{scale = 0.5}> ins(%x, %x, %x : !heads, !heads, !heads) outs(%x : !heads) -> !heads
  return
}
func.func @tm_tensor(%x: !row, %sum: tensor<f32>, %i: !picks, %where: tensor<8x1xi32>, %less: i1) {
  %0:2 = tm_tensor.scan dimension(0) inclusive(true) ins(%x : !row) outs(%x, %sum : !row, tensor<f32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> !row, tensor<f32>
  %1 = tm_tensor.scatter <{dimension_map = array<i64: 0>}> unique_indices(false) ins(%x, %where : !row, tensor<8x1xi32>) outs(%x : !row) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> !row
  %2 = tm_tensor.sort dimension(0) outs(%x : !row) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %less : i1
  } -> !row
  %3:2 = tm_tensor.topk dimension(0) ins(%x : !row) outs(%x, %i : !row, !picks) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %less : i1
  } -> !row, !picks
  return
}
