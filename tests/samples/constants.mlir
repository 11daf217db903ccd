// Each way that a file can hold a constant. dense<[9, 9]> : tensor<2xi32> here is none.
#table = dense<[3, 1, 4, 1, 5]> : tensor<5xi16>
module @constants attributes {x.note = "dense<1> : tensor<i8> in a string is none either", x.table = #table} {
  memref.global "private" constant @weight : memref<2x3xf32> = dense<[[0.5, -1.5, 2.25], [4.0, 0x7FC00000, 0xFF800000]]>
  memref.global @twin : memref<4xi32> = dense<[7001, 7002, 7003, 7004]>
  memref.global @other_twin : memref<4xi32> = dense<[7001, 7002, 7003, 7004]>
  memref.global @"gewicht ü" : memref<2xf16> = dense<"0x003C0040">
  ml_program.global private @state(dense<[1.0, 2.0]> : tensor<2xbf16>) : tensor<2xbf16>
  func.func @main() -> tensor<2x2xf32> {
    %ones = arith.constant dense<1.0> : tensor<2x2xf32> loc("ones")
    %mask = arith.constant dense<[true, false, true, true, false, false, true, false, true]> : tensor<9xi1> loc("mask")
    %few = arith.constant sparse<[[0, 1], [2, 2]], [5, -6]> : tensor<3x3xi64> loc("few")
    %0 = arith.constant dense_resource<blob> : tensor<3xi32>
    %1 = arith.constant dense_resource<absent> : tensor<8xf32>
    %waves = arith.constant dense<[(1.0, -1.0), (0.0, 2.0)]> : tensor<2xcomplex<f32>> loc("waves")
    %nibbles = arith.constant dense<[-8, 7, 0]> : tensor<3xi4> loc("nibbles")
    %words = "x.strings"() {value = dense<["a", "b\0A"]> : tensor<2x!x.string>} : () -> i32 loc("words")
    %cst = arith.constant dense<[1, 2]> : vector<2xi8>
    return %ones : tensor<2x2xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000A000000140000001E000000"
    }
  }
#-}
