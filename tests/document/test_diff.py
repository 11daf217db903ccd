# SPDX-License-Identifier: LGPL-2.1-or-later
"""A model equals each of its forms, and differs from each change to it."""

import itertools
import json
import re
import subprocess
from pathlib import Path

import mlattr
import numpy as np
import pytest

MODEL = """
#shift = affine_map<(d0) -> (d0 + 1)>
!q = !quant.uniform<i8:f32, 0.5>
memref.global @table : memref<3xi16> = dense<[1, 2, 3]>
func.func private @f(f32) -> f32
func.func private @g(f32) -> f32
func.func @main(%x: f32, %y: f32, %c: i1, %i: index, %m: tensor<2x2xf32>) -> f32 {
  %one = arith.constant 1.5 : f32
  %first = arith.constant dense_resource<p> : tensor<2x2xf32>
  %second = arith.constant dense_resource<q> : tensor<2x2xf32>
  %stored = "x.constant"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2x!q>
  %spare = tensor.empty() : tensor<7xf32>
  %two:2 = "x.two"() {x.b = 2, x.a = "text"} : () -> (f32, f32)
  %sum = arith.subf %x, %one {x.weight = 0.25 : f32, x.flag} : f32
  %next = affine.apply #shift(%i)
  %product = linalg.matmul ins(%first, %second : tensor<2x2xf32>, tensor<2x2xf32>)
      outs(%m : tensor<2x2xf32>) -> tensor<2x2xf32>
  %turned = linalg.transpose ins(%m : tensor<2x2xf32>) outs(%m : tensor<2x2xf32>)
      permutation = [1, 0]
  scf.if %c {
    "x.effect"(%two#0) : (f32) -> ()
  } else {
  }
  %total = scf.for %k = %i to %next step %i iter_args(%acc = %sum) -> (f32) {
    %more = func.call @f(%acc) : (f32) -> f32
    scf.yield %more : f32
  }
  cf.cond_br %c, ^left, ^right
^left:
  return %total : f32
^right:
  return %y : f32
}
{-# dialect_resources: { builtin: {
  p: "0x040000000000803F000000400000404000008040",
  q: "0x040000000000A0400000C0400000E04000000041" } } #-}
"""

# What is replaced, by what, and a word of the report.
CHANGES = {
    "element": ("[1, 2, 3]", "[1, 2, 4]", "table: 1 of 3 elements"),
    "blob": ("0000A040", "0000A140", "q: 1 of 4 elements"),
    "places of weights": ("<p> : tensor<2x2xf32>\n  %second = arith.constant dense_resource<q>",
                          "<q> : tensor<2x2xf32>\n  %second = arith.constant dense_resource<p>",
                          "p (now q)"),
    "scale": ("f32, 0.5>", "f32, 0.25>", "2.500000e-01"),
    "scalar": ("1.5 : f32", "2.5 : f32", "2.500000e+00"),
    "operation": ("arith.subf", "arith.divf", "arith.divf"),
    "added operation": ("  %next =", '  "x.more"() : () -> ()\n  %next =', "added   x.more"),
    "argument": ("subf %x,", "subf %y,", "other operands"),
    "use after a loop": ("return %total", "return %sum", "other operands"),
    "attribute": ("0.25 : f32", "0.75 : f32", "'x.weight'"),
    "string": ('"text"', '"te xt"', "'x.a'"),
    "type": ("7xf32", "8xf32", "xf32>"),
    "argument's type": ("@g(f32)", "@g(f16)", "f16"),
    "order of functions": ("@f(f32) -> f32\nfunc.func private @g",
                           "@g(f32) -> f32\nfunc.func private @f", "it has moved"),
    "name": ("@main", "@other", "main"),
}

