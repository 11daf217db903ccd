"""Rows like those of speed.py, for work off the main path. All are measured in CPU time."""

import subprocess
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
from safetensors.numpy import load_file, save_file

import models
from harness import cpu_time, measure
from small import N_CALLS, enter_mlir_ir, measure_calls


def measure_cpu(work, check=None, prepare=None, repeats=5):
    return measure(work, check, prepare, repeats, clock=cpu_time)


def measure_command(command):
    return measure_cpu(
        lambda: subprocess.run(command, shell=True, stdout=subprocess.DEVNULL, check=True)
    )


def spell(result):
    return repr(result).encode()


def write_globals(path, values):
    builder = mlattr.Builder("model")
    for name, value in values.items():
        builder.add_global(name, value)
    builder.module.save(path)
    return path


def thin_out(length):
    return np.where(models.weights(length, 1) > 1.28, models.weights(length), 0)  # keeps a tenth


def sparse():
    value = mlattr.SparseElementsAttr.from_dense(thin_out(20000))
    yield ("iterate over 20,000 elements of a sparse constant", 0.33, "`np.asarray().tolist()`",
           measure_cpu(lambda: list(value), spell),
           measure_cpu(lambda: np.asarray(value).tolist(), spell), None)

    array = thin_out(4 << 20).reshape(2048, 2048)
    write_globals("sparse.mlirbc", {"w": mlattr.SparseElementsAttr.from_dense(array)})
    write_globals("dense.mlirbc", {"w": array})
    yield ("`show` of a sparse constant, whole process", 0.67, "the same, dense",
           measure_command("mlattr show sparse.mlirbc w"),
           measure_command("mlattr show dense.mlirbc w"), None)


def listing_elements():
    floats = models.weights(200000)
    for name, peer, array in (
        ("bf16", "ml_dtypes", floats.astype(ml_dtypes.bfloat16)),
        ("f16", "numpy", floats.astype(np.float16)),
        ("i4", "ml_dtypes", floats.astype(np.int8).astype(ml_dtypes.int4)),
        ("complex numbers", "numpy", floats + 1j * floats),
    ):
        yield (f"`tolist()` of 200,000 {name}", 1, peer,
               measure_cpu(mlattr.as_view(array).tolist, spell), measure_cpu(array.tolist, spell),
               None)

    def measure_list(get_module):
        def make():
            ir = get_module()
            return ir.DenseFPElementsAttr(ir.DenseElementsAttr.get(floats))

        return measure_cpu(list, spell, make)

    yield ("`list(value)` of 200,000 f32", 2, "mlir.ir", measure_list(lambda: mlattr),
           measure_list(enter_mlir_ir), None)


def compare_calls(goal, binds):
    """The two sides take turns, since a shared processor's speed drifts."""
    for title, bind in binds.items():
        turns = [(measure_calls(lambda: mlattr, bind), measure_calls(enter_mlir_ir, bind))
                 for _ in range(3)]
        ours, peer = (min(side, key=lambda result: result.seconds) for side in zip(*turns))
        yield f"{title}, {N_CALLS:,} times", goal, "mlir.ir", ours, peer, None


def making_values():
    def get_typed(ir):
        get, array, type = ir.DenseElementsAttr.get, models.weights(16), ir.F32Type.get()
        return lambda: get(array, type=type), []

    return compare_calls(0.5, {
        "`DenseI64ArrayAttr.get`": lambda ir: (ir.DenseI64ArrayAttr.get, [[1, 2, 3, 4]]),
        "`FloatAttr.get`": lambda ir: (ir.FloatAttr.get, [ir.F32Type.get(), 1.5]),
        "`DenseElementsAttr.get` of 16 floats with `type=`": get_typed,
    })


def getters():
    def get(text, name):
        return lambda ir: (getattr, [ir.Type.parse(text), name])

    return compare_calls(0.5, {
        "`ComplexType.element_type`": get("complex<f32>", "element_type"),
        "`VectorType.shape`": get("vector<2x[4]xf32>", "shape"),
        "`VectorType.scalable_dims`": get("vector<2x[4]xf32>", "scalable_dims"),
        "`TupleType.num_types`": get("tuple<i1, f32>", "num_types"),
        "`TupleType.get_type`": lambda ir: (ir.Type.parse("tuple<i1, f32>").get_type, [1]),
    })


