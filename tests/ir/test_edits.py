"""Random edits give the program that the same edits give in jaxlib's mlir.ir."""

import io
import random

import mlattr
import numpy as np
import pytest

ir = pytest.importorskip("jaxlib.mlir.ir")
stablehlo = pytest.importorskip("jaxlib.mlir.dialects.stablehlo")
jax_mlir = pytest.importorskip("jax.interpreters.mlir")

T = "tensor<40xf32>"
FORMS = ["custom", "generic", 0, 4, 6, "vhlo"]


def make_lines(rng, values, count, prefix, may_nest):
    for number in range(count):
        name, (a, b) = f"%{prefix}{number}", rng.choices(values, k=2)
        kind = rng.choice(["add", "subtract", "constant", "tanh", "call", *["case"] * may_nest])
        if kind == "constant":
            numbers = [rng.randrange(99) / 4 for _ in range(40)]
            yield f"{name} = stablehlo.constant dense<{numbers}> : {T}"
        elif kind == "tanh":
            yield f"{name} = stablehlo.tanh {a} : {T}"
        elif kind == "call":
            yield f"{name} = func.call @twice({a}) : ({T}) -> {T}"
        elif kind == "case":
            inner = list(values)
            yield f'{name} = "stablehlo.case"(%i) ({{'
            yield from make_lines(rng, inner, 3, f"{prefix}{number}_", False)
            yield f"stablehlo.return {inner[-1]} : {T} }}) : (tensor<i32>) -> {T}"
        else:
            yield f"{name} = stablehlo.{kind} {a}, {b} : {T}"
        values.append(name)


def make_program(rng):
    values = ["%x", "%y"]
    body = "\n".join(make_lines(rng, values, 14, "v", True))
    return f"""
      func.func public @main(%x: {T} {{a.x = 1}}, %y: {T} {{a.y = 2}}, %i: tensor<i32>) -> {T} {{
        {body}
        return {values[-1]} : {T}
      }}
      func.func private @twice(%x: {T}) -> {T} {{
        %0 = stablehlo.add %x, %x : {T}
        return %0 : {T}
      }}"""


def write(module, form):
    if form in ("custom", "generic"):
        return module.operation.get_asm(
            enable_debug_info=True, print_generic_op_form=form == "generic").encode()
    if form == "vhlo":
        return stablehlo.serialize_portable_artifact_str(
            write(module, 6), stablehlo.get_current_version())
    stream = io.BytesIO()
    module.operation.write_bytecode(stream, desired_version=form)
    return stream.getvalue()


def read(data, form):
    if form == "vhlo":
        return stablehlo.deserialize_portable_artifact(ir.Context.current, data)
    return ir.Module.parse(data)


def describe(module):
    assert module.operation.verify()
    return module.operation.get_asm(
        print_generic_op_form=True, enable_debug_info=True, use_local_scope=True)


class Ours:
    """The two editors differ only where the two libraries do."""

    def __init__(self, root, is_vhlo):
        self.main, self.is_vhlo = root.body.operations[0], is_vhlo

    def create(self, name, before, operands, numbers=None):
        attributes = {} if numbers is None else {"value": mlattr.DenseElementsAttr.get(numbers)}
        operation = mlattr.Operation.create(
            f"vhlo.{name}_v1" if self.is_vhlo else f"stablehlo.{name}", [T], operands, attributes,
            loc=mlattr.Location.name("new"))
        operation.move_before(before)
        return operation

    def set_operand(self, operation, value):
        operation.set_operand(0, value)

    def mark(self, operation, number):
        operation.set_attribute("a.mark", mlattr.Attribute.parse(f"{number} : i32"))

    def unmark(self, operation):
        operation.remove_attribute("a.mark")

    def add_argument(self, block):
        return block.add_argument(T, mlattr.Location.name("added"))

    def erase_argument(self, block, index):
        block.erase_argument(index)


