"""A dialect outside the table: shop.td, which mlir-opt loads as a plugin to judge."""

import copy
import json
import shutil
import subprocess
from pathlib import Path

import mlattr
import numpy as np
import pytest

SHOP = Path(__file__).with_name("shop")
INCLUDE = Path("/usr/lib/llvm-22/include")
TABLEGEN = "--tblgen", "llvm-tblgen-22", "-I", INCLUDE
GENERIC = "--mlir-print-op-generic", "--mlir-print-debuginfo"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not (all(map(shutil.which, ["g++", "llvm-tblgen-22"])) and (INCLUDE / "llvm").is_dir()):
        pytest.skip("g++, llvm-22-dev or libmlir-22-dev is not installed")
    return tmp_path_factory.mktemp("shop")


def make_layouts(*arguments):
    return subprocess.run(["mlattr-make-layouts", *arguments], capture_output=True, text=True)


@pytest.fixture(scope="module")
def layouts(folder):
    done = make_layouts(SHOP / "shop.td", "-o", folder / "shop.layouts", *TABLEGEN)
    assert done.returncode == 0 and "described 4 operations" in done.stderr
    return folder / "shop.layouts"


@pytest.fixture(scope="module")
def shop_opt(folder, mlir_opt):
    for part in "dialect-decls", "dialect-defs", "op-decls", "op-defs":
        subprocess.run(["mlir-tblgen-22", f"--gen-{part}", "-I", INCLUDE, SHOP / "shop.td", "-o",
                        folder / f"{part}.inc"], check=True)
    subprocess.run(["g++", "-std=c++17", "-fPIC", "-shared", "-I", folder, "-isystem", INCLUDE,
                    SHOP / "shop.cpp", "-o", folder / "shop.so"], check=True)
    return lambda *arguments: mlir_opt(f"--load-dialect-plugin={folder / 'shop.so'}", *arguments)


@pytest.fixture(params=[5, 6])
def version(request):
    return request.param


@pytest.fixture
def model(shop_opt, tmp_path, version):
    path = tmp_path / "model.mlirbc"
    shop_opt(SHOP / "shop.mlir", "--emit-bytecode", f"--emit-bytecode-version={version}",
             "-o", path)
    return path


def test_bytecode_to_text(tool, shop_opt, layouts, model):
    assert "--layouts" in tool("convert", model, "-o", "a.mlir", status=1).err
    tool("convert", model, "-o", "a.mlir", "--layouts", layouts)
    assert shop_opt("a.mlir", *GENERIC) == shop_opt(model, *GENERIC)


def test_text_to_bytecode(tool, shop_opt, layouts, model, version):
    shop_opt(model, *GENERIC, "-o", "a.mlir")
    command = "convert", "a.mlir", "-o", "a.mlirbc", f"--bytecode-version={version}"
    assert "--layouts" in tool(*command, status=1).err
    tool(*command, "--layouts", layouts)
    assert shop_opt("a.mlirbc", *GENERIC) == shop_opt(model, *GENERIC)


def test_owners_and_edits(tool, shop_opt, layouts, model):
    rows = json.loads(tool("list", model, "--json", "--layouts", layouts).out)
    assert [(row["owner"], row["attribute"]) for row in rows] == [("shop.weights", "values")] * 2

    np.save("new.npy", [3, 4])
    tool("replace", model, f"{rows[1]['name']}=new.npy", "-o", "a.mlirbc", "--layouts", layouts)
    before = shop_opt(model)
    head, _, tail = before.rpartition("1.500000e+00, 2.500000e+00")
    assert shop_opt("a.mlirbc") == head + "3.000000e+00, 4.000000e+00" + tail


@pytest.mark.parametrize("mmap", [False, True])
def test_python(layouts, model, mmap):
    with pytest.raises(ValueError, match="cannot all be read"):
        mlattr.load(model, mmap=mmap).root.body.operations[0].attributes

    document = mlattr.load(model, mmap=mmap, layouts=layouts)
    document[document.constants[0].name] = [5, 6]
    first = document.root.body.operations[0]
    assert str(first.attributes["label"]) == '"first"'
    assert np.asarray(first.attributes["values"]).tolist() == [5, 6]
    assert 'goal = "sp\\22eed"' in document.to_text(True, -1)
    assert copy.copy(document).to_text(True, -1) == document.to_text(True, -1)

    again = mlattr.loads(document.root.tobytes(), layouts=[str(layouts)])
    assert [dict(op.attributes) for op in again.root.walk()] == [
        dict(op.attributes) for op in document.root.walk()]


def test_the_tool_says_what_it_cannot_describe(folder, tmp_path):
    source = (SHOP / "shop.td").read_text()
    (tmp_path / "a.td").write_text(source + """
      def OwnOp : Op<Shop, "own"> { let useCustomPropertiesEncoding = 1; }
      def OddOp : Op<Shop, "odd"> { let arguments = (ins Property<"Odd">:$odd); }""")
    done = make_layouts(tmp_path / "a.td", "-o", tmp_path / "a", *TABLEGEN)
    assert "shop.own stays opaque" in done.stderr and "shop.odd stays opaque" in done.stderr
    assert {"shop.own ...", "shop.odd ..."} < set((tmp_path / "a").read_text().splitlines())

    done = make_layouts(tmp_path / "a.td", "-o", tmp_path / "b", *TABLEGEN[:2])
    assert done.returncode == 1 and "-I must name" in done.stderr and not (tmp_path / "b").exists()


