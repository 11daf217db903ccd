"""Programs of the dialects in the table go between text and bytecode, as their own tools judge."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import mlattr
import pytest

PROGRAMS = Path(__file__).with_name("dialects")
GENERIC = "--mlir-print-op-generic", "--mlir-print-debuginfo"

# The judge, the program, and the phase of IREE's compiler that it is first taken to.
PLAIN = [("mlir-opt-19", "upstream", ""), ("mlir-opt-22", "upstream", ""),
         ("mlir-opt-22", "upstream-22", ""), ("iree-opt", "linalg-ext", ""),
         *(("iree-opt", "stablehlo", phase) for phase in ("", "flow", "stream", "hal"))]
NATIVE = [("mlir-opt-19", "native", ""), ("mlir-opt-22", "native", ""),
          ("mlir-opt-22", "native-22", ""), ("iree-opt", "torch", "")]


def run(program, data, *options):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, "-", *options], input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[:2000]
    return done.stdout


@cache
def get_generic(judge, name, phase=""):
    text = (PROGRAMS / f"{name}.mlir").read_bytes()
    if phase:
        text = run("iree-compile", text, f"--compile-to={phase}", "--iree-hal-target-device=local",
                   "--iree-hal-local-target-device-backends=vmvx")
    return run(judge, text, *GENERIC)


@pytest.mark.parametrize("version", [5, 6])
@pytest.mark.parametrize("judge, name, phase", PLAIN + NATIVE)
def test_bytecode_to_text(judge, name, phase, version):
    generic = get_generic(judge, name, phase)
    data = run(judge, generic, "--emit-bytecode", f"--emit-bytecode-version={version}")
    assert run(judge, mlattr.loads(data).to_text(True, -1).encode(), *GENERIC) == generic


@pytest.mark.parametrize("judge, name, phase, version", [
    *((*case, version) for case in PLAIN for version in (0, 6)),
    *((*PLAIN[2], version) for version in range(1, 6)),
    *((*case, version) for case in NATIVE for version in (5, 6)),
])
def test_text_to_bytecode(judge, name, phase, version):
    generic = get_generic(judge, name, phase)
    assert run(judge, mlattr.loads(generic).root.tobytes(version), *GENERIC) == generic


@pytest.mark.parametrize("version", [5, 6])
@pytest.mark.parametrize("judge, name, phase", NATIVE[1:])
def test_mlattr_reads_its_own_native_properties(judge, name, phase, version):
    root = mlattr.loads(get_generic(judge, name)).root
    again = mlattr.loads(root.tobytes(version)).root
    assert [dict(op.attributes) for op in again.walk()] == [
        dict(op.attributes) for op in root.walk()]


@pytest.mark.parametrize("name, properties, version, complaint", [
    ("llvm.add", "{overflowFlags = 1 : i32}", 4, "need version 5"),
    ("llvm.add", '{overflowFlags = "nsw"}', 6, "fit no layout"),
    ("llvm.add", "{overflowFlags = 4294967296}", 6, "fit no layout"),
    ("llvm.add", "{overflowFlags = 1 : i32, other}", 6, "fit no layout"),
    ("ptr.load", "{volatile_}", 6, "fit no layout"),
    ("llvm.novel", "{flags = 1}", 6, "layouts="),
    ("mine.add", "{flags = 1}", 6, "layouts="),
    ("arith.addi", "[1]", 6, "no dictionary"),
])
def test_properties_that_could_be_lost_are_refused(name, properties, version, complaint):
    module = mlattr.Operation.parse(f'"{name}"() <{properties}> : () -> ()')
    with pytest.raises(ValueError, match=f"'{name}'.*{complaint}"):
        module.tobytes(version)


def with_producer(data, producer):
    """The files here have no aligned section, so the header may change its length."""
    return data[:5] + producer.encode() + data[data.index(b"\0", 5):]


@pytest.mark.parametrize("producer, name", [
    ("MLIR16.0.0git", "value"), ("MLIR20.1.8", "value"), ("MLIR21.0.0git", "values"),
    ("MLIR21.1.0-rc1", "values"), ("MLIR30.1.0", "values"), ("MLIRxxx-trunk", None), ("", None),
])
def test_the_producer_settles_a_renamed_property(producer, name):
    text = b'%0 = "tosa.const"() <{values = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2xi8>'
    document = mlattr.loads(with_producer(run("mlir-opt-22", text, "--emit-bytecode"), producer))
    (operation,) = document.root.body
    if name is not None:
        assert list(operation.attributes) == [name]
        return

    with pytest.raises(ValueError, match="depend on the release"):
        operation.attributes
    document[document.constants[0].name] = [3, 4]
    assert b"dense<[3, 4]>" in run("mlir-opt-22", document.tobytes())


@pytest.mark.parametrize("judge", ["mlir-opt-19", "mlir-opt-22"])
def test_a_blob_tells_its_own_layout(judge):
    text = b"""func.func private @f(%m: memref<2xi8>, %n: index) attributes {x.a} {
      call @f(%m, %n) : (memref<2xi8>, index) -> ()
      %0 = memref.load %m[%n] {nontemporal = true} : memref<2xi8>
      return }"""
    data = run(judge, text, "--emit-bytecode")
    for producer in "", "MLIR19.1.7", "MLIR22.1.8":
        printed = mlattr.loads(with_producer(data, producer)).to_text(True, -1)
        assert printed == mlattr.loads(data).to_text(True, -1)


def test_a_later_version_of_a_dialect_is_refused():
    data = run("iree-opt", b"func.func private @f()", "--emit-bytecode")
    version_1, version_2 = b"\x07\x07\x03\x03", b"\x07\x07\x03\x05"  # after func's name
    assert data.count(version_1) == 1
    with pytest.raises(ValueError, match="'func.func'.*has a version"):
        mlattr.loads(data.replace(version_1, version_2)).to_text(True, -1)


@pytest.mark.parametrize("target", ["a.mlirbc", "b.mlir"])
def test_chunks_are_not_merged(tool, target):
    Path("a.mlir").write_text("func.func private @f()\n// -----\nfunc.func private @g()\n")
    assert "several chunks" in tool("convert", "a.mlir", "-o", target, status=1).err
    assert not Path(target).exists()

    Path("a.mlir").write_text("// RUN\n// -----\nmodule {\n// -----\nmodule {}\n}\n// -----\n")
    tool("convert", "a.mlir", "-o", target)


def test_equal_text_is_not_always_an_equal_value():
    line = '"x.y"() {a = #a, b = dense<[1, 2]> : tensor<2xi8>} : () -> !t\n'
    document = mlattr.loads(f"#a = 1\n!t = i1\n{line * 3}// -----\n#a = 2\n!t = i2\n{line}")
    document[document.constants[1].name] = [3, 4]
    assert [(op.attributes["a"].value, list(op.attributes["b"]), str(op.results[0].type))
            for op in document.root.body] == [
        (1, [1, 2], "i1"), (1, [3, 4], "i1"), (1, [1, 2], "i1"), (2, [1, 2], "i2")]


def test_text_that_starts_alike_is_read_to_its_end():
    dictionaries = ["{a = {b}}", "{a = {b}, c}", '{a = "}"}', '{a = "}}"}']
    types = ["() -> i1", "() -> i16", "() -> (i1,\n i2)", "() -> (i1,\n i3)"]
    lines = [f'"x.a\\"{i}"() {dictionaries[i]} : {types[i]}' for i in range(4)]
    together = mlattr.Operation.parse("\n".join(lines * 2)).body
    assert [op.to_text(True) for op in together] == [
        mlattr.Operation.parse(line).body.operations[0].to_text(True) for line in lines * 2]


def test_a_resource_deep_in_text_is_refused():
    holder = "!x.holder<dense_resource<k> : tensor<i8>>"
    module = mlattr.Operation.parse(f'"x.y"() {{a = #x.typed : tuple<{holder}>}} : () -> ()')
    with pytest.raises(ValueError, match="lose its identity"):
        module.tobytes()


def test_a_name_ends_with_its_region():
    def function(name, kind):
        return f"func.func @{name}(%x: {kind}) -> {kind} {{ return %x : {kind} }}\n"

    text = function("f", "i1") + function("g", "i2")
    assert run("mlir-opt-22", mlattr.Operation.parse(text).tobytes()) == run("mlir-opt-22",
                                                                             text.encode())
    with pytest.raises(ValueError, match="line 3.*'%x' is used but not defined"):
        mlattr.Operation.parse(text + '"x.use"(%x) : (i2) -> ()')


@pytest.mark.parametrize("kind", ["text", "bytecode"])
@pytest.mark.parametrize("name, mask", [
    ("iree_linalg_ext.scatter", False), ("iree_linalg_ext.scatter", True),
    ("tm_tensor.scatter", False),
])
def test_the_indices_of_a_scatter_are_no_weights(name, mask, kind):
    dialect = name.partition(".")[0]
    segments = ", operandSegmentSizes = array<i32: 2, 1>" * (dialect == "tm_tensor")
    text = f"""!row = tensor<32xf32>
    func.func @f(%x: !row, %mask: tensor<32xi1>) -> !row {{
      %i = arith.constant dense<{[[31 - i] for i in range(32)]}> : tensor<32x1xi32>
      %0 = "{name}"(%x, %i, {"%mask, " * mask}%x) <{{dimension_map = array<i64: 0>{segments}}}> ({{
      ^bb0(%a: f32, %b: f32):
        {dialect}.yield %a : f32
      }}) : (!row, tensor<32x1xi32>, {"tensor<32xi1>, " * mask}!row) -> !row
      return %0 : !row
    }}"""
    data = run("iree-opt", text.encode(), *["--emit-bytecode"] * (kind == "bytecode"))
    assert [constant.is_weight for constant in mlattr.loads(data).constants] == [False]


def test_what_iree_dequantizes_is_a_weight():
    text = b"""#all = affine_map<(i) -> (i)>
    !row = tensor<2xf32>
    func.func @f(%x: !row) -> !row {
      %q = arith.constant dense<[1, 2]> : tensor<2xi8>
      %0 = "iree_linalg_ext.dequantize_affine"(%q, %x, %x) <{indexing_maps = [#all, #all, #all]}>
        : (tensor<2xi8>, !row, !row) -> !row
      return %0 : !row
    }"""
    assert mlattr.loads(run("iree-opt", text, "--emit-bytecode")).constants[0].is_weight


def test_the_listed_layouts_are_in_the_table_and_have_examples(root):
    listed = [line for line in (root / "build-aux/table/listed.layouts").read_text().splitlines()
              if not line.startswith("#")]
    table = (root / "mlattr/ir/operations.layouts").read_text().splitlines()
    dialects = tuple({line.partition(".")[0] + "." for line in listed})
    assert [line for line in table if line.startswith(dialects)] == listed

    examples = {op.name for op in mlattr.loads(get_generic("iree-opt", "linalg-ext")).root.walk()}
    assert {line.split()[0] for line in listed} <= examples