# Only the dialect knows which attribute, operand or region custom syntax means by these.
SPELLED_CHANGES = {
    "one of several results": ("%two#0", "%two#1", "other operands"),
    "order of operands": ("subf %x, %one", "subf %one, %x", "other operands"),
    "successors": ("^left, ^right", "^right, ^left", "other operands"),
    "callee": ("call @f", "call @g", "func.call"),
    "operand in a loop": ("yield %more", "yield %acc", "scf.yield"),
    "map": ("d0 + 1", "d0 + 2", "d0 + 2"),
    "keyword's list": ("[1, 0]", "[0, 1]", "linalg.transpose"),
    "flag": (", x.flag", "", "'x.flag' was removed"),
    "branch": ('"x.effect"(%two#0) : (f32) -> ()\n  } else {',
               '} else {\n"x.effect"(%two#0) : (f32) -> ()', "x.effect"),
}

FORMS = {
    "printed": ["--mlir-print-debuginfo"],
    "generic": ["--mlir-print-op-generic"],
    "bytecode 4": ["--emit-bytecode", "--emit-bytecode-version=4"],
    "bytecode 6": ["--emit-bytecode"],
}


def is_custom(form):
    return form in ("written", "printed")


@pytest.fixture(scope="module")
def models(mlir_opt, tmp_path_factory):
    """The model, under None, and each change to it, in each form."""
    texts = {None: MODEL}
    for name, (old, new, _) in (CHANGES | SPELLED_CHANGES).items():
        assert MODEL.count(old) == 1, name
        texts[name] = MODEL.replace(old, new)

    made = {(name, "written"): mlattr.loads(text) for name, text in texts.items()}
    path, marker = tmp_path_factory.mktemp("diff") / "out", "// the next model"
    for form, options in FORMS.items():
        mlir_opt(*options, f"--split-input-file={marker}", f"--output-split-marker={marker}",
                 "-o", path, text=f"\n{marker}\n".join(texts.values()))
        for name, data in zip(texts, path.read_bytes().split(f"{marker}\n".encode()), strict=True):
            made[name, form] = mlattr.loads(data)
    return made


PAIRS = list(itertools.product(["written", *FORMS], repeat=2))


@pytest.mark.parametrize("a, b", PAIRS)
def test_forms_are_the_same(models, a, b):
    found = mlattr.diff(models[None, a], models[None, b])
    assert not found, str(found)
    assert found.is_same == found.is_complete == (is_custom(a) == is_custom(b))
    assert ("not compared" in found.summary) != found.is_complete


@pytest.mark.parametrize("change", CHANGES | SPELLED_CHANGES)
def test_a_change_is_found(models, change):
    for a, b in PAIRS:
        found = mlattr.diff(models[None, a], models[change, b])
        if change in SPELLED_CHANGES and is_custom(a) != is_custom(b):
            assert not found.is_same
            continue
        assert found.verdict == mlattr.Verdict.DIFFERENT, (a, b)
        assert len(found.changes) <= 4, (a, b, str(found))
        if (a, b) == ("bytecode 6", "bytecode 6"):
            assert (CHANGES | SPELLED_CHANGES)[change][2] in str(found)


@pytest.mark.parametrize("change", CHANGES)
def test_constants_only(models, change):
    found = mlattr.diff(models[None, "written"], models[change, "bytecode 6"], constants_only=True)
    assert found.is_same != (change in ("element", "blob", "scale"))
    assert "not compared: the program" in found.summary


IMPLIED = """
func.func private @declared(%i: index) attributes {}
func.func @f(%n: index, %m: memref<4xindex>, %v: vector<4xf32>, %k: vector<4xi1>) {
  %t = scf.index_switch %n -> tensor<2xi8>
  case 1 {
    %a = arith.constant dense<[1, 2]> : tensor<2xi8>
    scf.yield %a : tensor<2xi8>
  }
  default {
    %b = arith.constant dense<[3, 4]> : tensor<2xi8>
    scf.yield %b : tensor<2xi8>
  }
  affine.for %i = 0 to 10 {
  }
  scf.forall (%i) in (%n) {
    func.call @declared(%i) : (index) -> ()
  }
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  }
  scf.for %i = %n to %n step %n {
    scf.yield
  }
  linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"], x.y}
      outs(%m : memref<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  %sum = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 }
      : vector<4xi1> -> f32
  return
}
llvm.func @g(%p: !llvm.ptr) {
  llvm.return
}
"""