@pytest.fixture
def compare(mlir_opt, tool):
    """Reads the properties of an arith.cmpi, which has one attribute, with the given layouts."""
    mlir_opt("--emit-bytecode", "-o", "a.mlirbc",
             text="%a = arith.constant 1 : i8\n%b = arith.cmpi ne, %a, %a : i8")

    def read(*contents):
        for i, content in enumerate(contents):
            Path(f"{i}.layouts").write_bytes(content.encode())
        paths = [f"{i}.layouts" for i in range(len(contents))]
        return list(mlattr.load("a.mlirbc", layouts=paths).root.body.operations[1].attributes)

    return read


@pytest.mark.parametrize("contents, names", [
    ([], ["predicate"]),
    (["arith.cmpi test"], ["test"]),
    (["\ufeff# mine\r\n\r\n arith.cmpi\ttest:integer # one\r\n"], ["test"]),
    (["arith.cmpi test:string"], ["predicate"]),
    (["arith.cmpi one two"], ["predicate"]),
    (["arith.cmpi @-21 old", "arith.cmpi @22- new\narith.cmpi @23git- next"], ["new"]),
])
def test_which_layout_applies(compare, contents, names):
    assert compare(*contents) == names


@pytest.mark.parametrize("other, complaint", [("two", "depend on"), ("two=i32", "does not name")])
def test_layouts_that_disagree(compare, other, complaint):
    with pytest.raises(ValueError, match=complaint):
        compare("arith.cmpi one", f"arith.cmpi {other}")


@pytest.mark.parametrize("line, complaint", [
    ('include "OpBase.td"', "mlattr-make-layouts turns"),
    ("a.b x x?", "named twice"),
    ("a.b x:tensor", "an attribute such as"),
    ("a.b x=f32", "a native type"),
    ("a.b x=dense_array<string>", "a native type"),
    ("a.b ... x", "the name of a property"),
    ("a.b @22-19 x", "releases such as"),
    ("a.b operandSegmentSizes=257", "256 segments"),
    ("a.b " + " ".join(f"x{i}" for i in range(129)), "limit of 128"),
    ("a\0.\0b\0", "UTF-8"),
])
def test_a_bad_file_is_refused_with_its_line(tool, digits, line, complaint):
    Path("bad.layouts").write_text(f"a.a\n{line}\n")
    message = tool("list", digits, "--layouts", "bad.layouts", status=1).err
    assert "bad.layouts: line 2: " in message and complaint in message


def test_segments_must_add_up(mlir_opt, tool):
    mlir_opt("--emit-bytecode", "-o", "a.mlirbc", text="""func.func @f(%n: index) {
      %m = memref.alloc(%n) : memref<?xi8>
      return }""")
    Path("a.layouts").write_text("memref.alloc other? operandSegmentSizes=2 \n"
                                 "memref.alloc other? resultSegmentSizes=2")
    data = Path("a.mlirbc").read_bytes()
    with pytest.raises(ValueError, match="depend on"):  # one operand, and one result
        mlattr.loads(data, layouts="a.layouts").to_text(True, -1)

    mlir_opt("--emit-bytecode", "-o", "a.mlirbc", text="%m = memref.alloc() : memref<2xi8>")
    assert "operandSegmentSizes" in mlattr.load("a.mlirbc", layouts="a.layouts").to_text(True, -1)


@pytest.mark.parametrize("splits_with_them", [False, True])
def test_a_split_joins_with_layouts(tool, shop_opt, layouts, model, splits_with_them):
    second = ["--layouts", layouts]
    first = second * splits_with_them
    tool("extract", model, "-o", "w.safetensors", *first)
    tool("strip", model, "-o", "bare.mlirbc", *first)
    assert "1.5" not in shop_opt("bare.mlirbc")
    tool("replace", "bare.mlirbc", "--from", "w.safetensors", "-o", "again.mlirbc", *second)
    assert shop_opt("again.mlirbc") == shop_opt(model)


def test_python_names_the_file_at_fault(layouts, tmp_path):
    (tmp_path / "cut.mlirbc").write_bytes(b"ML\xefR")
    with pytest.raises(ValueError, match="cut.mlirbc: "):
        mlattr.load(tmp_path / "cut.mlirbc", layouts=layouts)
    with pytest.raises(FileNotFoundError, match="missing"):
        mlattr.loads("module {}", layouts=[layouts, tmp_path / "missing"])


def test_given_layouts_hide_the_table_from_the_writer(tool):
    Path("a.mlir").write_text('"llvm.add"() <{overflowFlags = 1 : i32}> : () -> ()')
    Path("a.layouts").write_text("llvm.add flags=i32")
    refusal = tool("convert", "a.mlir", "-o", "a.mlirbc", "--layouts=a.layouts", status=1)
    assert "fit no layout" in refusal.err
