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

    root = mlattr.loads(make("", "%t = arith.addi %x, %x : i8", "%t = arith.muli %x, %x : i8")).root.clone()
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
    root = mlattr.loads("%a = arith.constant 1 : i8\nfunc.func @f(%x: i8) -> i8 { return %x : i8 }").root.clone()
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
    assert np.array_equal(jax.export.deserialize(bytearray((tmp_path / "model").read_bytes())).call(x), -2 * x)

    end.block.add_argument("tensor<f32>")
    root.save(tmp_path / "model")
    assert (tmp_path / "model").read_bytes().startswith(b"ML\xefR")


def test_a_constant_of_stablehlo_has_attributes_in_custom_syntax(tmp_path):
    quantized = "tensor<!quant.uniform<i8:f32, 0.5>>"
    second = f"%q = stablehlo.constant() <{{value = dense<1> : tensor<i8>}}> : () -> {quantized}\n"
    root = mlattr.loads("%a = stablehlo.constant dense<[1, 2]> : tensor<2xi8>\n" + second).root.clone()
    plain, other = root.body
    assert list(plain.attributes["value"]) == [1, 2] and other.is_opaque
    plain.set_attribute("value", mlattr.DenseElementsAttr.get(np.int8([3, 4])))
    root.save(tmp_path / "out.mlir")
    assert [list(value) for value in mlattr.load(tmp_path / "out.mlir").values()] == [[3, 4], [1]]
    assert (tmp_path / "out.mlir").read_text().endswith(second)
