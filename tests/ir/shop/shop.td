// A dialect that mlattr does not know, with each kind of property.
include "mlir/IR/OpBase.td"
include "mlir/IR/Properties.td"

def Shop : Dialect {
  let name = "shop";
  let cppNamespace = "::shop";
}

def WeightsOp : Op<Shop, "weights"> {
  let arguments = (ins ElementsAttr:$values, OptionalAttr<StrAttr>:$label, UnitAttr:$frozen,
                       DefaultValuedAttr<I32Attr, "4">:$bits);
  let results = (outs AnyType);
}

def SplitOp : Op<Shop, "split", [AttrSizedOperandSegments, AttrSizedResultSegments]> {
  let arguments = (ins Variadic<AnyType>:$left, Optional<AnyType>:$middle, Variadic<AnyType>:$right,
                       TypeAttr:$unit, I64Prop:$axis, OptionalAttr<ArrayAttr>:$tags);
  let results = (outs Variadic<AnyType>:$heads, Variadic<AnyType>:$tails);
}

def TuneOp : Op<Shop, "tune"> {
  let arguments = (ins StringProp:$goal, I32Prop:$offset, BoolProp:$exact, UnitProp:$eager,
                       OptionalProp<I64Prop>:$limit, IntArrayProp<I64Prop>:$steps,
                       ArrayProp<StringProp>:$notes);
}

def EndOp : Op<Shop, "end">;
