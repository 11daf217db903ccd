# SPDX-License-Identifier: LGPL-2.1-or-later
"""The same code gives the same values with mlattr as with the mlir.ir of jaxlib."""

import ctypes
import itertools
import operator
import pickle
import random

import mlattr
import numpy as np
import pytest

ir = pytest.importorskip("jaxlib.mlir.ir")

NAMES = """
d0, d1, d2 = map(ir.AffineDimExpr.get, range(3))
s0, s1, s2 = map(ir.AffineSymbolExpr.get, range(3))
c = ir.AffineConstantExpr.get
Map, Set, dense = ir.AffineMap, ir.IntegerSet, ir.DenseElementsAttr.get
wide = Map.get(3, 3, [d0 + s2, d1 * 2, d2 % 4, d0 + s2])
box = Set.get(2, 1, [d0 - d1, s0 + 42 - d1], [True, False])
maps = [Map.get(n, m, results) for n, m, results in [
    (2, 0, [d1, d0]), (2, 0, [d0, d0]), (3, 0, [d2, d0]), (2, 0, [d0, d1 + 1]),
    (1, 1, [d0]), (0, 0, [])]]
floats = [ir.FloatAttr.get_f32(x) for x in (1.0, 2.0, 3.0, 4.0)]
square = ir.Type.parse("tensor<2x2xf32>")
entries = ir.Attribute.parse("{b = 1, a = [2]}")
place = ir.Location.name("x", ir.Location.file("a", 1, 2))
"""

CASES = """\
42 - d1 == c(42) - d1, 42 - d1, 2 + d0 + 3, d1 + d0, s0 * d0, d0 - d0, d0 * 0
d1 % d2, 42 % d2, ir.AffineExpr.get_floor_div(d1, d2), ir.AffineExpr.get_ceil_div(2, d2)
d0 - ir.AffineExpr.get_floor_div(d0, 4) * 4, d0 - ir.AffineExpr.get_floor_div(d0, s0) * s0
d0 % 8 % 4, d0 % 4 % 8, (d0 * 4 + d1) % 2, (d1 + d0 * 4) % 2, d0 % -2, c(2**62) + 2**62 == c(0)
[str(ir.AffineExpr.get_ceil_div(d0 * 8 + d1 * 8, 4) % n) for n in (2, 4)]
(d0 + d1 * s0 + d2).compose(Map.get(2, 2, [d1 + s1, c(3)]))
(d0 + d1 + d2).shift_dims(2, 4), (d0 + d1 * s0).shift_dims(2, 1, 1)
(s0 + s1).shift_symbols(2, 3, 1)
Map.get_minor_identity(3, 2), Map.get_minor_identity(2, 0), Map.get_permutation([2, 0, 1])
wide.get_submap([3, 1]), wide.get_major_submap(1), wide.get_minor_submap(3)
wide.replace(d0 + s2, c(7), 3, 0), wide.replace(d1, c(5), 4, 3), wide.replace(s2, d0, 3, 1)
[each.is_permutation for each in maps], [each.is_projected_permutation for each in maps]
*compress([wide, Map.get(1, 3, [s0])]), *compress([wide]), *compress([Map.get(1, 2, [d0])])
Set.get_empty(1, 2), Set.get_empty(1, 2).is_canonical_empty, box.is_canonical_empty
box.get_replaced([d0, s1], [c(0)], 1, 2), box.n_equalities, box.n_inequalities
dense(floats), dense(floats, square), dense(floats, type=square), dense(floats[1:2], square)
dense(np.float32([7]), shape=[2, 3]), dense(np.arange(6, dtype=np.int8), shape=[3, 2])
entries[0].name, entries[1].attr, floats[0].get_named("x").name
place.is_a_name(), place.is_a_file(), place.child_loc.is_a_file(), place.is_a_fused()
""".splitlines()


@pytest.fixture(autouse=True)
def context():
    with ir.Context(), ir.Location.unknown():
        yield


def evaluate(module, source):
    def compress(maps):
        context = [ir.Context.current] if module is ir else []
        return module.AffineMap.compress_unused_symbols(maps, *context)

    names = {"ir": module, "np": np, "compress": compress}
    exec(NAMES, names)
    return eval(source, names)


def show(value):
    text = str(value)
    return text.split("<", 1)[1][:-1] if text.startswith("affine_") else text


@pytest.mark.parametrize("source", CASES)
def test_the_same_text(source):
    ours, theirs = (evaluate(module, f"[{source}]") for module in (mlattr, ir))
    assert list(map(show, ours)) == list(map(show, theirs))


