#transposed = affine_map<(d0, d1) -> (d1, d0)>
!row = memref<?xf32, strided<[1], offset: ?>>
module @program attributes {x.map = #x.wrap<#transposed, !row>} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 64 : i64}
  memref.global @scratch : memref<8xf32> = uninitialized
  func.func private @external(i32 {x.role = "count"}) -> (f32 {x.unit})
  func.func @slice(%n: index {x.size} loc("a.py":1:2), %flag: i1) -> index attributes {x.entry} {
    %c2 = arith.constant 2 : index
    %buffer = memref.alloc(%n) {alignment = 16 : i64} : memref<10x?xf32>
    %row = memref.subview %buffer[%c2, 0] [1, %n] [1, 1] : memref<10x?xf32> to !row loc("row")
    %table = memref.get_global @table : memref<2xi32>
    %pair:2, %last = "x.three"(%row) ({
    ^entry(%inner: i32):
      "x.use"(%later, %inner, %n) : (f32, i32, index) -> ()
      %later = "x.make"() : () -> f32
    }, {
    }) {x.kind = distinct[7]<>} : (!row) -> (index, i8, f16)
    "cf.cond_br"(%flag, %pair#0)[^done, ^loop] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1, index) -> ()
  ^loop:
    "cf.br"(%c2)[^done] : (index) -> ()
  ^done(%result: index):
    return %result : index
  }
}