def test_what_custom_syntax_implies(mlir_opt, tmp_path):
    forms = {"written": mlattr.loads(IMPLIED)}
    for form, options in FORMS.items():
        mlir_opt(*options, "-o", tmp_path / "out", text=IMPLIED)
        forms[form] = mlattr.loads((tmp_path / "out").read_bytes())

    for a, b in PAIRS:
        found = mlattr.diff(forms[a], forms[b])
        assert not found and found.is_same == (is_custom(a) == is_custom(b)), (a, b, str(found))
    assert {form.info().operations["linalg.index"] for form in forms.values()} == {1}


def diff(a, b, **options):
    return mlattr.diff(mlattr.loads(a), mlattr.loads(b), **options)


def layers(*numbers):
    return "".join(f"%{i} = my.constant dense<[{n}.0, 0.5]> : tensor<2xf32>\nmy.layer %{i} [{n}]\n"
                   for i, n in enumerate(numbers))


def test_an_added_layer_does_not_shift_the_others():
    found = diff(layers(1, 2, 3, 4), layers(1, 2, 9, 3, 4))
    operation, constant = found.changes
    assert operation.kind == constant.kind == mlattr.ChangeKind.ADDED
    assert (operation.subject, np.asarray(constant.after.value)[0]) == ("my.layer (line 6)", 9)


def test_a_new_operation_is_one_line():
    line = '%{} = torch.operator "onnx.{}"(%{}) : (f32) -> f32\n'.format
    start = "%a = my.input : f32\n%b = my.input : f32\n"
    before = start + line("c", "Erf", "a") + line("d", "Relu", "c")
    for after, subject in [
        (line("c", "Erf", "a") + line("n", "Neg", "c") + line("d", "Relu", "n"), "Neg (line 4)"),
        (line("n", "Erf", "b") + line("c", "Erf", "a") + line("d", "Relu", "c"), "Erf (line 3)"),
    ]:
        assert list(map(str, diff(before, start + after).changes)) == [f"added   onnx.{subject}"]


def test_the_options_of_a_new_operation_get_no_line():
    before = "%a = my.input : f32\n"
    after = before + "my.use %a {dims = dense<[1, 0]> : tensor<2xi64>}"
    assert list(map(str, diff(before, after).changes)) == ["added   my.use (line 2)"]
    assert list(map(str, diff(after, before).changes)) == ["removed my.use (line 2)"]
    assert len(diff(before, after, constants_only=True).changes) == 1


def test_a_weight_is_found_by_its_data():
    """Exporters number their constants anew, and put them in another order."""
    def export(first, second, use):
        return "".join(f"%{name} = my.constant dense<{data}> : tensor<2xi8>\n"
                       for name, data in (("v", first), ("w", second))) + use

    before = export([1, 2], [3, 4], "my.layer %v, %w")
    found = diff(before, export([3, 4], [1, 2], "my.new\nmy.layer %w, %v"))
    assert sorted((c.subject.split()[0], c.detail) for c in found.changes) == [
        ("my.constant", "it has moved"), ("my.new", "")]

    exchanged = export([3, 4], [1, 2], "my.new\nmy.layer %v, %w")
    assert "it takes other operands" in str(diff(before, exchanged))
    assert len(diff(before, exchanged, constants_only=True).changes) == 2