OPERATORS = {
    "add": operator.add, "mul": operator.mul, "mod": operator.mod, "floor_div": operator.floordiv,
    "ceil_div": lambda a, b: -(-a // b),
}


def make_recipe(rng, depth, leaves=("dim", "symbol", "constant")):
    if depth == 0 or rng.random() < 0.1:
        leaf = rng.choice(leaves)
        return leaf, rng.randint(-8, 8) if leaf == "constant" else rng.randrange(2)

    kind = rng.choice(["add", "add", "mul", *OPERATORS])
    left = make_recipe(rng, depth - 1, leaves)
    if kind == "add":
        return kind, left, make_recipe(rng, rng.randrange(depth), leaves)
    if kind == "mul":
        return kind, *rng.sample([left, make_recipe(rng, 0, ("symbol", "constant"))], 2)
    return kind, left, ("constant", rng.choice([1, 2, 3, 4, 8] + [-2] * (kind != "mod")))


def build(module, recipe, steps):
    kind, *parts = recipe
    if kind in OPERATORS:
        parts = [build(module, part, steps) for part in parts]
    steps.append(getattr(module.AffineExpr, f"get_{kind}")(*parts))
    return steps[-1]


def to_recipe(expression):
    names = {"AffineDimExpr": "dim", "AffineSymbolExpr": "symbol", "AffineConstantExpr": "constant"}
    for name, kind in names.items():
        if isinstance(expression, getattr(mlattr, name)):
            return kind, expression.get_value()
    kind = list(OPERATORS)[expression.kind - mlattr.AffineKind.ADD]
    return kind, to_recipe(expression.lhs), to_recipe(expression.rhs)


def compute(recipe, point):
    kind, *parts = recipe
    if kind in OPERATORS:
        return OPERATORS[kind](*(compute(part, point) for part in parts))
    return parts[0] if kind == "constant" else point[2 * (kind == "symbol") + parts[0]]


def leans_left(expression):
    if not isinstance(expression, ir.AffineBinaryExpr):
        return True
    left, right = expression.lhs.maybe_downcast(), expression.rhs.maybe_downcast()
    if isinstance(expression, ir.AffineAddExpr) and isinstance(right, ir.AffineAddExpr):
        return False
    return leans_left(left) and leans_left(right)


def test_random_expressions_keep_their_values_and_fold_alike():
    rng, n_compared = random.Random(0), 0
    points = np.array(list(itertools.product([-7, 0, 5, 12], repeat=4))).T
    for _ in range(1500):
        recipe, steps = make_recipe(rng, 4), []
        ours, theirs = build(mlattr, recipe, []), build(ir, recipe, steps)
        assert np.all(compute(to_recipe(ours), points) == compute(recipe, points)), recipe
        if all(leans_left(step.maybe_downcast()) for step in steps):
            assert str(ours) == str(theirs), recipe
            n_compared += 1
    assert n_compared > 1000


def test_maps_compose():
    outer, inner = evaluate(mlattr, "Map.get(2, 1, [d0 + d1 * s0]), Map.get(1, 1, [d0 + s0, c(2)])")
    assert show(outer.compose(inner)) == "(d0)[s0, s1] -> (d0 + s1 + s0 * 2)"


def test_a_divisor_with_dimensions_survives_pickling():
    expression = evaluate(mlattr, "d1 % d2")
    assert pickle.loads(pickle.dumps(expression)) == expression


@pytest.mark.parametrize(
    "source, complaint",
    [
        ("Map.get(2, 0, [d0 % d1 + 1])", "a divisor uses dimensions"),
        ("Map.get(1, 1, [d0 * s0]).replace(s0, d0, 1, 0)", "both sides"),
        ("wide.replace(s2, s1, 3, 1)", "not declared"),
        ("wide.compose(wide)", "4 results for 3 dimensions"),
        ("wide.get_submap([4])", "no result 4"),
        ("wide.get_submap([-1])", "no result -1"),
        ("wide.get_minor_submap(5)", "5 of 4"),
        ("Map.get_minor_identity(1, 2)", "cannot give"),
        ("Map.get_permutation([0, 0])", "not a permutation"),
        ("Map.get_permutation([1, 2])", "not a permutation"),
        ("box.get_replaced([d0], [s0], 1, 1)", "1 expressions for 2 dimensions"),
        ("d0.shift_dims(1, 2**32 - 1)", "overflows"),
        ("dense(floats[:3], square)", "12 bytes|3 elements|16 bytes"),
        ("dense(np.float32([1, 2, 3, 4]), square)", "shape"),
    ],
)
def test_refusals(source, complaint):
    with pytest.raises(ValueError, match=complaint):
        evaluate(mlattr, source)


@pytest.mark.parametrize(
    "buffer",
    [
        np.array([1, 2], ">f4"),
        np.array([1, 9, 2], "<f4")[::2],
        (ctypes.c_float.__ctype_be__ * 2)(1, 2),
        np.float32([1, 2]).tobytes(),
    ],
)
def test_a_raw_buffer_in_any_byte_order(buffer):
    value = mlattr.DenseResourceElementsAttr.get_from_buffer(buffer, "k", "tensor<2xf32>")
    assert np.asarray(value).tolist() == [1, 2]


def test_the_lists_of_a_tree_are_tuples_that_follow_it():
    block = mlattr.Operation.create("a.b", regions=1).regions[0].add_block()
    assert block.operations == ()
    added = block.append(mlattr.Operation.create("a.c", ["i8"]))
    assert block.operations == (added,) and block.operations is block.operations
    assert added.results == (added.result,)
