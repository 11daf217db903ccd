/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-role-table-private.h>

/* These tables are written by hand. `./dev roles` tries the rows of ONNX on IREE's compiler. */

const MlattrOperandRow mlattr_operand_rows[] = {
  /* ONNX, from its operator schemas. The names serve `torch.operator` and onnx-mlir alike. */
  { "onnx", "p", "Cast Flatten Identity Transpose" },
  { "onnx", "p-", "CastLike" },
  { "onnx", "ps", "Expand Reshape Squeeze Unsqueeze" },
  { "onnx", "a*",
    "Abs Add Ceil Clip Concat Div Floor Max Min Mod Mul Neg Pow Reciprocal Round Sqrt Sub Sum" },
  { "onnx", "-aa", "Where" },
  { "onnx", "as*",
    "BitShift CumProd CumSum ReduceMax ReduceMin ReduceProd ReduceSum Slice Split Tile" },
  { "onnx", "as-s", "Pad" },
  { "onnx", "ai", "Compress Gather GatherElements GatherND" },
  { "onnx", "aia", "Scatter ScatterElements ScatterND" },
  { "onnx", "s*", "BlackmanWindow ConstantOfShape HammingWindow HannWindow MelWeightMatrix Range" },
  { "onnx", "-s*",
    "AffineGrid CenterCropPad Col2Im DFT Dropout ReduceL1 ReduceL2 ReduceLogSum "
    "ReduceLogSumExp ReduceMean ReduceSumSquare Resize ResizeV10 ResizeV11 ResizeV13 "
    "ResizeV18 ReverseSequence SequenceAt SequenceErase SplitToSequence TopK Trilu Unpack "
    "Upsample UpsampleV7" },
  { "onnx", "-ss", "OneHot" },
  { "onnx", "ss-*", "Loop" },
  { "onnx", "---i", "RotaryEmbedding" },
  { "onnx", "-s-s", "STFT" },
  { "onnx", "--s*", "NonMaxSuppression RoiAlign SequenceInsert TensorScatter" },
  { "onnx", "-is", "MaxUnpool" },
  { "onnx", "-i-", "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss" },
  { "onnx", "d*",
    "BatchNormalization Conv ConvInteger ConvTranspose DeformConv DequantizeLinear Einsum "
    "Gemm GroupNormalization InstanceNormalization LayerNormalization MatMul MatMulInteger "
    "MatMulNBits PRelu QGemm QLinearConv QLinearMatMul QuantizeLinear RMSNormalization" },
  { "onnx", "ddsd", "GroupedMatMul" },
  { "onnx", "ddd-dds", "Attention" },
  { "onnx", "dddddss-*", "GroupQueryAttention" },
  { "onnx", "ddddsd*", "GRU LSTM RNN" },

  /* PyTorch, from the signatures of ATen. A name stands for all its overloads. */
  { "torch_c", "p", "from_builtin_tensor to_builtin_tensor" },
  { "torch", "p", "copy.to_tensor copy.to_vtensor derefine tensor_static_info_cast" },
  { "torch", "a*", "prim.ListConstruct" },
  { "torch.prims", "p-*", "convert_element_type" },
  { "torch.aten", "p-*",
    "_to_copy alias clone contiguous detach lift_fresh_copy numpy_T t to type_as" },
  { "torch.aten", "ps*",
    "_unsafe_view broadcast_to expand flatten movedim permute reshape squeeze transpose "
    "unflatten unsqueeze view" },
  { "torch.aten", "a*",
    "Float Int add div floor_divide item maximum minimum mul neg remainder rsub sub" },
  { "torch.aten", "as*", "cat narrow repeat select slice split split_with_sizes stack tile" },
  { "torch.aten", "-s*",
    "_pack_padded_sequence repeat_interleave tensor_split upsample_bilinear2d "
    "upsample_nearest1d upsample_nearest2d" },
  { "torch.aten", "as", "__lshift__ __rshift__ bitwise_left_shift bitwise_right_shift" },
  { "torch.aten", "ai", "_unsafe_index index masked_select take" },
  { "torch.aten", "-i-*", "cross_entropy_loss max_unpool2d max_unpool3d nll_loss_forward" },
  { "torch.aten", "asi-", "gather index_select" },
  { "torch.aten", "aia-", "_unsafe_index_put index_put" },
  { "torch.aten", "asia-*", "index_add index_copy scatter scatter_add scatter_reduce" },
  { "torch.aten", "d-*", "dequantize embedding" },
  { "torch.aten", "d-s-*", "_embedding_bag embedding_bag" },
  { "torch.aten", "ddd-*",
    "_make_per_channel_quantized_tensor _make_per_tensor_quantized_tensor quantize_per_channel" },
  { "torch", "ddd-*",
    "linear_params.create per_tensor_affine.create quantized.linear "
    "quantized_decomposed.dequantize_per_channel quantized_decomposed.dequantize_per_tensor" },
  { "torch.aten", "d*", "_int_mm addmm baddbmm bilinear bmm linear matmul mm mv prelu" },
  { "torch.aten", "ddds*",
    "_convolution conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d "
    "convolution" },

  /* TOSA, from its specification. Before version 1.0 the later operands were attributes. */
  { "tosa", "p", "cast identity" },
  { "tosa", "ps", "reshape transpose" },
  { "tosa", "a*", "abs add clamp concat int_div intdiv maximum minimum negate sub" },
  { "tosa", "aas", "mul" },
  { "tosa", "-aa", "select" },
  { "tosa", "as", "arithmetic_right_shift logical_left_shift logical_right_shift tile" },
  { "tosa", "as-", "pad" },
  { "tosa", "ass", "slice" },
  { "tosa", "ai", "gather" },
  { "tosa", "aia", "scatter" },
  { "tosa", "-s*", "max_pool2d_adaptive resize" },
  { "tosa", "---s*", "avg_pool2d_adaptive" },
  { "tosa", "s*",
    "add_shape concat_shape div_ceil_shape div_floor_shape mul_shape slice_shape sub_shape" },
  { "tosa", "d-s--", "rescale" },
  { "tosa", "d-s", "apply_scale" },
  { "tosa", "d*", "conv2d conv3d depthwise_conv2d fully_connected matmul transpose_conv2d" },
  { "tosa", "ddddds*", "conv2d_block_scaled" },

  /* StableHLO, from its specification. The rows serve MHLO and each version in VHLO too. */
  { "stablehlo", "p", "bitcast_convert broadcast broadcast_in_dim convert reshape transpose" },
  { "stablehlo", "ps", "dynamic_broadcast_in_dim dynamic_reshape" },
  { "stablehlo", "a*",
    "abs add clamp concatenate divide floor maximum minimum multiply negate pad remainder "
    "reverse slice subtract" },
  { "stablehlo", "-aa", "select" },
  { "stablehlo", "as*",
    "dynamic_slice real_dynamic_slice set_dimension_size shift_left shift_right_arithmetic "
    "shift_right_logical" },
  { "stablehlo", "aas*", "dynamic_pad dynamic_update_slice" },
  { "stablehlo", "ai", "gather torch_index_select" },
  { "stablehlo", "ais", "dynamic_gather" },
  { "stablehlo", "aia", "scatter" },
  { "stablehlo", "s", "case dynamic_iota" },
  { "stablehlo", "--s", "rng" },
  { "stablehlo", "d*",
    "batch_norm_inference batch_norm_training convolution dot dot_general einsum "
    "uniform_dequantize uniform_quantize" },
  { "stablehlo", "dds", "dynamic_conv" },
  { "chlo", "a*", "broadcast_add broadcast_divide broadcast_multiply broadcast_subtract" },
  { "chlo", "as",
    "broadcast_shift_left broadcast_shift_right_arithmetic broadcast_shift_right_logical" },
  { "chlo", "dds", "ragged_dot" },
  { "sdy", "p", "reshard sharding_constraint" },

  /* TensorFlow Lite, from the operations of its dialect. */
  { "tfl", "p", "bitcast cast densify squeeze" },
  { "tfl", "ps", "broadcast_to expand_dims reshape transpose" },
  { "tfl", "a*", "add concatenation div floor_div floor_mod maximum minimum mul pack sub unpack" },
  { "tfl", "-aa", "select select_v2" },
  { "tfl", "as*",
    "cumsum mirror_pad pad reduce_max reduce_min reduce_prod reverse_v2 right_shift slice "
    "split_v strided_slice sum tile" },
  { "tfl", "as-", "padv2" },
  { "tfl", "aas", "dynamic_update_slice" },
  { "tfl", "ai", "gather gather_nd" },
  { "tfl", "s*", "broadcast_args random_standard_normal random_uniform range" },
  { "tfl", "s-", "fill split" },
  { "tfl", "-s*",
    "arg_max arg_min batch_to_space_nd mean reduce_all reduce_any resize_bilinear "
    "resize_nearest_neighbor reverse_sequence rfft2d segment_sum space_to_batch_nd topk_v2" },
  { "tfl", "-s--", "one_hot sparse_to_dense" },
  { "tfl", "--s*", "non_max_suppression_v4 non_max_suppression_v5" },
  { "tfl", "s-s", "scatter_nd" },
  { "tfl", "-ss",
    "unsorted_segment_max unsorted_segment_min unsorted_segment_prod unsorted_segment_sum" },
  { "tfl", "-d", "embedding_lookup" },
  { "tfl", "d*",
    "basic_lstm batch_matmul conv_2d conv_3d depthwise_conv_2d dequantize fully_connected lstm "
    "prelu quantize svdf unidirectional_sequence_lstm" },
  { "tfl", "sd*", "conv_3d_transpose transpose_conv" },

  /* TensorFlow, from its raw operations. */
  { "tf", "p", "Cast Identity Squeeze" },
  { "tf", "ps", "BroadcastTo ExpandDims Reshape Transpose" },
  { "tf", "as*", "LeftShift MirrorPad Pad RightShift Slice SplitV StridedSlice Tile" },
  { "tf", "ais", "Gather GatherNd GatherV2" },
  { "tf", "d*", "BatchMatMulV2 BiasAdd Conv2D DepthwiseConv2dNative MatMul" },

  /* MLIR's own dialects. */
  { "builtin", "p", "unrealized_conversion_cast" },
  { "arith", "p",
    "bitcast extf extsi extui fptosi fptoui index_cast index_castui sitofp truncf trunci "
    "uitofp" },
  { "arith", "a*",
    "addf addi divf divsi divui maximumf maxsi maxui minimumf minsi minui mulf muli remsi "
    "remui subf subi" },
  { "arith", "-aa", "select" },
  { "arith", "as", "shli shrsi shrui" },
  { "bufferization", "p", "clone to_buffer to_memref to_tensor" },
  { "tensor", "p", "bitcast cast collapse_shape" },
  { "tensor", "ps*", "expand_shape reshape" },
  { "tensor", "a*", "concat from_elements" },
  { "tensor", "as*", "extract_slice pad" },
  { "tensor", "aas*", "insert_slice" },
  { "tensor", "ai*", "extract gather" },
  { "tensor", "aai", "scatter" },
  { "tensor", "s*", "empty" },
  { "memref", "p", "cast collapse_shape memory_space_cast transpose" },
  { "memref", "ps*", "expand_shape reinterpret_cast reshape" },
  { "memref", "as*", "subview" },
  { "memref", "ai*", "load" },
  { "memref", "s*", "alloc alloca" },
  { "vector", "p", "bitcast broadcast shape_cast transpose" },
  { "vector", "ai*", "extract gather load maskedload transfer_read" },
  { "vector", "aiii-", "scatter" },
  { "vector", "d*", "contract outerproduct" },
  { "linalg", "p-", "broadcast copy transpose" },
  { "linalg", "ps*", "pack unpack" },
  { "linalg", "e*", "generic" },
  { "linalg", "aa-", "add div max min mul sub" },
  { "linalg", "d*",
    "batch_matmul batch_matmul_transpose_b batch_matvec batch_mmt4d contract conv_1d_ncw_fcw "
    "conv_1d_nwc_wcf conv_2d_nchw_fchw conv_2d_nchw_fchw_q conv_2d_ngchw_gfchw "
    "conv_2d_ngchw_gfchw_q conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q conv_2d_nhwc_hwcf "
    "conv_2d_nhwc_hwcf_q conv_2d_nhwgc_gfhwc_q conv_3d_ncdhw_fcdhw conv_3d_ndhwc_dhwcf "
    "conv_3d_ndhwc_dhwcf_q depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc "
    "depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q "
    "dot matmul matmul_transpose_b matvec mmt4d quantized_batch_matmul quantized_matmul "
    "vecmat" },
  { "quant", "p", "scast" },
  { "quant", "d", "dcast qcast" },
  { "shape", "s*",
    "broadcast cstr_broadcastable from_extent_tensor num_elements to_extent_tensor" },
  { "ml_program", "p", "global_store" },
  { "emitc", "p", "cast load" },
  { "llvm", "p", "bitcast load" },
  { "llvm", "as", "ashr lshr shl" },
  { "spirv", "p", "Bitcast Load" },
  { "spirv", "as", "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical" },

  /* IREE, and torch-mlir's extension of linalg. */
  { "util", "p", "global.load.indirect global.store optimization_barrier" },
  { "flow", "ps*", "tensor.bitcast tensor.clone tensor.reshape tensor.transfer" },
  { "iree_linalg_ext", "aia*", "gather scatter" },
  { "iree_linalg_ext", "d*", "dequantize_affine quantize_affine" },
  { "tm_tensor", "aia", "scatter" },
  { 0 },
};

