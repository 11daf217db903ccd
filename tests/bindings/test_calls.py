# SPDX-License-Identifier: LGPL-2.1-or-later
"""Direct calls into the library, and the wording of their errors. misuse.py tries them all."""

import inspect
import re
import subprocess
import sys
import threading
from pathlib import Path

import mlattr as m
import pytest
from mlattr._errors import name_keywords

SOURCE = Path(__file__).parents[2] / "mlattr"


def test_plain_functions_are_direct_and_keep_their_help():
    assert inspect.isbuiltin(m.MemRefType.new) and inspect.ismethoddescriptor(m.View.copy_range)
    assert str(inspect.signature(m.MemRefType.new)) == (
        "(shape, element_type, layout=None, memory_space=None)"
    )
    assert m.View.copy_range.__doc__.startswith("Copies a range")


def test_every_form_of_an_argument_gives_the_same():
    i8, new = m.Type.parse("i8"), m.RankedTensorType.new
    made = [new([2, None], i8), new((2, None), "i8", None), new(iter([2, None]), i8),
            new([2, None], element_type=i8), new(element_type="i8", shape=[2, None])]
    assert list(map(str, made)) == ["tensor<2x?xi8>"] * 5

    types = ["i1", i8]
    assert str(m.TupleType.new(types)) == "tuple<i1, i8>" and types == ["i1", i8]
    assert m.as_view([1, 2]).get_int64(index=1) == 2


@pytest.mark.parametrize(
    "kind, source",
    [
        (TypeError, "m.IntegerType.new(8)"),
        (TypeError, "m.IntegerType.new(8, 0, 0)"),
        (TypeError, "m.IntegerType.new(8, 7)"),
        (TypeError, "m.IntegerType.new(8.0, 0)"),
        (TypeError, "m.ComplexType.new(None)"),
        (TypeError, "m.TupleType.new([m.UnitAttr.get()])"),
        (TypeError, "m.View.get_shape(m.UnitAttr.get())"),
        (m.InvalidError, "m.IntegerType.new(2**32 + 8, 0)"),
        (m.InvalidError, "m.as_view([1]).get_int64(2**64)"),
        (m.InvalidError, "m.TupleType.new(['i1', 'nonsense'])"),
        (m.InvalidError, "m.StridedLayoutAttr.new(m._c.DYNAMIC, [])"),
        (m.InvalidError, "m.FloatAttr.new('f64', 2**53 + 1)"),
    ],
)
def test_a_wrong_argument_is_refused(kind, source):
    with pytest.raises(kind):
        eval(source)


def test_calls_leak_no_reference():
    element, shape = m.Type.parse("tuple<i7>"), [1000, 2]
    before = sys.getrefcount(element), sys.getrefcount(shape[0]), element.__grefcount__
    for _ in range(10):
        m.TypeAttr.new(element).get_value()
        m.ArrayAttr.new([m.TypeAttr.new(element)]).get_elements()
        with pytest.raises(ValueError):
            m.VectorType.new(shape, element)
        with pytest.raises(TypeError):
            m.TupleType.new([element, 1])
    assert (sys.getrefcount(element), sys.getrefcount(shape[0]), element.__grefcount__) == before


def test_kept_lists_follow_edits():
    outer = m.Operation.create("x.outer", regions=1).regions[0].add_block()
    operation = outer.append(m.Operation.create("x.inner", ["i1"], regions=1))
    region = operation.regions[0]
    assert region.blocks == () and len(operation.attributes) == 0

    block = region.add_block()
    assert region.blocks == (block,) and region.blocks is region.blocks
    assert operation.results == (operation.result,) and block.operations == ()

    operation.erase()
    for owner, name in [(region, "blocks"), (block, "operations"), (operation, "results"),
                        (operation, "result"), (operation, "operands"), (operation, "regions")]:
        with pytest.raises(ValueError, match="erased"):
            getattr(owner, name)


def test_a_long_call_lets_other_threads_run():
    text, go, order = f"dense<{list(range(300_000))}> : tensor<300000xi32>", threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and order.append("other"))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a call can give up the GIL
    try:
        other.start()
        go.set()
        for _ in range(200):
            if not order:
                m.Attribute.parse(text)
        assert order
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    "message, reworded",
    [
        ("use --force, or see --archive.", "use force=True, or see archive=."),
        ("the model's 'a --force b' (--by-name)", "the model's 'a --force b' (by_name=True)"),
        ("mlir-opt --mlir-print-op-generic; --elide", "mlir-opt --mlir-print-op-generic; "
         "large_elements_limit="),
        ("cannot open --force.mlir or a--force", "cannot open --force.mlir or a--force"),
    ],
)
def test_flags_become_keywords(message, reworded):
    assert name_keywords(message) == reworded


def test_every_flag_that_the_library_names_is_a_keyword():
    paths = [path for path in SOURCE.rglob("*.c") if "cli" not in path.relative_to(SOURCE).parts]
    # The table of roles spells an operand without a role as a dash, and has no messages.
    text = "".join(path.read_text() for path in paths if path.name != "mlattr-role-table.c")
    strings = [found for found in re.findall(r'"([^"\n]*)"', text) if "--" in found]
    assert len(strings) > 10

    own_flag = r"(?<![^ (])--(?!mlir-|iree-|compile-to)[a-z]"
    assert [string for string in strings if re.search(own_flag, name_keywords(string))] == []


def test_the_version_is_the_tool_s():
    assert m.__version__ == subprocess.check_output(["mlattr", "--version"], text=True).split()[-1]
