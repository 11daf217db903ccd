"""The search of reduce(), with predicates that look at the text. MLIR judges the candidates."""

import os
import re
import signal
import threading

import numpy as np
import pytest

import mlattr

T = "tensor<4xf32>"


def function(body, name="@main", argument=T, result=T):
    """A function of %v0 that returns the last value of its body."""
    last = re.findall(r"(?m)^(%\w+) =", body)[-1]
    return (f"func.func {name}(%v0: {argument}) -> {result} {{\n"
            f"{body}\nreturn {last} : {result}\n}}\n")


def chain(names):
    return "\n".join(f"%v{i + 1} = {name} %v{i} : {T}" for i, name in enumerate(names))


def growing(count, faults, start=""):
    """No two of its values have one type, so that none can stand in for another."""
    lines = [f'%v{i + 1} = "x.{faults.get(i, "fine")}"(%v{i}) : '
             f"(tensor<{i + 1}xf32>) -> tensor<{i + 2}xf32>" for i in range(count)]
    text = function(start + "\n".join(lines), "@main", "tensor<1xf32>", f"tensor<{count + 1}xf32>")
    return text.replace("(%v0: tensor<1xf32>)", "()") if start else text


def names(model):
    return [each.name for each in model.root.walk()
            if each.name not in ("builtin.module", "func.func", "func.return")]


def spell(model):
    return model.get_asm(large_elements_limit=1000)


class Needs:
    """A predicate that wants some words in a candidate, and remembers all that it saw."""

    def __init__(self, *words):
        self.words, self.seen = words, []

    def __call__(self, candidate):
        self.seen.append(candidate.tobytes())
        text = spell(candidate)
        return all(word in text for word in self.words)


@pytest.fixture(params=["text", "bytecode"])
def reduce(request, mlir_opt, tmp_path):
    """Reduces a text in either format, and has MLIR verify each candidate."""

    def run(text, *words):
        path = tmp_path / "model"
        path.write_text(text)
        if request.param == "bytecode":
            mlir_opt("--emit-bytecode", "-o", path, text=text)
        needs = Needs(*words)
        small = mlattr.load(path).reduce(needs)
        assert len(set(needs.seen)) == len(needs.seen)
        assert small.format == mlattr.load(path).format
        for candidate in needs.seen[1:]:
            path.write_bytes(candidate)
            mlir_opt(path)
        return small

    return run


@pytest.mark.parametrize("faults, most_runs", [
    ({0: "early"}, 30), ({333: "early"}, 30), ({999: "early"}, 30),
    ({3: "early", 996: "late"}, 60), ({499: "early", 500: "late"}, 60),
])
@pytest.mark.parametrize("start", ["", '%v0 = "x.start"() : () -> tensor<1xf32>\n'])
def test_a_fault_among_a_thousand_operations_takes_few_runs(faults, most_runs, start):
    needs = Needs(*faults.values())
    small = mlattr.loads(growing(1000, faults, start).encode()).reduce(needs)
    assert names(small) == [f"x.{name}" for name in faults.values()]
    assert len(set(needs.seen)) == len(needs.seen) <= most_runs


def test_a_fault_of_many_operations_loses_all_others():
    faults = {i: f"bad{i}_" for i in range(0, 64, 2)}
    small = mlattr.loads(growing(64, faults).encode()).reduce(Needs(*faults.values()))
    assert names(small) == [f"x.{name}" for name in faults.values()]


def test_jobs_run_side_by_side_and_change_nothing():
    model = mlattr.loads(growing(40, {i: "bad" for i in range(0, 40, 3)}).encode())
    threads, seen = set(), []

    def has_three(candidate):  # many small programs would do
        threads.add(threading.get_ident())
        seen.append(candidate.tobytes())
        return candidate.tobytes().count(b"x.bad") >= 3

    alone = model.reduce(has_three)
    assert names(alone) == ["x.bad"] * 3 and threads == {threading.get_ident()}
    for jobs in 2, 5:
        seen.clear()
        assert model.reduce(has_three, jobs=jobs).tobytes() == alone.tobytes()
        assert len(threads) > 1 and len(set(seen)) == len(seen)


