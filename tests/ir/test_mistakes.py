"""What a script gets wrong is an error, and what it erases leaves no byte."""

import mlattr
import numpy as np
import pytest

SECRET = np.arange(64, dtype="f4") + 0.37
T = "tensor<64xf32>"
parse = mlattr.Attribute.parse
MODEL = f"""
#where = loc("secret_layer")
func.func private @helper(%x: {T}) -> {T} {{
  return %x : {T}
}}
func.func @main(%x: {T}, %c: i1) -> {T} {{
  %inline = arith.constant dense<"0x{SECRET.tobytes().hex()}"> : {T} loc(#where)
  %blob = arith.constant dense_resource<secret_key> : {T}
  %sum = arith.addf %x, %x : {T}
  %called = func.call @helper(%sum) : ({T}) -> {T}
  %chosen = scf.if %c -> {T} {{
    %inner = arith.negf %called : {T}
    scf.yield %inner : {T}
  }} else {{
    scf.yield %called : {T}
  }}
  return %chosen : {T}
}}
{{-# dialect_resources: {{ builtin: {{
  secret_key: "0x04000000{(-SECRET).tobytes().hex()}" }} }} #-}}
"""


@pytest.fixture(scope="module", params=["text", "bytecode"])
def model(request, mlir_opt, tmp_path_factory):
    if request.param == "text":
        return mlattr.loads(MODEL)
    path = tmp_path_factory.mktemp("model") / "model.mlirbc"
    mlir_opt("--emit-bytecode", "-o", path, text=MODEL)
    return mlattr.load(path)


class Parts:
    def __init__(self, root):
        self.helper, self.main = root.body.operations
        self.inline, self.blob, self.sum, self.call, self.choice, self.end = self.main.body
        self.inner, self.first_yield = self.choice.body


def create(name, before, *arguments, **keywords):
    mlattr.Operation.create(name, *arguments, **keywords).move_before(before)


