"""An edited program is saved over its own file."""

import mlattr
import numpy as np
import pytest


def named(root, name):
    return [operation for operation in root.walk() if operation.name == name]


def test_a_moved_value_takes_a_name_that_is_free(mlir_opt):
    def make(first, second, third):
        return f"""func.func @f(%c: i1, %x: i8) -> i8 {{ {first}
          %r = scf.if %c -> i8 {{ {second}
            scf.yield %{"t" if second else "hoisted"} : i8
          }} else {{ {third}
            scf.yield %t : i8
          }}
          return %r : i8
        }}"""

    text = make("", "%t = arith.addi %x, %x : i8", "%t = arith.muli %x, %x : i8")
    root = mlattr.loads(text).root.clone()
    named(root, "arith.addi")[0].move_before(named(root, "scf.if")[0])
    expected = make("%hoisted = arith.addi %x, %x : i8", "", "%t = arith.muli %x, %x : i8")
    assert mlir_opt(text=str(root)) == mlir_opt(text=expected)


@pytest.mark.parametrize("source, is_valid", [("arith.addi", True), ("arith.muli", False)])
def test_a_block_sees_only_the_blocks_that_dominate_it(source, is_valid, mlir_opt, tmp_path):
    root = mlattr.loads("""func.func @f(%c: i1, %x: i8) -> i8 {
      cf.br ^fork
    ^end:
      return %x : i8
    ^fork:
      %always = arith.addi %x, %x : i8
      cf.cond_br %c, ^side, ^end
    ^side:
      %sometimes = arith.muli %x, %x : i8
      cf.br ^end
    }""").root.clone()
    named(root, "func.return")[0].set_operand(0, named(root, source)[0].result)
    if is_valid:
        root.save(tmp_path / "out.mlir")
        assert "return %0" in mlir_opt(tmp_path / "out.mlir")
    else:
        with pytest.raises(mlattr.Error, match="does not precede"):
            root.save(tmp_path / "out.mlir")


def test_a_function_takes_no_value_from_outside():
    text = "%a = arith.constant 1 : i8\nfunc.func @f(%x: i8) -> i8 { return %x : i8 }"
    root = mlattr.loads(text).root.clone()
    named(root, "func.return")[0].set_operand(0, named(root, "arith.constant")[0].result)
    with pytest.raises(mlattr.Error, match="outside a function"):
        str(root)


def test_a_weight_that_an_opaque_operation_may_hold_is_kept_only_on_request(mlir_opt, tmp_path):
    weight = np.arange(300, dtype="f4")
    constant = f'arith.constant dense<"0x{weight.tobytes().hex()}"> : tensor<300xf32>'
    mlir_opt("--emit-bytecode", "-o", tmp_path / "in.mlirbc", text=f"""%a = {constant}
      memref.global constant @g : memref<300xf32> = dense<"0x{weight.tobytes().hex()}">""")
    # No layout has an operation of this name, so its properties cannot be read.
    data = (tmp_path / "in.mlirbc").read_bytes().replace(b"global\0", b"glibal\0")
    root = mlattr.loads(data).root.clone()
    named(root, "arith.constant")[0].erase()
    with pytest.raises(mlattr.Error, match="opaque one may refer to it"):
        root.save(tmp_path / "out.mlirbc")

    root.allow_leftovers()
    root.save(tmp_path / "out.mlirbc")
    (tmp_path / "out.mlirbc").write_bytes(
        (tmp_path / "out.mlirbc").read_bytes().replace(b"glibal\0", b"global\0"))
    text = mlir_opt(tmp_path / "out.mlirbc")
    assert "arith.constant" not in text and weight.tobytes().hex().upper() in text


def test_a_jax_export_stays_one_while_main_keeps_its_type(tmp_path):
    jax = pytest.importorskip("jax")
    x = np.float32([1, 2, 3])
    data = jax.export.export(jax.jit(lambda x: x * 2))(x).serialize()
    root = mlattr.loads(bytes(data)).root.clone()
    [end] = named(root, "vhlo.return_v1")
    negated = mlattr.Operation.create("vhlo.negate_v1", [end.operands[0].type], end.operands)
    negated.move_before(end)
    end.set_operand(0, negated.result)
    root.save(tmp_path / "model")
    edited = jax.export.deserialize(bytearray((tmp_path / "model").read_bytes()))
    assert np.array_equal(edited.call(x), -2 * x)

    end.block.add_argument("tensor<f32>")
    root.save(tmp_path / "model")
    assert (tmp_path / "model").read_bytes().startswith(b"ML\xefR")


def test_a_constant_of_stablehlo_has_attributes_in_custom_syntax(tmp_path):
    quantized = "tensor<!quant.uniform<i8:f32, 0.5>>"
    second = f"%q = stablehlo.constant() <{{value = dense<1> : tensor<i8>}}> : () -> {quantized}\n"
    text = "%a = stablehlo.constant dense<[1, 2]> : tensor<2xi8>\n" + second
    root = mlattr.loads(text).root.clone()
    plain, other = root.body
    assert list(plain.attributes["value"]) == [1, 2] and other.is_opaque
    plain.set_attribute("value", mlattr.DenseElementsAttr.get(np.int8([3, 4])))
    root.save(tmp_path / "out.mlir")
    assert [list(value) for value in mlattr.load(tmp_path / "out.mlir").values()] == [[3, 4], [1]]
    assert (tmp_path / "out.mlir").read_text().endswith(second)