@pytest.mark.parametrize("text, old, new", [
    ("my.op %a, %b", "%a, %b", "%b, %a"),
    ('"my.op"(%a) : (f32) -> ()', "f32", "f16"),
    ('%a = "my.a"() : () -> f32\n"my.op"(%a) : (f32) -> ()', "(f32)", "(f16)"),
    ('"my.a"() : () -> ()\n12\n"my.b"() : () -> ()', "12", "13"),
    ("#a = [1 2]\nmy.op #a", "2", "3"),
    ('"my.op"() {a = [1 2]} : () -> ()', "2", "3"),
    ('"my.op"() <1> : () -> ()', "1", "2"),
    ("my.op #my.pair<1, dense<[5, 6]> : tensor<2xi8>>", "1,", "2,"),
    ("my.op #my.pair<1, dense<[5, 6]> : tensor<2xi8>>", "5", "7"),
    ("my.op distinct[0]<1>, distinct[1]<1>", "[1]", "[0]"),
    ('"my.f"() ({\n^a(%x: f32):\n}) : () -> ()', "f32", "f16"),
    ('"my.f"() ({\n^a(%x: f32):\n}) : () -> ()', "f32", "f32, %y: f32"),
    ('"my.f"() ({\n^a:\n}) : () -> ()', "^a:", "^a:\n^b:"),
    ("my.op #my.deep<" + "[(" * 40 + "1" + ")]" * 40 + ">", "1", "2"),
    ("my.op %a, 1 loc(unknown)\nmy.op %b, 1 loc(unknown)", "%b, 1", "%b, 2"),
    ("#a = 1\nmy.op #a\n// -----\n#a = 2\nmy.op #a", "2", "3"),
    ("#open = [a\nmy.op 1", "1", "2"),
    ("#open = loc(unknown\nmy.op 1", "1", "2"),
    ("%r:2 = my.op : f32", ":2", ":3"),
])
def test_nothing_is_passed_over(text, old, new):
    assert diff(text, text).is_same and not diff(text, text.replace(old, new)).is_same


@pytest.mark.parametrize("a, b", [
    ('"my.f"() ({ "my.return"() : () -> () }) : () -> ()', '"my.f"() ({}) : () -> ()'),
    ("my.f {\n my.return early\n}", "my.f {\n my.return late\n}"),
])
def test_a_terminator_counts_where_it_is_not_implied(a, b):
    assert diff(a, a).is_same and not diff(a, b).is_same


@pytest.mark.parametrize("a, b", [
    ('"my.op"() {operand_segment_sizes = array<i32: 0>} : () -> ()',
     '"my.op"() <{operandSegmentSizes = array<i32: 0>}> : () -> ()'),
    ("func.func private @f(f32)",
     '"func.func"() <{sym_name = "f", sym_visibility = "private", function_type = (f32) -> (), '
     "arg_attrs = [{}]}> ({}) : () -> ()"),
    ("my.op distinct[0]<1> -> f32", "my.op distinct[7]<1> -> (f32)"),
])
def test_spellings_of_one_thing(a, b):
    assert diff(a, b).is_same


@pytest.mark.parametrize("a, b", [
    ("my.op lhs {n = 1} rhs {n = 2}", "my.op lhs {n = 2} rhs {n = 1}"),
    ("my.op lhs {m = 1} rhs {n = 2}", "my.op lhs {n = 2} rhs {m = 1}"),
    ("my.op lhs = {m = 1} rhs = {n = 2}", "my.op lhs = {n = 2} rhs = {m = 1}"),
])
def test_dictionaries_that_are_values_keep_their_places(a, b):
    assert diff(a, a).is_same
    assert diff(a, b).verdict == mlattr.Verdict.DIFFERENT


def test_a_short_form_is_no_sure_difference():
    found = diff("my.reduce %a applies my.add", "my.reduce %a (%x: f32) {\n my.return %x\n}")
    assert found.verdict == mlattr.Verdict.UNKNOWN


def test_the_syntax_of_streams():
    """A list in braces is no region, and `=>` may follow the name of an operation."""
    text = """module {
      %0 = stream.timepoint.immediate => !stream.timepoint
      stream.cmd.dispatch @f {
        ro %0[%0 for %0] : !stream.resource<constant>{%0}
      }
      util.return
    }"""
    operations = mlattr.loads(text).root.regions[0].blocks[0].operations
    assert [len(operation.operands) for operation in operations] == [0, 4, 0]