def test_only_a_weight_that_matters_keeps_its_data(reduce):
    body = "\n".join(f"%w{i} = arith.constant dense<[{i}.5, 1.0, 2.0, 3.0]> : {T}\n"
                     f"%v{i + 1} = arith.{name} %v{i}, %w{i} : {T}"
                     for i, name in enumerate(["addf", "mulf", "subf", "divf"]))
    small = reduce(function(body), "2.5", "mulf")
    assert [np.asarray(value)[0] for value in small.values()] == [2.5]
    assert sorted(names(small)) == ["arith.constant", "arith.mulf"]


def test_weights_go_in_the_second_run_and_shapes_stay():
    body = f"""%w = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : {T}
%shape = arith.constant dense<[2, 2]> : tensor<2xi64>
%axes = arith.constant dense<[1, 0]> : tensor<2xi64>
%v1 = arith.addf %v0, %w : {T}"""
    needs = Needs("addf")
    mlattr.loads(function(body).encode()).reduce(needs)
    second = mlattr.loads(needs.seen[1])
    assert [np.asarray(value).tolist() for value in second.values()] == [[0] * 4, [2, 2], [1, 0]]


def test_a_shape_stays_a_constant():
    shape, result = "tensor<2xi64>", "tensor<2x2xf32>"
    body = f"""%shape = arith.constant dense<[2, 2]> : {shape}
%v1 = "onnx.Reshape"(%v0, %shape) : ({T}, {shape}) -> {result}"""
    small = mlattr.loads(function(body, result=result)).reduce(Needs("Reshape"))
    assert names(small) == ["arith.constant", "onnx.Reshape"]


def test_an_unknown_terminator_stays():
    small = mlattr.loads("""x.scope {
      %0 = x.fine : i8
      x.bad
      x.end
    }""").reduce(Needs("x.bad"))
    assert names(small) == ["x.scope", "x.bad", "x.end"]


CALLS = (
    function(chain(["math.exp", "math.tanh", "math.sin"]), "private @inner")
    + function(f"%v1 = math.cos %v0 : {T}\n%v2 = call @inner(%v1) : ({T}) -> {T}", "private @outer")
    + function(f"%v1 = math.log %v0 : {T}\n%v2 = call @outer(%v1) : ({T}) -> {T}")
    + function(chain(["math.ceil", "math.floor"]), "@other")
    + "memref.global @unused : memref<2xi8> = dense<[1, 2]>"
)


def test_a_callee_stands_alone_and_becomes_public(reduce):
    small = reduce(CALLS, "math.tanh")
    assert names(small) == ["math.tanh"] and "private" not in spell(small)


def test_a_callee_shrinks_under_its_caller(reduce):
    assert names(reduce(CALLS, "math.tanh", "call", "@outer")) == ["math.tanh", "func.call"]


def test_a_fault_may_need_two_functions_or_none(reduce):
    assert names(reduce(CALLS, "math.log", "math.floor")) == ["math.log", "math.floor"]
    assert names(reduce(CALLS, "unused")) == ["memref.global"]


def test_symbols_go_from_a_module_of_any_dialect():
    members = "".join(f'"x.data"() {{sym_name = "d{i}"}} : () -> ()\n' for i in range(9))
    small = mlattr.loads(f'"x.module"() ({{{members}}}) : () -> ()').reduce(Needs("d4"))
    assert names(small) == ["x.module", "x.data"]


LOOP = """func.func @main(%x: f32, %n: index, %c: i1) -> f32 {
  %one = arith.constant 1 : index
  %0 = scf.for %i = %one to %n step %one iter_args(%a = %x) -> f32 {
    %1 = math.exp %a : f32
    %2 = scf.if %c -> f32 {
      %3 = arith.extf %1 : f32 to f64
      %4 = math.tanh %3 : f64
      %5 = arith.truncf %4 : f64 to f32
      scf.yield %5 : f32
    } else {
      %3 = math.cos %1 : f32
      scf.yield %3 : f32
    }
    scf.yield %2 : f32
  }
  return %0 : f32
}"""