def test_braces_around_one_name_are_a_body_or_not():
    root = mlattr.loads("""llvm.func @f() { llvm.return }
      func.func @g(%x: tensor<2xf32>, %o: tensor<f32>) {
        %a = linalg.map { math.exp {fastmath = #arith.fastmath<fast>} }
          ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>)
        %b = linalg.reduce { arith.addf }
          ins(%a : tensor<2xf32>) outs(%o : tensor<f32>) dimensions = [0]
        return
      }""").root
    assert [operation.name for operation in root.walk()][1:] == [
        "llvm.func", "llvm.return", "func.func", "linalg.map", "linalg.reduce", "func.return"]


def test_an_emptied_generic_block_stays_a_block(mlir_opt, tmp_path):
    root = mlattr.loads('"builtin.module"() ({\n  "x.a"() : () -> ()\n}) : () -> ()\n').root.clone()
    named(root, "x.a")[0].erase()
    root.save(tmp_path / "out.mlir")
    assert mlir_opt(tmp_path / "out.mlir").split() == ["module", "{", "}"]


RESOURCE = "%a = arith.constant dense_resource<w> : tensor<2xi8>\n"
SECTION = '{-# dialect_resources: { builtin: { w: "0x010000000507" } } #-}\n'


@pytest.mark.parametrize("keeps_old", [True, False])
@pytest.mark.parametrize("flags", [[], ["--emit-bytecode"]])
def test_a_new_constant_shares_a_resource_of_the_file(flags, keeps_old, mlir_opt, tmp_path):
    mlir_opt(*flags, "-o", tmp_path / "in", text=RESOURCE + SECTION)
    model = mlattr.load(tmp_path / "in")
    root = model.root.clone()
    [old], [value] = named(root, "arith.constant"), model.values()
    new = mlattr.Operation.create("arith.constant", [value.type], attributes={"value": value})
    new.move_after(old)
    if not keeps_old:
        old.erase()
    root.save(tmp_path / "out")
    text = mlir_opt(tmp_path / "out")
    assert text.count("dense_resource<w>") == 1 + keeps_old and text.count("0507") == 1

    [other] = mlattr.loads(RESOURCE + SECTION.replace("0507", "0608")).values()
    mlattr.Operation.create("x.other", attributes={"value": other}).move_after(new)
    with pytest.raises(mlattr.Error, match="is the key of"):
        root.save(tmp_path / "out")


@pytest.mark.parametrize("foreign", ["", '{-# external_resources: { tool: { k: "v" } } #-}\n'])
def test_an_emptied_section_of_resources_goes(foreign, tmp_path):
    root = mlattr.loads("x.stay\n" + RESOURCE + SECTION + foreign).root.clone()
    named(root, "arith.constant")[0].erase()
    root.save(tmp_path / "out.mlir")
    text = (tmp_path / "out.mlir").read_text()
    assert text.endswith(foreign) and "0507" not in text if foreign else text == "x.stay\n"


def test_each_chunk_has_its_own_symbols(mlir_opt, tmp_path):
    function = "func.func @f() {\n  return\n}\n"
    text = f"{function}// -----\n{function}{function.replace('@f', '@g')}"
    root = mlattr.loads(text).root.clone()
    first, _, last = named(root, "func.func")
    first.set_attribute("x.mark", mlattr.StringAttr.get("a"))
    root.save(tmp_path / "out.mlir")
    assert mlir_opt("--split-input-file", tmp_path / "out.mlir").count("@f") == 2

    last.set_attribute("sym_name", mlattr.StringAttr.get("f"))
    with pytest.raises(mlattr.Error, match="op4 'func.func': its module has another symbol"):
        root.save(tmp_path / "out.mlir")


def nested(depth, innermost):
    return '"x.nest"() ({\n' * depth + innermost + "\n}) : () -> ()" * depth


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_a_value_may_come_into_regions_that_had_their_own_scope(depth, mlir_opt, tmp_path):
    def make(operand):
        inner = f'%inner = "x.inner"() : () -> i8\n"x.use"({operand}) : (i8) -> ()'
        return nested(2, '%outer = "x.outer"() : () -> i8\n' + nested(depth, inner))

    mlir_opt("--emit-bytecode", "-o", tmp_path / "in.mlirbc", text=make("%inner"))
    root = mlattr.load(tmp_path / "in.mlirbc").root.clone()
    named(root, "x.use")[0].set_operand(0, named(root, "x.outer")[0].results[0])
    root.save(tmp_path / "out.mlirbc")
    assert mlir_opt(tmp_path / "out.mlirbc") == mlir_opt(text=make("%outer"))