const MlattrAttributeRow mlattr_attribute_rows[] = {
  { MLATTR_ROLE_STRUCTURE, NULL,
    "case_values case_operand_segments operandSegmentSizes operand_segment_sizes "
    "resultSegmentSizes result_segment_sizes segment_sizes" },
  { MLATTR_ROLE_STRUCTURE, NULL,
    "base_dilations broadcast_dimensions broadcast_sizes dilations dimensions "
    "edge_padding_high edge_padding_low fft_length interior_padding lhs_dilation "
    "limit_indices operand_layouts padding permutation replica_groups result_layouts "
    "rhs_dilation slice_sizes source_target_pairs start_indices strides window_dilations "
    "window_dimensions window_reversal window_strides" },
  { MLATTR_ROLE_STRUCTURE,
    "cf.switch llvm.switch shape.const_shape spirv.Switch stablehlo.gather stablehlo.scatter "
    "stablehlo.dot_general tosa.const_shape vector.shuffle",
    NULL },
  { MLATTR_ROLE_EXECUTABLE,
    "gpu.binary hal.executable.binary hal.executable.source hal.executable.variant", NULL },
  { MLATTR_ROLE_EXECUTABLE, "util.buffer.constant vm.rodata vm.rodata.inline", NULL, "mime_type" },
  { MLATTR_ROLE_PASSED, NULL, "initial_value sparse_value torch.onnx.value value values" },
  { 0 },
};