def test_the_block_of_an_operation_counts():
    text = "my.f {{\n my.a\n{}^next:\n{} my.c\n}}".format
    changes = diff(text(" my.b\n", ""), text("", " my.b\n")).changes
    assert {change.detail for change in changes} == {"it is in another block"}


def test_a_file_of_weights_has_no_program(samples):
    found = mlattr.diff(samples / "weights.safetensors", samples / "weights.irpa")
    assert [change.subject for change in found.changes] == ["twin", "mask", "bias", "ones"]
    assert found.summary.endswith("not compared: the program")


def test_an_alias_is_as_good_as_its_uses():
    literal = "dense<[1.0, 2.0]> : tensor<2xf32>"
    shared = f'#w = {literal}\n"x.a"() {{v = #w}} : () -> ()\n"x.b"() {{v = #w}} : () -> ()'
    twins = shared.partition("\n")[2].replace("#w", literal)
    assert diff(shared, twins).is_same
    assert len(diff(shared, twins.replace("2.0", "3.0", 1)).changes) == 1


def test_edits_and_storage(digits):
    before, after = mlattr.load(digits), mlattr.load(digits)
    after.repack("fc1.weight", "resource")
    assert mlattr.diff(digits, mlattr.loads(after.tobytes())).is_complete

    after["fc2.bias"] = np.asarray(before["fc2.bias"]) + np.eye(10, dtype=np.float32)[3] * 4
    [change] = mlattr.diff(before, after).changes
    assert (change.before.name, change.n_different) == ("fc2.bias", 1)
    assert change.largest_error == pytest.approx(4)
    assert change.relative_error == pytest.approx(4 / np.linalg.norm(before["fc2.bias"]))


@pytest.mark.parametrize("type, a, b, largest, relative", [
    ("f32", "2.0", "3.0", 1, 0.5),
    ("f32", "[0xFF800000, 4.0]", "[0xFF800000, 5.0]", 1, 0.25),
    ("f32", "0.0", "[0.0, 1.0]", 1, np.inf),
    ("complex<f32>", "[(6.0, 8.0), (0.0, 0.0)]", "[(6.0, 8.0), (3.0, 4.0)]", 5, 0.5),
    ("complex<f64>", "(0.0, 0.0)", "(3.0e200, 4.0e200)", 5e200, np.inf),
    ("i64", [2**62, -1], [2**62 + 1, 2], 3, 10**0.5 / 2**62),
    ("ui64", [2**63, 0], [2**63 - 2, 0], 2, 2 / 2**63),
    ("i128", [2**100, 0], [2**100 + 1, 0], 1, 2**-100),
])
def test_errors(type, a, b, largest, relative):
    [change] = diff(*(f"my.op dense<{x}> : tensor<2x{type}>" for x in (a, b))).changes
    assert change.largest_error == pytest.approx(largest)
    assert change.relative_error == pytest.approx(relative, abs=0)


@pytest.mark.parametrize("a, b, options, is_same", [
    ("[100.0, 0.0]", "[100.5, 0.0]", {"rtol": 0.01}, True),
    ("[100.0, 0.0]", "[100.0, 0.5]", {"rtol": 0.01}, False),
    ("[100.0, 0.0]", "[101.5, 0.5]", {"rtol": 0.01, "atol": 0.5}, True),
    ("[1.0, 0.0]", "[2.0, 0.0]", {"rtol": 0.5}, True),
    ("[2.0, 0.0]", "[1.0, 0.0]", {"rtol": 0.5}, False),
    ("[1.0, 0.0]", "[1.0, -0.0]", {}, False),
    ("[0x7FC00000, 0.0]", "[0x7FC00001, -0.0]", {"atol": 1e-30}, True),
    ("[0x7FC00000, 0.0]", "[1.0, 0.0]", {"atol": 1e30}, False),
    ("[1.0, 0.0]", "[0x7F800000, 0.0]", {"rtol": 1}, False),
    ("1.0", "1.25", {"atol": 0.5}, True),
])
def test_tolerances(a, b, options, is_same):
    found = diff(*(f"my.op dense<{x}> : tensor<2xf32>" for x in (a, b)), **options)
    assert found.is_same == is_same == ("within the tolerance: 1 constant" in found.summary)