class Theirs:
    def __init__(self, module):
        self.main = module.body.operations[0]

    def create(self, name, before, operands, numbers=None):
        attributes = {} if numbers is None else {"value": ir.DenseElementsAttr.get(numbers)}
        return ir.Operation.create(f"stablehlo.{name}", [ir.Type.parse(T)], operands, attributes,
                                   loc=ir.Location.name("new"), ip=ir.InsertionPoint(before))

    def set_operand(self, operation, value):
        operation.operands[0] = value

    def mark(self, operation, number):
        operation.attributes["a.mark"] = ir.Attribute.parse(f"{number} : i32")

    def unmark(self, operation):
        del operation.attributes["a.mark"]

    def follow_arguments(self, block, change):
        attributes = list(self.main.attributes["arg_attrs"])
        change(attributes)
        self.main.attributes["arg_attrs"] = ir.ArrayAttr.get(attributes)
        self.main.attributes["function_type"] = ir.TypeAttr.get(
            ir.FunctionType.get([value.type for value in block.arguments], [ir.Type.parse(T)]))

    def add_argument(self, block):
        value = block.add_argument(ir.Type.parse(T), ir.Location.name("added"))
        self.follow_arguments(block, lambda attributes: attributes.append(ir.DictAttr.get({})))
        return value

    def erase_argument(self, block, index):
        block.erase_argument(index)
        self.follow_arguments(block, lambda attributes: attributes.pop(index))


def edit(editor, rng, can_mark):
    """Makes one edit that leaves the program valid, and gives its kind."""
    entry = editor.main.regions[0].blocks[0]
    block = rng.choice([entry, entry, *(
        region.blocks[0] for operation in entry.operations for region in operation.regions)])
    operations = list(block.operations)
    position = rng.randrange(len(operations))
    operation, is_last = operations[position], position == len(operations) - 1
    earlier = [value for value in entry.arguments if str(value.type) == T]
    earlier += [each.results[0] for each in operations[:position]]
    takes_tensor = any(str(value.type) == T for value in operation.operands)
    kind = rng.choice("insert erase erase operand move mark constant add drop".split())

    if kind == "insert" and not is_last:
        result = operation.results[0]
        negated = editor.create("negate", operations[position + 1], [result])
        result.replace_all_uses_except(negated.results[0], negated)
    elif kind == "erase" and not is_last:
        operation.results[0].replace_all_uses_with(rng.choice(earlier))
        operation.erase()
    elif kind == "operand" and takes_tensor:
        editor.set_operand(operation, rng.choice(earlier))
    elif kind == "move" and position > 0 and not is_last and not operation.operands:
        rng.choice([operation.move_before, operation.move_after])(operations[0])
    elif kind == "mark" and can_mark and "a.mark" in operation.attributes:
        editor.unmark(operation)
    elif kind == "mark" and can_mark:
        editor.mark(operation, position)
    elif kind == "constant" and takes_tensor:
        numbers = np.arange(40, dtype="f4") * rng.randrange(9)
        editor.set_operand(operation, editor.create("constant", operation, [], numbers).results[0])
    elif kind == "add" and takes_tensor:
        editor.set_operand(operation, editor.add_argument(entry))
    elif kind == "drop" and len(entry.arguments) > 3:
        # The first argument stays, so that one always has attributes.
        index = rng.choice([1, len(entry.arguments) - 1])
        if str(entry.arguments[index].type) != T:
            return None
        entry.arguments[index].replace_all_uses_with(entry.arguments[0])
        editor.erase_argument(entry, index)
    else:
        return None
    return kind


@pytest.mark.parametrize("form", FORMS)
def test_random_edits(form, tmp_path):
    path = tmp_path / "edited"
    kinds = set()
    for seed in range(25):
        with jax_mlir.make_ir_context():
            data = write(ir.Module.parse(make_program(random.Random(seed))), form)
            module, root = read(data, form), mlattr.loads(data).root.clone()
            for editor in Theirs(module), Ours(root, form == "vhlo"):
                rng = random.Random(seed)
                kinds.update(edit(editor, rng, form != "custom") for _ in range(1 + seed))
            root.save(path)
            assert describe(read(path.read_bytes(), form)) == describe(module), seed
    assert kinds >= {"insert", "erase", "operand", "move", "constant", "add", "drop"}


@pytest.mark.parametrize("form", FORMS)
def test_an_edit_that_is_undone_changes_no_byte(form, tmp_path):
    with jax_mlir.make_ir_context():
        data = write(ir.Module.parse(make_program(random.Random(1))), form)
        root = mlattr.loads(data).root.clone()
        end = root.body.operations[0].body.operations[-1]
        [result] = end.operands
        end.set_operand(0, root.body.operations[0].body.arguments[0])
        end.set_operand(0, result)
        root.save(tmp_path / "same")
        saved = (tmp_path / "same").read_bytes()
        # Bytecode may also record the order of a value's uses, which an edit forgets.
        if form in ("custom", "generic", 0):
            assert saved == data
        assert describe(read(saved, form)) == describe(read(data, form))