def test_an_operation_leaves_its_regions(reduce):
    assert names(reduce(LOOP, "math.tanh")) == ["math.tanh"]


def test_a_loop_that_matters_stays_around_the_operation(reduce):
    assert names(reduce(LOOP, "math.exp", "scf.for")) == ["scf.for", "math.exp", "scf.yield"]


def test_the_body_of_a_named_linalg_operation_stays(reduce):
    m = "tensor<2x2xf32>"
    body = (f"%v1 = math.exp %v0 : {m}\n"
            f"%v2 = linalg.matmul ins(%v1, %v1 : {m}, {m}) outs(%v1 : {m}) -> {m}")
    assert "math.exp" not in names(reduce(function(body, "@main", m, m), "linalg.matmul"))


def test_a_function_of_several_blocks_and_buffers(reduce):
    small = reduce("""func.func @main(%x: f32, %m: memref<f32>) -> f32 {
      %0 = arith.extf %x : f32 to f64
      memref.store %x, %m[] : memref<f32>
      cf.br ^next(%x : f32)
    ^next(%y: f32):
      %1 = math.tanh %0 : f64
      %2 = memref.load %m[] : memref<f32>
      %3 = arith.addf %y, %2 : f32
      return %3 : f32
    }""", "math.tanh")
    assert names(small) == ["cf.br", "math.tanh"] and "memref" not in spell(small)


def test_unused_arguments_and_results_go(reduce):
    small = reduce("""func.func @main(%a: i8, %b: f32, %c: i16) -> (i8, f32, i16) {
      %0 = math.tanh %b : f32
      return %a, %0, %c : i8, f32, i16
    }""", "math.tanh")
    assert not re.search("i8|i16", spell(small))


def test_a_fault_that_needs_the_signature_takes_few_runs_too():
    signature = "@main(%v0: tensor<4xf32>) -> tensor<4xf32>"
    body = chain(["math.exp"] * 300 + ["math.tanh"] + ["math.exp"] * 200)
    needs = Needs("math.tanh", signature, "%v1 = ")
    small = mlattr.loads(function(body).encode()).reduce(needs)
    assert names(small) == ["math.exp", "math.tanh"] and len(needs.seen) <= 80


MODEL = function(chain(["math.exp", "math.tanh", "math.sin"])).encode()


def test_progress_has_the_input_and_then_smaller_programs():
    steps = []
    small = mlattr.loads(MODEL).reduce(Needs("tanh"), progress=lambda *step: steps.append(step))
    assert [(step[0].tobytes(), *step[1:]) for step in (steps[0], steps[-1])] == [
        (MODEL, 5, len(MODEL)), (small.tobytes(), 3, len(small.tobytes()))]


def test_edits_count_and_a_predicate_cannot_change_the_result():
    body = f"%w = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : {T}\n%v1 = arith.addf %v0, %w : {T}"
    model = mlattr.loads(function(body).encode())
    model[next(iter(model))] = [5, 6, 7, 8]

    def meddles(candidate):
        found = [np.asarray(value).tolist() for value in candidate.values()] == [[5, 6, 7, 8]]
        candidate.strip_weights()
        return found

    for each in model.reduce(meddles), model:
        assert [np.asarray(value).tolist() for value in each.values()] == [[5, 6, 7, 8]]


def test_what_cannot_be_reduced_is_an_error():
    with pytest.raises(mlattr.InvalidError, match="does not show the fault"):
        mlattr.loads(MODEL).reduce(Needs("math.cos"))
    with pytest.raises(mlattr.InvalidError, match="from 1 to 256"):
        mlattr.loads(MODEL).reduce(Needs(), jobs=0)


@pytest.mark.parametrize("stop, raised", [
    (lambda: 1 / 0, ZeroDivisionError),
    (lambda: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt),
])
def test_an_exception_ends_the_search(stop, raised):
    calls = []

    def predicate(candidate):
        calls.append(candidate)
        return len(calls) == 1 or stop()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(raised):
        mlattr.loads(MODEL).reduce(predicate)
    assert len(calls) == 2 and signal.signal(signal.SIGINT, before) is signal.default_int_handler
