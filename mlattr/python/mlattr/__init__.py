# SPDX-License-Identifier: LGPL-2.1-or-later
"""MLIR's builtin types and attributes, and the weights in any MLIR file, without LLVM.

Names follow mlir.ir, without a Context. Start with load(), Type.parse() or DenseElementsAttr.get().
"""

from ._affine import (
    AffineAddExpr, AffineBinaryExpr, AffineCeilDivExpr, AffineConstantExpr, AffineDimExpr,
    AffineExpr, AffineFloorDivExpr, AffineMap, AffineMapAttr, AffineModExpr, AffineMulExpr,
    AffineSymbolExpr, IntegerSet, IntegerSetAttr, IntegerSetConstraint,
)
from ._arrays_in import as_view, from_dlpack
from ._attributes import (
    ArrayAttr, Attribute, BoolAttr, DictAttr, DictionaryAttr, DistinctAttr, FlatSymbolRefAttr,
    FloatAttr, IntegerAttr, OpaqueAttr, StridedLayoutAttr, StringAttr, SymbolRefAttr, TypeAttr,
    UnitAttr,
)
from ._base import Immutable
from ._builder import Builder
from ._calls import checked_function as _checked_function
from ._document import Constant, Document, Weights, load, load_safetensors, loads
from ._elements import (
    DenseArrayAttr, DenseBoolArrayAttr, DenseElementsAttr, DenseF32ArrayAttr, DenseF64ArrayAttr,
    DenseFPElementsAttr, DenseI16ArrayAttr, DenseI32ArrayAttr, DenseI64ArrayAttr, DenseI8ArrayAttr,
    DenseIntElementsAttr, DenseResourceElementsAttr, DenseStringElementsAttr, ElementsAttr,
    SparseElementsAttr,
)
from ._errors import (
    BadIndexError, Error, FileError, FilePermissionError, InvalidError, MissingFileError,
    MissingKeyError,
)
from ._files import (
    SaveStream, is_safetensors, load_npy, map_file, read_file, read_stream, save_npy,
)
from ._locations import CallSiteLoc, FileLineColLoc, FusedLoc, Location, NameLoc, UnknownLoc
from ._operations import Block, Operation, Region, SsaValue, Value
from ._overview import Overview
from ._shaped import (
    MemRefType, RankedTensorType, ShapedType, UnrankedMemRefType, UnrankedTensorType, VectorType,
)
from ._typelib import C as _C
from ._types import (
    BF16Type, ComplexType, F128Type, F16Type, F32Type, F64Type, F80Type, Float4E2M1FNType,
    Float6E2M3FNType, Float6E3M2FNType, Float8E3M4Type, Float8E4M3B11FNUZType, Float8E4M3FNType,
    Float8E4M3FNUZType, Float8E4M3Type, Float8E5M2FNUZType, Float8E5M2Type, Float8E8M0FNUType,
    FloatTF32Type, FloatType, FunctionType, IndexType, IntegerType, NoneType, OpaqueType, TupleType,
    Type,
)
from ._view import Statistics, View

AffineKind = _C.AffineKind
DataError = _C.DataError
FileFormat = _C.FileFormat
FloatFormat = _C.FloatFormat
Signedness = _C.Signedness
Storage = _C.Storage

BYTECODE_VERSION: int = _C.BYTECODE_VERSION
MAX_AFFINE_INPUTS: int = _C.MAX_AFFINE_INPUTS
MAX_ALIGNMENT: int = _C.MAX_ALIGNMENT
MAX_ELEMENT_WIDTH: int = _C.MAX_ELEMENT_WIDTH
MAX_EQUAL_INDICES: int = _C.MAX_EQUAL_INDICES
MAX_EXPANSION: int = _C.MAX_EXPANSION
MAX_INTEGER_WIDTH: int = _C.MAX_INTEGER_WIDTH
MAX_NAME_LENGTH: int = _C.MAX_NAME_LENGTH
MAX_NESTING: int = _C.MAX_NESTING
MAX_OPAQUE_NESTING: int = _C.MAX_OPAQUE_NESTING
MAX_RANK: int = _C.MAX_RANK
DYNAMIC = None

MLIRError = Error
data_error_quark = _C.data_error_quark
escape_text = _checked_function(_C.escape_text)
format_element = _checked_function(_C.format_element)
storage_to_string = _checked_function(_C.storage_to_string)

__all__ = [
    "AffineAddExpr", "AffineBinaryExpr", "AffineCeilDivExpr", "AffineConstantExpr", "AffineDimExpr",
    "AffineExpr", "AffineFloorDivExpr", "AffineKind", "AffineMap", "AffineMapAttr", "AffineModExpr",
    "AffineMulExpr", "AffineSymbolExpr", "ArrayAttr", "Attribute", "BF16Type", "BYTECODE_VERSION",
    "BadIndexError", "Block", "BoolAttr", "Builder", "CallSiteLoc", "ComplexType", "Constant",
    "DYNAMIC", "DataError", "DenseArrayAttr", "DenseBoolArrayAttr", "DenseElementsAttr",
    "DenseF32ArrayAttr", "DenseF64ArrayAttr", "DenseFPElementsAttr", "DenseI16ArrayAttr",
    "DenseI32ArrayAttr", "DenseI64ArrayAttr", "DenseI8ArrayAttr", "DenseIntElementsAttr",
    "DenseResourceElementsAttr", "DenseStringElementsAttr", "DictAttr", "DictionaryAttr",
    "DistinctAttr", "Document", "ElementsAttr", "Error", "F128Type", "F16Type", "F32Type",
    "F64Type", "F80Type", "FileError", "FileFormat", "FileLineColLoc", "FilePermissionError",
    "FlatSymbolRefAttr", "Float4E2M1FNType", "Float6E2M3FNType", "Float6E3M2FNType",
    "Float8E3M4Type", "Float8E4M3B11FNUZType", "Float8E4M3FNType", "Float8E4M3FNUZType",
    "Float8E4M3Type", "Float8E5M2FNUZType", "Float8E5M2Type", "Float8E8M0FNUType", "FloatAttr",
    "FloatFormat", "FloatTF32Type", "FloatType", "FunctionType", "FusedLoc", "Immutable",
    "IndexType", "IntegerAttr", "IntegerSet", "IntegerSetAttr", "IntegerSetConstraint",
    "IntegerType", "InvalidError", "Location", "MAX_AFFINE_INPUTS", "MAX_ALIGNMENT",
    "MAX_ELEMENT_WIDTH", "MAX_EQUAL_INDICES", "MAX_EXPANSION", "MAX_INTEGER_WIDTH",
    "MAX_NAME_LENGTH", "MAX_NESTING", "MAX_OPAQUE_NESTING", "MAX_RANK",
    "MLIRError", "MemRefType", "MissingFileError", "MissingKeyError", "NameLoc", "NoneType",
    "OpaqueAttr", "OpaqueType", "Operation", "Overview", "RankedTensorType", "Region", "SaveStream",
    "ShapedType", "Signedness", "SparseElementsAttr", "SsaValue", "Statistics", "Storage",
    "StridedLayoutAttr", "StringAttr", "SymbolRefAttr", "TupleType", "Type", "TypeAttr", "UnitAttr",
    "UnknownLoc", "UnrankedMemRefType", "UnrankedTensorType", "Value", "VectorType", "View",
    "Weights", "as_view", "data_error_quark", "escape_text", "format_element", "from_dlpack",
    "is_safetensors", "load", "load_npy", "load_safetensors", "loads", "map_file", "read_file",
    "read_stream", "save_npy", "storage_to_string",
]