def making_operations():
    def create(ir):
        if ir is not mlattr:
            ir.Context.current.allow_unregistered_dialects = True
        type, attributes = ir.F32Type.get(), {"fast": ir.UnitAttr.get()}
        source = ir.Operation.create("x.source", [type])
        operands = [source.result] * 2
        return lambda _: ir.Operation.create("x.add", [type], operands, attributes).name, [source]

    return compare_calls(1, {"`Operation.create`": create})


def reading_operations():
    def read(module):
        body = module.regions[0].blocks[0].operations[0].regions[0].blocks[0]
        return [(operation.name, len(list(operation.operands))) for operation in body.operations]

    def enter_iree():
        from iree.compiler import ir

        return ir, ir.Context()

    def read_with_iree(entered):
        ir, context = entered
        return read(ir.Module.parse(path.read_bytes(), context).operation)

    path = Path("operations.mlirbc")  # IREE cannot read the arith that MLIR 22 writes
    copy = ["iree-ir-tool", "copy", models.long_text(100000), "--emit-bytecode", "-o", path]
    subprocess.run(copy, check=True)
    yield ("names and operands of 100,000 operations, from the file", 6.7, "iree.compiler.ir",
           measure_cpu(lambda: read(mlattr.load(path).root), spell),
           measure_cpu(read_with_iree, spell, enter_iree, repeats=2), None)


def updating():
    def make_arrays(seed):
        return {f"w{i}": row for i, row in enumerate(models.weights(80000, seed).reshape(-1, 16))}

    def update(model):
        model.update(arrays)
        return model.values()

    def check(values):
        return b"".join(np.asarray(value).tobytes() for value in values)

    path, arrays = write_globals("small.mlirbc", make_arrays(0)), make_arrays(1)
    yield ("`update()` of 5,000 small arrays", 0.33, "mlir.ir's `get` of each",
           measure_cpu(update, check, lambda: mlattr.load(path)),
           measure_cpu(lambda ir: list(map(ir.DenseElementsAttr.get, arrays.values())), check,
                       enter_mlir_ir), None)


def matching():
    def match():
        return dict(mlattr.load("masks.mlirbc", mmap=True).match("masks.safetensors"))

    def match_by_hash():
        keys = {array.tobytes(): key for key, array in load_file("masks.safetensors").items()}
        model = mlattr.load("masks.mlirbc", mmap=True)
        return {name: keys[np.asarray(value).tobytes()] for name, value in model.items()}

    groups = np.tile(np.float32([0, 0, 1, 1]), (1000, 1024, 1))
    masks = np.random.default_rng(0).permuted(groups, axis=2)
    for title, goal, shaped in (
        ("masks with 2:4 sparsity", 0.5, masks.reshape(-1, 64, 64)),
        ("such masks of rank 6", None, masks.reshape(-1, *[4] * 6)),
        ("masks with a single 1", None, np.eye(1000, 4096, dtype=np.float32).reshape(-1, 32, 128)),
    ):
        write_globals("masks.mlirbc", {f"w{i}": mask for i, mask in enumerate(shaped)})
        save_file({f"mask{i}": mask for i, mask in enumerate(shaped)}, "masks.safetensors")
        yield (f"`match` of 1,000 {title}", goal, "numpy, by hash",
               measure_cpu(match, lambda found: spell(sorted(found.items())), repeats=2),
               measure_cpu(match_by_hash, lambda found: spell(sorted(found.items()))), None)


def globbing():
    write_globals("many.mlirbc", {f"layer_{i // 10}.weight_{i % 10}": models.weights(20, i)
                                  for i in range(10000)})
    pieces = [f"layer_{i}.w" for i in range(0, 1000, 10)]
    globs = " ".join(f"'*{piece}*'" for piece in pieces)
    yield ("`list` with 100 globs of 10,000 constants, whole process", 0.5, "`list` and grep",
           measure_command(f"mlattr list many.mlirbc {globs}"),
           measure_command(f"mlattr list many.mlirbc | grep -F -e {' -e '.join(pieces)}"), None)


def piping():
    path = Path("piped.safetensors")
    models.write_safetensors(path, 16, models.TENSOR_LENGTH)
    mlattr.load_safetensors(path, mmap=True).to_module().save("piped.mlirbc")
    for title, feed in (("a pipe", "cat piped.mlirbc | {}"), ("`< file`", "{} < piped.mlirbc")):
        yield (f"`list` of 256 MiB from {title}, whole process", 0.5, "cat",
               measure_command(feed.format("mlattr list -")), measure_command(feed.format("cat")),
               None)


ROWS = [
    sparse, listing_elements, making_values, getters, making_operations, reading_operations,
    updating, matching, globbing, piping,
]
