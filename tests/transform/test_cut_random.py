# SPDX-License-Identifier: LGPL-2.1-or-later
"""Random programs are cut at random places, and JAX's interpreter of StableHLO runs the parts."""

import io
import random

import mlattr
import numpy as np
import pytest
from jax._src.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

T = "tensor<4xi32>"
N_ARGUMENTS = 3

# Each is the number of operands, that of results, and the text.
KINDS = [
    (0, 1, "stablehlo.constant dense<{numbers}> : {T}"),
    (1, 1, "stablehlo.not {0} : {T}"),
    (2, 1, "stablehlo.add {0}, {1} : {T}"),
    (2, 1, "stablehlo.subtract {0}, {1} : {T}"),
    (2, 1, "func.call @mix({0}, {1}) : ({T}, {T}) -> {T}"),
    (2, 2, """"stablehlo.sort"({0}, {1}) <{{dimension = 0, is_stable = true}}> ({{
      ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
        %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %less : tensor<i1>
      }}) : ({T}, {T}) -> ({T}, {T})"""),
    (2, 1, """"stablehlo.case"(%zero) ({{
        %inner = stablehlo.xor {0}, {1} : {T}
        stablehlo.return %inner : {T}
      }}) : (tensor<i32>) -> {T}"""),
]


class Program:
    """It knows by itself which values each cut must take and give."""

    def __init__(self, chosen):
        self.values = [f"%arg{i}" for i in range(N_ARGUMENTS)]
        self.varying = set(self.values)
        self.lines, self.operands, self.results = [], [], []
        for i in range(25):
            n_operands, n_results, text = chosen.choice(KINDS)
            operands = [chosen.choice(self.values[-6:] + self.values[:N_ARGUMENTS])
                        for _ in range(n_operands)]
            results = [f"%{i}#{j}" for j in range(n_results)] if n_results > 1 else [f"%{i}"]
            text = text.format(*operands, T=T, numbers=chosen.sample(range(1000), 4))
            self.lines.append(f'%{i}{":2" * (n_results - 1)} = {text} loc("n{i}")')
            self.operands.append(operands)
            self.results.append(results)
            self.values += results
            if self.varying & set(operands):
                self.varying.update(results)

    def spell(self, returned):
        arguments = ", ".join(f"{name}: {T}" for name in self.values[:N_ARGUMENTS])
        types, body = ", ".join([T] * len(returned)), "\n".join(self.lines)
        return f"""module {{
          func.func @main({arguments}) -> ({types}) {{
            %zero = stablehlo.constant dense<0> : tensor<i32>
            {body}
            return {", ".join(returned)} : {types}
          }}
          func.func private @mix(%a: {T}, %b: {T}) -> {T} {{
            %0 = stablehlo.shift_right_logical %a, %b : {T}
            %1 = stablehlo.subtract %b, %a : {T}
            %2 = stablehlo.xor %0, %1 : {T}
            return %2 : {T}
          }}
        }}"""

    def list_results(self, steps):
        return [value for i in sorted(steps) for value in self.results[i]]

    def list_arguments(self, needed, given):
        """Follows the needed values back to arguments, and to the given values that vary."""
        needed, stops = set(needed), self.varying & {*given, *self.values[:N_ARGUMENTS]}
        for operands, results in zip(self.operands[::-1], self.results[::-1]):
            if needed & set(results) - stops:
                needed.update(operands)
        return [value for value in self.values if value in needed & stops]


@pytest.fixture(autouse=True)
def context():
    with make_ir_context() as made:
        yield made


def encode(text, form):
    if form == "artifact":
        return stablehlo.serialize_portable_artifact(ir.Module.parse(text),
                                                     stablehlo.get_current_version())
    stream = io.BytesIO()
    ir.Module.parse(text).operation.write_bytecode(stream)
    return text.encode() if form == "text" else stream.getvalue()


def run(data, arguments):
    module = (stablehlo.deserialize_portable_artifact(ir.Context.current, data) if b"vhlo" in data
              else ir.Module.parse(data))
    given = [ir.DenseElementsAttr.get(np.int32(each)) for each in arguments]
    return [list(ir.DenseIntElementsAttr(each)) for each in stablehlo.eval_module(module, given)]


@pytest.mark.parametrize("form", ["text", "bytecode", "artifact"])
@pytest.mark.parametrize("seed", range(12))
def test_the_parts_compute_what_the_whole_does(seed, form):
    chosen = random.Random(seed)
    program = Program(chosen)
    inputs = [chosen.sample(range(-99, 99), 4) for _ in range(N_ARGUMENTS)]
    whole = dict(zip(program.values, run(program.spell(program.values).encode(), inputs)))
    returned = program.values[-3:]
    model = mlattr.loads(encode(program.spell(returned), form))

    # Each of three parts takes only the inputs, and what the one before it returned.
    known, starts = dict(zip(program.values, inputs)), []
    for ends in chosen.sample(range(12), 3), chosen.sample(range(12, 24), 2), []:
        part = model.cut(from_=[f"n{i}" for i in starts], to=[f"n{i}" for i in ends])
        results = program.list_results(ends) or returned
        arguments = program.list_arguments(results, program.list_results(starts))
        outputs = run(part.tobytes(), [known[value] for value in arguments])
        assert outputs == [whole[value] for value in results]
        known.update(zip(results, outputs))
        starts = ends

    for _ in range(4):
        steps = chosen.sample(range(25), chosen.randint(1, 8))
        inside = program.list_results(steps)
        arguments = program.list_arguments(inside, set(program.values) - set(inside))
        part = model.cut(*(f"n{i}" for i in steps))
        kept = [int(each.location[1:]) for each in part.ops(all=True)
                if (each.location or "").startswith("n") and each.parent == "op1"]
        used = {value for i in kept for value in program.operands[i]}
        assert run(part.tobytes(), [whole[value] for value in arguments]) == [
            whole[value] for value in inside if value not in used]