@pytest.mark.parametrize("type, is_same", [("i8", True), ("i64", False)])
def test_a_tolerance_is_for_weights_and_not_for_shapes(type, is_same):
    texts = (f"%0 = my.constant dense<[{n}, 2]> : tensor<2x{type}>" for n in (3, 4))
    assert diff(*texts, atol=1).is_same == is_same


def test_the_end_of_a_long_type_counts():
    scales = ", ".join(["0.5"] * 5000)
    texts = [f"!t = tensor<2x!my.type<{scales}, {last}>>\n"
             + "my.op dense_resource<k> : !t\n" * 3 for last in (1, 2)]
    assert not diff(*texts, constants_only=True).is_same
    assert diff(texts[0], texts[0].replace(", ", ",")).is_same


def test_a_long_type_is_described_by_its_start():
    texts = [f"!t = !my.type<{word * 10**6}>\nmy.op : !t" for word in "ab"]
    [change] = diff(*texts).changes
    assert re.fullmatch(r"!my.type<a+\.\.\. became !my.type<b+\.\.\.", change.detail)


@pytest.mark.parametrize("a, b, verdict, words", [
    ("dense<[1, 2, 3]>", "dense<[1, 2, 3]>", "UNKNOWN", "1 part marked unknown"),
    ("dense_resource<a>", "dense_resource<a>", "SAME", "1 constant without data"),
    ("dense<[1, 2]>", "dense_resource<a>", "DIFFERENT", "lost its data"),
])
def test_constants_without_readable_data(a, b, verdict, words):
    found = diff(*(f"my.op {x} : tensor<2xi8>" for x in (a, b)))
    assert found.verdict == getattr(mlattr.Verdict, verdict) and words in str(found)
    assert found.is_complete == (verdict == "DIFFERENT")


def test_resources_of_another_dialect():
    text = 'my.op\n{-# dialect_resources: { my: { blob: "0x0100000001" } } #-}'
    assert diff(text, text).is_complete
    assert diff(text, text.replace('01"', '02"')).verdict == mlattr.Verdict.UNKNOWN

    text = text.replace("my.op", "my.op dense_resource<w> : tensor<i8>").replace(
        "{ my:", '{ builtin: { w: "0x0100000005" }, my:')
    changed = diff(text, text.replace('05"', '06"'))
    assert changed.is_complete and [change.subject for change in changed.changes] == ["w"]


def test_unread_properties(mlir_opt, tmp_path):
    def compile_text(name, predicate):
        (tmp_path / name).write_text(f"""%a = arith.constant dense<[1, 2]> : tensor<2xi8>
                                         %b = arith.cmpi {predicate}, %a, %a : tensor<2xi8>""")
        mlir_opt(tmp_path / name, "--emit-bytecode", "-o", tmp_path / "out")
        return mlattr.loads((tmp_path / "out").read_bytes().replace(b"cmpi", b"mine"))

    model, edited = compile_text("a", "slt"), compile_text("b", "slt")
    assert mlattr.diff(model, edited).is_complete
    assert mlattr.diff(model, compile_text("a", "sgt")).verdict == mlattr.Verdict.UNKNOWN

    edited[edited.constants[0].name] = [1, 3]
    [change] = mlattr.diff(model, mlattr.loads(edited.tobytes())).changes
    assert change.n_different == 1


