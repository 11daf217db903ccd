// The flags of llvm's arithmetic are native properties, which MLIR 19 and 22 print differently.
llvm.func @flags(%n: i32, %p: !llvm.ptr) -> i32 {
  %plain = llvm.add %n, %n : i32
  %signed = llvm.sub %n, %plain overflow<nsw> : i32
  %unsigned = llvm.mul %n, %signed overflow<nuw> {x.note} : i32
  %both = llvm.shl %n, %unsigned overflow<nsw, nuw> : i32
  %next = llvm.getelementptr inbounds %p[%both, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x i32>
  %value = llvm.load volatile %next {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return %value : i32
}