@pytest.mark.parametrize("mistake, cause", [
    (lambda m: m.sum.erase(), "use"),
    (lambda m: m.main.body.erase_argument(0), "use"),
    (lambda m: m.main.body.erase_argument(2), "2"),
    (lambda m: m.sum.set_operand(2, m.blob.result), "2"),
    (lambda m: m.sum.set_operand(0, m.main.body.arguments[1]), "type"),
    (lambda m: m.sum.result.replace_all_uses_with(m.main.body.arguments[1]), "type"),
    (lambda m: m.choice.move_before(m.inner), "itself"),
])
def test_a_wrong_edit_changes_nothing(model, mistake, cause, tmp_path):
    root = model.root.clone()
    with pytest.raises(mlattr.Error, match=cause):
        mistake(Parts(root))
    root.save(tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == model.tobytes()


@pytest.mark.parametrize("mistake, cause", [
    (lambda m: m.sum.move_after(m.call), "call.*does not precede"),
    (lambda m: m.sum.set_operand(0, m.sum.result), "addf.*does not precede"),
    (lambda m: m.inner.set_operand(0, m.choice.result), "negf.*does not precede"),
    (lambda m: m.end.set_operand(0, m.inner.result), "return.*no region around it"),
    (lambda m: m.sum.set_operand(0, m.helper.body.arguments[0]), "addf.*no region around it"),
    (lambda m: m.sum.set_operand(0, mlattr.Operation.create("x.y", [T]).result), "x.y.*no block"),
    (lambda m: m.sum.move_after(m.choice), r"op[67] 'func.call'"),
    (lambda m: m.inline.remove_attribute("value"), "needs the attribute 'value'"),
    (lambda m: create("arith.cmpf", m.end, ["i1"], m.sum.operands), "attribute 'predicate'"),
    (lambda m: create("func.call", m.end, attributes={"callee": parse('"f"')}), "must be a symbol"),
    (lambda m: m.main.set_attribute("sym_name", parse("3")), "must be a string"),
    (lambda m: m.main.set_attribute("arg_attrs", parse("[{}]")), "1 entries, and needs 2"),
    (lambda m: m.blob.set_attribute("value", parse("dense<1.0> : tensor<64xbf16>")), "64xbf16"),
    (lambda m: create("arith.constant", m.end, attributes={"value": parse("1")}), "one result"),
    (lambda m: m.helper.move_before(m.sum), "inside another function"),
    (lambda m: m.main.parent.regions[0].add_block(), "second block"),
    (lambda m: m.main.set_attribute("sym_visibility", parse('"hidden"')), "visibility"),
    (lambda m: m.blob.move_after(m.end), "last operation"),
    (lambda m: m.first_yield.erase(), "terminator"),
    (lambda m: (create("func.return", m.end), m.end.erase()), "results of its function"),
    (lambda m: m.helper.body.add_argument("i8"), "call.*does not match"),
    (lambda m: m.helper.erase(), "helper"),
    (lambda m: m.main.set_attribute("sym_name", mlattr.StringAttr.get("helper")), "another symbol"),
])
def test_a_broken_program_is_not_saved(model, mistake, cause, tmp_path):
    root = model.root.clone()
    mistake(Parts(root))
    with pytest.raises(mlattr.Error, match=cause):
        root.save(tmp_path / "saved")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("mistake", [
    lambda operation: operation.body.add_argument("i8"),
    lambda operation: operation.add_region(),
])
def test_the_regions_of_a_known_operation_are_fixed(mistake, mlir_opt):
    root = mlattr.loads(mlir_opt("--mlir-print-op-generic", text=MODEL)).root.clone()
    mistake(Parts(root).choice)
    with pytest.raises(mlattr.Error, match="scf.if.*fixed"):
        str(root)


@pytest.mark.parametrize("flag", ["--mlir-print-debuginfo", "--emit-bytecode"])
def test_a_branch_passes_the_arguments_of_its_blocks(flag, mlir_opt, tmp_path):
    path = tmp_path / "model"
    mlir_opt(flag, "-o", path, text="""
      func.func @f(%c: i1, %x: f32, %y: f32) {
        cf.cond_br %c, ^a(%x : f32), ^b
      ^a(%unused: f32):
        cf.br ^b
      ^b:
        return
      }""")
    root = mlattr.load(path).root.clone()
    entry, first, last = root.body.operations[0].regions[0]
    entry.operations[0].set_operand(1, entry.arguments[2])
    root.save(path)
    assert "^bb1(%arg2 : f32)" in mlir_opt(path)

    last.add_argument("f32")
    with pytest.raises(mlattr.Error, match="cf.cond_br.*do not match the arguments"):
        root.save(path)
    last.erase_argument(0)
    root.save(path)

    jump = first.operations[0]
    create("cf.br", jump, operands=first.arguments, successors=[last])
    jump.erase()
    with pytest.raises(mlattr.Error, match="cf.br.*do not match the arguments"):
        root.save(path)


def test_an_induction_variable_with_a_location_is_an_argument(mlir_opt):
    root = mlattr.loads(mlir_opt("--mlir-print-debuginfo", text="""
      func.func @f(%m: memref<4xf32>, %x: f32) {
        affine.for %i = 0 to 4 { affine.store %x, %m[%i] : memref<4xf32> }
        return
      }""")).root
    loop, _ = root.body.operations[0].body
    assert loop.operands == () and loop.body.operations[0].operands[2:] == loop.body.arguments


def test_what_is_erased_leaves_no_byte(model, mlir_opt, tmp_path):
    root = model.root.clone()
    parts = Parts(root)
    parts.inline.erase()
    parts.blob.erase()
    root.save(tmp_path / "saved")

    traces = [b"secret_layer", b"secret_key"]
    for data in SECRET.tobytes(), (-SECRET).tobytes():
        traces += [data[8:24], data[8:24].hex().encode()]
    assert sum(trace in model.tobytes() for trace in traces) == 4
    assert not any(trace in (tmp_path / "saved").read_bytes() for trace in traces)
    assert "arith.addf" in mlir_opt(tmp_path / "saved")


def test_an_erased_handle_gives_errors(model):
    parts = Parts(model.root.clone())
    value, block = parts.inner.result, parts.choice.body
    parts.end.set_operand(0, parts.call.result)
    parts.choice.erase()
    for use in (parts.choice.erase, lambda: parts.inner.name, lambda: parts.inner.operands,
                parts.inner.get_name, lambda: value.uses, lambda: value.type,
                lambda: block.operations,
                lambda: block.add_argument("i8"), lambda: parts.sum.set_operand(0, value),
                lambda: parts.sum.move_after(parts.inner), lambda: str(parts.choice)):
        with pytest.raises(mlattr.Error, match="erased"):
            use()
    assert repr([parts.choice, value, block]) == (
        "[Operation(erased), SsaValue(erased), Block(erased)]")
    assert [use.owner for use in parts.call.result.uses] == [parts.end]


def test_programs_stay_apart(model):
    frozen, first, second = Parts(model.root), Parts(model.root.clone()), Parts(model.root.clone())
    with pytest.raises(mlattr.Error, match="frozen"):
        frozen.blob.erase()
    with pytest.raises(mlattr.Error, match="two clones"):
        first.blob.move_before(second.sum)
    first.blob.erase()
    assert [len(each.main.body.operations) for each in (frozen, first, second)] == [6, 5, 6]


def test_edits_of_constants_and_of_operations_are_saved_together(model, tmp_path):
    document = mlattr.loads(model.tobytes())
    document["secret_key"] = SECRET * 2
    root = document.root.clone()
    Parts(root).inline.erase()
    root.save(tmp_path / "saved")
    [value] = mlattr.load(tmp_path / "saved").values()
    assert np.array_equal(value, SECRET * 2)