@pytest.mark.parametrize("old, new", [
    ("i16", "i32"), ("x.flag = 5", "x.flag = 6"), ('"left"', '"rite"'), ("tensor<3x", "tensor<4x"),
])
def test_unread_properties_mean_what_the_tables_say(mlir_opt, tmp_path, old, new):
    """The bytes of the properties are equal, and refer to entries that are not."""
    def compile_text(text):
        mlir_opt("--emit-bytecode", "-o", tmp_path / "out", text=text)
        return mlattr.loads((tmp_path / "out").read_bytes().replace(b"global", b"g_mine"))

    text = 'ml_program.global private @g([i16, {x.flag = 5}, "left", tensor<3xf32>]) : i8'
    found = mlattr.diff(compile_text(text), compile_text(text.replace(old, new)))
    assert found.verdict == mlattr.Verdict.UNKNOWN
    assert mlattr.diff(compile_text(text), compile_text("// lower\n" + text)).is_same


def test_unread_properties_refer_to_tensors_by_number(mlir_opt, tmp_path):
    def compile_text(keys):
        mlir_opt("--emit-bytecode", "-o", tmp_path / "out", text="".join(
            f"%{key} = arith.constant dense_resource<{key}> : tensor<2x2xf32>\n" for key in keys
        ) + MODEL[MODEL.index("{-#"):])
        return (tmp_path / "out").read_bytes().replace(b"constant", b"constanz")

    # These are the two entries, each with its type and the number of its resource.
    data = compile_text("pq")
    exchanged, count = re.subn(rb"(\x21\x01)\x01(.*?\x21\x01)\x03", b"\\1\x03\\2\x01", data,
                               flags=re.S)
    assert count == 1
    assert diff(data, data).is_same and not diff(data, exchanged).is_same


def test_the_command(tool):
    Path("a.mlir").write_text("my.op dense<[1.0, 2.0]> : tensor<2xf32>\nmy.scale 2")
    Path("b.mlir").write_text("my.op dense<[1.0, 2.5]> : tensor<2xf32>\nmy.scale 3")
    Path("bad.mlir").write_text("my.op dense<[1.0]> : tensor<2xf32>\nmy.scale 2")

    assert tool("diff", "a.mlir", "a.mlir").out == "no difference in 1 constant and 2 operations\n"
    assert tool("diff", "a.mlir", "b.mlir", status=1).out.splitlines() == [
        "changed my.scale (line 2): 2 : i64 became 3 : i64",
        "changed const_0: 1 of 2 elements differ, largest error 0.5",
        "2 differences in 1 constant and 2 operations"]
    tool("diff", "a.mlir", "b.mlir", "--constants-only", "--atol=0.5")

    found = json.loads(tool("diff", "a.mlir", "b.mlir", "--json", status=1).out)
    operation, constant = found["changes"]
    assert (found["verdict"], found["complete"], found["operations"]) == ("different", True, 2)
    assert (constant["different"], constant["largest_error"], operation["before"]) == (1, 0.5, None)
    assert constant["relative_error"] == pytest.approx(0.5 / 5**0.5)

    Path("generic.mlir").write_text('"my.op"() {v = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> ()\n'
                                    '"my.scale"() {by = 3} : () -> ()')
    assert "not compared" in tool("diff", "a.mlir", "generic.mlir", status=2).out

    for trouble in ["missing.mlir"], ["bad.mlir"], ["b.mlir", "--rtol=-1"], ["b.mlir", "--atol=x"]:
        assert tool("diff", "a.mlir", *trouble, status=2).err


def test_the_documented_git_setup(tool, root, digits):
    def shell(script):
        return subprocess.run(["sh", "-ec", script], stdout=subprocess.PIPE, text=True,
                              check=True).stdout

    page = (root / "docs/comparing.md").read_text()
    setup = re.search(r"## In git\n\n```sh\n(.*?)```", page, re.S)
    model = mlattr.load(digits)
    model.save("model.mlirbc")
    shell(f"git init -q .\n{setup[1]}git add .")

    model["fc2.bias"] = np.asarray(model["fc2.bias"])[::-1]  # which moves no statistic
    model.save("model.mlirbc")
    assert re.findall(r"(?m)^([-+])(fc\S+)", shell("git diff")) == [("-", "fc2.bias"),
                                                                    ("+", "fc2.bias")]
    assert "changed fc2.bias: 10 of 10" in shell("git difftool -y -t mlattr")
