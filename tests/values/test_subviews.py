"""Random subview types, judged by MLIR's verifier."""

import random
import re
import subprocess

import mlattr
import pytest


def random_slice(rng, size):
    step = rng.choice([1, 1, 2, 3, None])
    offset = rng.choice([0, rng.randrange(size or 9), None])
    most = (size - 1 - (offset or 0)) // (step or 1) + 1 if size else 5
    return offset, rng.choice([1, 1, rng.randint(1, most), most + 1, None]), step


def random_case(rng):
    shape = [rng.choice([1, 1, 4, 7, None]) for _ in range(rng.randint(1, 4))]
    layout = mlattr.StridedLayoutAttr.get(
        rng.choice([0, 5, None]), [rng.choice([1, 3, 40, None]) for _ in shape]
    )
    source = mlattr.MemRefType.get(shape, "f32", layout if rng.random() < 0.4 else None)
    offsets, sizes, steps = zip(*[random_slice(rng, size) for size in shape])

    # The result is worked out without the bounds, and then perhaps spoiled.
    strides, offset = source.strides_and_offset
    unbounded = mlattr.MemRefType.get(
        [None] * len(shape), "f32", mlattr.StridedLayoutAttr.get(offset, strides)
    )
    strides, offset = unbounded.subview(offsets, sizes, steps).strides_and_offset
    kept = [i for i, size in enumerate(sizes) if size != 1 or rng.random() < 0.5]
    strides = [strides[i] if rng.random() < 0.95 else 2 for i in kept]
    layout = mlattr.StridedLayoutAttr.get(offset if rng.random() < 0.9 else 1, strides)
    result = mlattr.MemRefType.get([sizes[i] for i in kept], "f32", layout)
    return source, (offsets, sizes, steps), result


def is_accepted(source, lists, result):
    try:
        source.verify_subview(*lists, result)
    except ValueError:
        return False
    return True


def to_function(source, lists, result):
    spelled = " ".join(str(list(items)).replace("None", "%n") for items in lists)
    return (f"func.func @f(%m: {source}, %n: index) {{ "
            f"%0 = memref.subview %m{spelled} : {source} to {result} return }}")


@pytest.mark.usefixtures("mlir_opt")
def test_verifier_agrees_with_mlir():
    rng = random.Random(1)
    cases = [random_case(rng) for _ in range(3000)]
    text = "\n// -----\n".join(to_function(*case) for case in cases)
    done = subprocess.run(
        ["mlir-opt-22", "--split-input-file"], input=text, text=True, capture_output=True
    )
    refused = {int(line) // 2 for line in re.findall(r"<stdin>:(\d+):\d+: error", done.stderr)}
    assert 500 < len(refused) < 2500
    wrong = [(i in refused, to_function(*case)) for i, case in enumerate(cases)
             if is_accepted(*case) == (i in refused)]
    assert not wrong
