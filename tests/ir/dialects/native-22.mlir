// Native properties beside attributes and segments.
func.func @f(%i: index, %p: !ptr.ptr<#ptr.generic_space>, %wide: i64) {
  %apart = affine.linearize_index disjoint [%i, %i] by (%i, 4) : index
  %any = affine.linearize_index [%i, %i] by (3, 4) : index
  %next = ptr.ptr_add nuw %p, %i : !ptr.ptr<#ptr.generic_space>, index
  %gap = ptr.ptr_diff nsw %p, %next : !ptr.ptr<#ptr.generic_space> -> i64
  %value = ptr.load volatile %p atomic syncscope("agent") acquire nontemporal alignment = 256 : !ptr.ptr<#ptr.generic_space> -> i32
  ptr.store %value, %next : i32, !ptr.ptr<#ptr.generic_space>
  %narrow = llvm.trunc %wide overflow<nuw> : i64 to i8
  return
}
