# SPDX-License-Identifier: LGPL-2.1-or-later
"""Types and attributes under mlir.ir's names."""

import copy
import pickle
from collections.abc import Mapping

import gi
import mlattr as m
import pytest
from gi.repository import GLib, Mlattr

d0, d1, s0 = m.AffineExpr.get_dim(0), m.AffineExpr.get_dim(1), m.AffineExpr.get_symbol(0)
unit, nowhere = m.UnitAttr.get(), m.Location.unknown()

BUILT = [
    (m.IntegerType.get_signless(7), "i7"),
    (m.IntegerType.get_signed(8), "si8"),
    (m.IntegerType.get_unsigned(128), "ui128"),
    (m.IndexType.get(), "index"),
    (m.NoneType.get(), "none"),
    (m.BF16Type.get(), "bf16"),
    (m.Float8E4M3B11FNUZType.get(), "f8E4M3B11FNUZ"),
    (m.ComplexType.get("f32"), "complex<f32>"),
    (m.TupleType.get_tuple(["i32", m.F32Type.get()]), "tuple<i32, f32>"),
    (m.TupleType.get_tuple([]), "tuple<>"),
    (m.FunctionType.get(["i1"], []), "(i1) -> ()"),
    (m.OpaqueType.get("my", "thing<1>"), "!my.thing<1>"),
    (m.RankedTensorType.get([2, None], "f32", unit), "tensor<2x?xf32, unit>"),
    (m.UnrankedTensorType.get("i8"), "tensor<*xi8>"),
    (m.VectorType.get([2, 4], "f32", scalable_dims=[1]), "vector<2x[4]xf32>"),
    (m.VectorType.get([2, 4], "f32", scalable=[True, False]), "vector<[2]x4xf32>"),
    (
        m.MemRefType.get([2], "i8", m.StridedLayoutAttr.get(None, [3])),
        "memref<2xi8, strided<[3], offset: ?>>",
    ),
    (m.UnrankedMemRefType.get("i8", m.IntegerAttr.get("i64", 3)), "memref<*xi8, 3>"),
    (unit, "unit"),
    (m.BoolAttr.get(True), "true"),
    (m.IntegerAttr.get("i128", -(2**100)), f"{-2**100} : i128"),
    (m.FloatAttr.get_f32(1.5), "1.500000e+00 : f32"),
    (m.StringAttr.get("a\0é"), r'"a\00\C3\A9"'),
    (m.StringAttr.get_typed("i8", b"\xff"), r'"\FF" : i8'),
    (m.TypeAttr.get("i3"), "i3"),
    (m.SymbolRefAttr.get(["a", "b"]), "@a::@b"),
    (m.FlatSymbolRefAttr.get("a"), "@a"),
    (m.ArrayAttr.get([unit]) + [unit], "[unit, unit]"),
    (m.DictAttr.get({"b": unit, "a": m.BoolAttr.get(False)}), "{a = false, b}"),
    (m.DenseI8ArrayAttr.get([1, 2]) + [3], "array<i8: 1, 2, 3>"),
    (m.DenseBoolArrayAttr.get([True]), "array<i1: true>"),
    (m.DenseI64ArrayAttr.get([]), "array<i64>"),
    (m.StridedLayoutAttr.get_fully_dynamic(2), "strided<[?, ?], offset: ?>"),
    (m.DistinctAttr.get(0, m.BoolAttr.get(True)), "distinct[0]<true>"),
    (m.OpaqueAttr.get("my", b"flag", "i8"), "#my.flag : i8"),
    (
        m.AffineMapAttr.get(m.AffineMap.get(2, 1, [d0 * 4 + s0, d1 // 2, 1 - d0 % 3])),
        "affine_map<(d0, d1)[s0] -> (d0 * 4 + s0, d1 floordiv 2, -(d0 mod 3) + 1)>",
    ),
    (m.AffineMap.get_permutation([1, 0]), "affine_map<(d0, d1) -> (d1, d0)>"),
    (m.IntegerSet.get(1, 0, [d0 - 1], [False]), "affine_set<(d0) : (d0 - 1 >= 0)>"),
    (m.Location.file("a.py", 1, 2), 'loc("a.py":1:2)'),
    (m.Location.callsite(m.Location.name("f"), [nowhere]), 'loc(callsite("f" at unknown))'),
    (m.NameLoc.get("a", m.FileLineColLoc.get("b", 1, 2)), 'loc("a"("b":1:2))'),
    (m.CallSiteLoc.get(m.UnknownLoc.get(), [nowhere]), "loc(callsite(unknown at unknown))"),
    (m.Location.fused(map(m.Location.name, "ab")), 'loc(fused["a", "b"])'),
    (m.DenseElementsAttr.get_splat("tensor<2xi4>", -3), "dense<-3> : tensor<2xi4>"),
    (
        m.DenseElementsAttr.get_splat("vector<2xf16>", m.FloatAttr.get("f16", 2)),
        "dense<2.000000e+00> : vector<2xf16>",
    ),
    (
        m.DenseStringElementsAttr.get(["a", "b"], "tensor<2x!my.s>"),
        'dense<["a", "b"]> : tensor<2x!my.s>',
    ),
    (
        m.SparseElementsAttr.get("tensor<2x3xi8>", [[0, 1], [1, 2]], [5, 6]),
        "sparse<[[0, 1], [1, 2]], [5, 6]> : tensor<2x3xi8>",
    ),
]


@pytest.mark.parametrize("value, text", BUILT, ids=[text for _, text in BUILT])
def test_a_built_value_is_the_parsed_one(value, text):
    parsed = (m.Type if isinstance(value, m.Type) else m.Attribute).parse(text)
    assert str(value) == text
    assert type(parsed) is type(value) is getattr(m, type(value).__name__)
    assert parsed == value and not parsed != value and hash(parsed) == hash(value)
    assert copy.copy(value) is copy.deepcopy(value) is value
    for protocol in (2, 5):
        assert pickle.loads(pickle.dumps(value, protocol)) == value


def test_the_package_has_the_whole_introspected_api():
    infos = gi.Repository.get_default().get_infos("Mlattr")
    names = {info.get_name() for info in infos if not info.get_name().endswith(("Class", "Func"))}
    assert names - set(dir(m)) == set()

    classes = [name for name in names if hasattr(getattr(Mlattr, name), "props")]
    assert len(classes) > 50
    for name in classes:
        plain = getattr(Mlattr, name)
        assert issubclass(getattr(m, name), plain) and plain.__gtype__.pytype is plain


def test_constants():
    assert (Mlattr.DYNAMIC, m.DYNAMIC) == (-(2**53 - 1), None)
    assert (m.MAX_RANK, m.MAX_INTEGER_WIDTH, m.BYTECODE_VERSION) == (64, 2**24 - 1, 6)


def test_casts_check_and_return_their_argument():
    complex_type, f32 = m.Type.parse("complex<f32>"), m.Type.parse("f32")
    assert m.ComplexType(complex_type) is complex_type and m.F32Type(f32) is f32
    assert isinstance(f32, m.F32Type) and not isinstance(f32, m.F16Type)
    assert m.ComplexType.isinstance(complex_type) and not m.ComplexType.isinstance(f32)
    assert isinstance(m.Attribute.parse("dense<1> : tensor<i8>"), m.DenseIntElementsAttr)
    for cast in (m.ComplexType, m.F16Type, m.Attribute, m.DenseFPElementsAttr):
        with pytest.raises(ValueError, match="cannot cast"):
            cast(f32)


def test_getters():
    memref = m.MemRefType.get([10, None], "i32")
    assert (memref.shape, memref.rank, memref.has_static_shape) == ([10, None], 2, False)
    assert memref.is_dynamic_dim(1) and memref.get_dim_size(0) == 10
    assert memref.strides_and_offset == ([None, 1], 0)
    assert memref.layout.is_identity and memref.memory_space is None
    assert m.MemRefType("memref<2x3xf32>").byte_extent == (0, 24)
    assert m.Type.parse("tuple<i1, f32>").get_type(1).width == 32
    assert m.Type.parse("vector<2x[4]xi8>").scalable_dims == [False, True]
    assert m.Attribute.parse("unit").type == m.NoneType.get()
    assert m.Attribute.parse("-0.0 : f16").bits == 0x8000
    assert m.Attribute.parse('loc("a":1:2 to 3:4)').end_col == 4
    assert (d0 + 3).rhs.value == 3 and isinstance(d0 + 3, m.AffineAddExpr)


def test_subviews():
    source = m.MemRefType.get([10, 10], "i32")
    row = source.subview([1, None], [1, 3], [1, 2], drop=[0])
    assert str(row) == "memref<3xi32, strided<[2], offset: ?>>"
    source.verify_subview([1, None], [1, 3], [1, 2], row)
    with pytest.raises(ValueError, match=r"strided<\[10, 1\], offset: 11>"):
        source.verify_subview([1, 1], [3, 3], [1, 1], "memref<3x3xi32>")


def test_integers_of_any_size():
    huge = -(10**5000)
    assert m.IntegerAttr.get("si20000", huge).value == huge
    assert int(m.IntegerAttr.get("ui64", 2**64 - 1)) == 2**64 - 1


def test_containers():
    array = m.Attribute.parse("[1, 2, 3]")
    assert [int(item) for item in array[::-2]] == [3, 1] and array[-1].value == len(array) == 3
    entries = m.DictAttr.get({"a\0b": unit, "a": array})
    assert isinstance(entries, Mapping) and dict(entries) == {"a": array, "a\0b": unit}
    assert entries.get("missing", 5) == 5 and "a\0c" not in entries
    assert entries[0] == array.get_named("a")
    assert (entries[-1].name, entries[1].attr) == ("a\0b", unit)
    assert entries.get(0) is None and 0 not in entries


@pytest.mark.parametrize(
    "text, shown",
    [
        ("dense<[[0.1, 0x7FC00000]]> : tensor<1x2xf32>", "[0.1, nan]"),
        (f"dense<{list(range(1000))}> : tensor<1000xi32>", "[0, 1, 2, ..., 997, 998, 999]"),
        ("dense<(1.0, -2.0)> : tensor<complex<f16>>", "[1-2j]"),
        ("dense<> : tensor<0xi8>", "[]"),
        (f"dense<{10**99}> : tensor<i400>", f"[{10**19}...]"),
        ("sparse<[[1]], [5]> : tensor<1099511627776xi8>", "[0, 5, 0, ..., 0, 0, 0]"),
    ],
    ids=range(6),
)
def test_repr_is_short_and_shows_numbers(text, shown):
    value = m.Attribute.parse(text)
    assert repr(value) == f"{type(value).__name__}({shown} : {value.type})"


def test_repr_of_a_resource_without_data_is_its_text():
    text = "dense_resource<gone> : tensor<2xf32>"
    assert repr(m.Attribute.parse(text)) == f"DenseResourceElementsAttr({text})"


@pytest.mark.parametrize(
    "kind, source",
    [
        (ValueError, "m.Type.parse('i32\\0 junk')"),
        (ValueError, "m.Attribute.parse(text='1\\0')"),
        (ValueError, "m.ComplexType.get('index')"),
        (ValueError, "m.ComplexType.get('f3 2')"),
        (ValueError, "m.IntegerType.get_signless(-1)"),
        (ValueError, "m.MemRefType.get([2**64], 'i8')"),
        (ValueError, "m.StridedLayoutAttr.get(Mlattr.DYNAMIC, [])"),
        (ValueError, "m.Type.parse('tuple<i1>').get_type(-1)"),
        (ValueError, "m.Type.parse('tensor<*xi1>').shape"),
        (ValueError, "m.VectorType.get([2], 'i8', scalable_dims=[1])"),
        (ValueError, "m.BoolAttr.get(2)"),
        (ValueError, "m.FloatAttr.get('f32', 2**24 + 1)"),
        (ValueError, "m.FloatAttr.get('f64', 2**53 + 1)"),
        (ValueError, "m.FloatAttr.get('f16', 1e9)"),
        (IndexError, "m.Attribute.parse('[1]')[1]"),
        (IndexError, "m.Attribute.parse('array<i8: 1>')[-2]"),
        (IndexError, "m.Attribute.parse('dense<1> : tensor<2xi8>')[2**70]"),
        (IndexError, "m.Attribute.parse('{a}')[1]"),
        (KeyError, "m.Attribute.parse('{a}')['b']"),
        (FileNotFoundError, "m.load('no/such/file')"),
        (FileNotFoundError, "m.load('no/such/file', mmap=True)"),
    ],
)
def test_errors_are_both_kinds(kind, source):
    with pytest.raises(kind) as raised:
        eval(source)
    again = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(again, GLib.Error) and isinstance(again, kind)
    assert str(again) == raised.value.message


def test_errors_have_codes():
    with pytest.raises(m.Error) as raised:
        m.Type.parse("tensor<")
    assert raised.value.matches(m.data_error_quark(), m.DataError.SYNTAX)


@pytest.mark.parametrize(
    "source",
    [
        "m.MemRefType.get([2.7], 'i8')",
        "m.MemRefType.get(b'23', 'i8')",
        "m.IntegerType.get_signless(8.5)",
        "m.IntegerAttr.get('i8', 1.5)",
        "m.IntegerAttr.new('i64', None)",
        "m.SymbolRefAttr.get('name')",
        "m.MemRefType()",
        "reversed(m.Attribute.parse('{a}'))",
    ],
)
def test_nothing_is_coerced(source):
    with pytest.raises(TypeError):
        eval(source)


def test_a_dictionary_names_the_entry_that_is_no_attribute():
    with pytest.raises(TypeError, match="'value' must be an Attribute, not int"):
        m.Operation.create("a.b", attributes={"value": 6})
