"""Each row yields its title, its goal, its peer's name, and results for mlattr, peer and floor."""

import ctypes
import hashlib
import mmap
import os
import subprocess
from pathlib import Path

import ml_dtypes
import mlattr
import numpy as np
from gi.repository import Gio, Mlattr

import models
from harness import MIB, cpu_time, measure

BUILD = Path(os.environ["MLATTR_BUILD_DIR"]) / "tests/benchmarks"
HERE = Path(__file__).resolve().parent
DIGITS = HERE.parents[1] / "docs/examples/digits.mlirbc"
subject = ctypes.CDLL(BUILD / "libsubject.so")


class Text(ctypes.Structure):
    _fields_ = [("data", ctypes.c_char_p), ("length", ctypes.c_size_t)]


class Handle(ctypes.c_void_p):
    """As a subclass, ctypes keeps it a pointer."""


class Mlir:
    """MLIR 22's C API, loaded and with a context before the clock starts."""

    def __init__(self):
        self.api = ctypes.CDLL(BUILD / "libpeer.so")
        self.context = self.call("peer_new_context")

    def call(self, name, *arguments):
        function = getattr(self.api, name)
        function.restype = Handle
        return function(*[bytes(a) if isinstance(a, Path) else a for a in arguments])

    def load(self, path):
        return self.call("peer_load", self.context, path)

    def parse(self, text):
        return self.call("mlirAttributeParseGet", self.context, Text(text, len(text)))

    def array(self, attribute, length):
        data = self.call("mlirDenseElementsAttrGetRawData", attribute)
        return np.frombuffer((ctypes.c_float * length).from_address(data.value), np.float32)

    def tensor(self, module, name):
        return self.array(self.call("peer_get_global", module, name.encode()), models.TENSOR_LENGTH)


def measure_mlir(work, check=None, prepare=Mlir):
    return measure(work, check, prepare, repeats=1, processes=3)


def raw(array):
    return np.asarray(array).tobytes()


def huge_pages(size):
    memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_HUGEPAGE)
    return memory


def read_plainly(path):
    with open(path, "rb", buffering=0) as file:
        file.readinto(huge_pages(path.stat().st_size))


def map_plainly(path):
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)


def copy_plainly(size):
    source = np.ones(size, np.uint8)
    return measure(lambda: np.copyto(np.frombuffer(huge_pages(size), np.uint8), source))


def opening():
    path = models.weighty_bytecode()
    peer = measure_mlir(lambda mlir: mlir.tensor(mlir.load(path), "w7"), raw)
    ours = measure(lambda: np.asarray(mlattr.load(path, mmap=True)["w7"]), raw, repeats=20)
    yield "map 512 MiB of bytecode, get one tensor", 500, "MLIR", ours, peer, measure(
        lambda: map_plainly(path))
    ours = measure(lambda: np.asarray(mlattr.load(path)["w7"]), raw)
    yield "load the same as a private copy", 3, "MLIR", ours, peer, measure(
        lambda: read_plainly(path))


def decoding_hex():
    path, names = models.weighty_text(), [f"w{i}" for i in range(32)]

    def check(arrays):
        return b"".join(hashlib.md5(array).digest() for array in arrays)

    def decode():
        model = mlattr.load(path, mmap=True)
        return [np.asarray(model[name]) for name in names]

    def decode_with(mlir):
        module = mlir.load(path)
        return [mlir.tensor(module, name) for name in names]

    yield ("decode 512 MiB of weights from hex text", 8, "MLIR", measure(decode, check),
           measure_mlir(decode_with, check), copy_plainly(512 * MIB))


def print_row(title, goal, text):
    """Times printing to /dev/null, so that no disk is measured, and compares real files after."""
    def print_ours(attribute, path):
        stream = Gio.File.new_for_path(path).append_to(0, None)
        Mlattr.Attribute.print_(attribute, stream, None)
        return attribute

    def parse_in_mlir():
        mlir = Mlir()
        return mlir, mlir.parse(text.encode())

    def print_theirs(pair, path):
        pair[0].call("peer_print", pair[1], Path(path))
        return pair

    def checked_with(print_to):
        def check(value):
            Path("printed").unlink(missing_ok=True)
            print_to(value, "printed")
            return Path("printed").read_bytes()
        return check

    attribute = mlattr.Attribute.parse(text)
    ours = measure(lambda: print_ours(attribute, os.devnull), checked_with(print_ours))
    peer = measure_mlir(
        lambda pair: print_theirs(pair, os.devnull), checked_with(print_theirs), parse_in_mlir)
    return title, goal, "MLIR", ours, peer, copy_plainly(Path("printed").stat().st_size)


def printing():
    array = models.weights(16 * MIB)
    text = f'dense<"0x{array.tobytes().hex()}"> : tensor<{array.size}xf32>'
    yield print_row("print 64 MiB of weights as hex", 8, text)
    text = f"array<f32: {models.decimals(10**6)}>"
    yield print_row("print a million f32 as decimals", 10, text)


def parsing():
    text = f"dense<[{models.decimals(10**6)}]> : tensor<1000000xf32>"
    encoded = text.encode()
    subject.subject_parse.restype = subject.g_bytes_get_data.restype = Handle

    def check(data):
        return ctypes.string_at(subject.g_bytes_get_data(data, None), 4 * 10**6)

    yield ("parse a million decimal f32", 40, "MLIR",
           measure(lambda: subject.subject_parse(encoded), check, repeats=1, processes=7),
           measure_mlir(lambda mlir: mlir.array(mlir.parse(encoded), 10**6), raw),
           copy_plainly(len(text)))


def replacing():
    path, out = models.weighty_bytecode(), Path("out.mlirbc")
    new = models.weights(models.TENSOR_LENGTH, 99)

    def check(_):
        saved = mlattr.load(out, mmap=True)
        return b"".join(hashlib.md5(np.asarray(saved[f"w{i}"])).digest() for i in range(32))

    def clear(result=None):
        out.unlink(missing_ok=True)
        os.sync()
        return result

    def replace(_):
        model = mlattr.load(path, mmap=True)
        model["w7"] = new
        model.save(out)

    def replace_with(mlir):
        module = mlir.load(path)
        data = Handle(new.ctypes.data)
        mlir.call("peer_set_global", module, b"w7", data, ctypes.c_size_t(new.nbytes))
        mlir.call("peer_save", module, out)
        subprocess.run(["sync", out], check=True)

    def copy(_):
        subprocess.run(["cp", "--reflink=never", path, out], check=True)
        subprocess.run(["sync", out], check=True)

    yield ("replace one constant of 32, save and sync", 3, "MLIR", measure(replace, check, clear),
           measure_mlir(replace_with, check, lambda: clear(Mlir())), measure(copy, None, clear))


def listing():
    def count(pair):
        return b"%d" % pair[0].api.peer_count_constants(pair[1])

    bytecode, text = models.long_bytecode(200000), models.long_text(200000)
    for form, path, owners, goal in (("bytecode, with owners", bytecode, True, 15),
                                     ("text", text, False, 10),
                                     ("text, with owners", text, True, None)):
        yield (f"list the constants of 200,000 operations, {form}", goal, "MLIR",
               measure(lambda: subject.subject_list(bytes(path), owners), lambda n: b"%d" % n),
               measure_mlir(lambda mlir: (mlir, mlir.load(path)), count),
               measure(lambda: read_plainly(path)))


def starting():
    def run(*command):
        return measure(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
                       repeats=30)

    yield ("`mlattr list` on a small file, whole process", 6, "mlir-opt-22",
           run("mlattr", "list", DIGITS), run("mlir-opt-22", DIGITS), run("cat", DIGITS))


def convert_both_ways(name, dtype, goal, peer):
    wide = models.weights(16 * MIB)
    for source, target, array, result in (("f32", name, wide, dtype),
                                          (name, "f32", wide.astype(dtype), np.float32)):
        view = mlattr.DenseElementsAttr.get(array).view
        yield (f"{source} to {target}, 16M values", goal, peer,
               measure(lambda: view.convert(target), lambda done: done.tobytes()),
               measure(lambda: array.astype(result), raw),
               copy_plainly(array.size * np.dtype(result).itemsize))


def converting():
    return convert_both_ways("f16", np.float16, 3, "numpy")


def converting_narrow():
    yield from convert_both_ways("f8E4M3FN", ml_dtypes.float8_e4m3fn, 6, "ml_dtypes")
    yield from convert_both_ways("bf16", ml_dtypes.bfloat16, 1, "ml_dtypes")


def quantizing():
    """numpy computes in f32 here, its fastest way."""
    rng = np.random.default_rng(0)
    stored = rng.integers(-128, 128, (4096, 4096), np.int8)
    view = mlattr.as_view(stored)

    for title, blocks, grid in (("per tensor", {}, (1, 1)), ("per row", {0: 1}, (4096, 1)),
                                ("in blocks of 32", {0: 1, 1: 32}, (4096, 128))):
        scale = rng.uniform(0.01, 1, (*grid, 1)).astype(np.float32)
        zero = rng.integers(-9, 9, scale.shape).astype(np.float32)
        type = mlattr.QuantizedType.get_per_block("i8", "f32", blocks, scale[..., 0],
                                                  zero[..., 0].astype(int))
        q = stored.reshape(*grid, -1)
        yield (f"dequantize 16M i8, {title}", 4, "numpy",
               measure(lambda: view.dequantize(type), raw),
               measure(lambda: (q - zero) * scale, raw), copy_plainly(4 * stored.size))

    real = (q - zero) * scale
    real_view = mlattr.as_view(real.reshape(stored.shape))
    yield (f"quantize 16M f32, {title}", 4, "numpy",
           measure(lambda: real_view.quantize(type)[0], raw),
           measure(lambda: np.clip(np.rint(real / scale) + zero, -128, 127).astype(np.int8), raw),
           copy_plainly(stored.size))


def summarizing():
    array = models.weights(16 * MIB)
    view = mlattr.DenseElementsAttr.get(array).view

    def rounded(numbers):
        return " ".join(f"{number:.5f}" for number in numbers).encode()

    def summarize():
        found = view.statistics()
        return found.min, found.max, found.mean, found.std, found.n_nans

    def summarize_with_numpy():
        return array.min(), array.max(), array.mean(), array.std(), np.isnan(array).sum()

    yield ("min, max, mean, deviation and NaN count, 16M f32", 4, "numpy",
           measure(summarize, rounded), measure(summarize_with_numpy, rounded),
           measure(lambda: array.view(np.uint64).sum()))


def transposing():
    array = models.weights(16 * MIB).reshape(4096, 4096)
    view = mlattr.DenseElementsAttr.get(array).view.transpose([1, 0])
    yield ("contiguous copy of a transposed 4096×4096 f32", 4, "numpy", measure(view.copy, raw),
           measure(lambda: np.ascontiguousarray(array.T), raw), copy_plainly(array.nbytes))


def converting_operations():
    path = models.long_bytecode(200000)

    def run(*command):
        return measure(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
                       repeats=3, clock=cpu_time)

    source = Path("generic.mlir")
    subprocess.run(["mlir-opt-22", path, "--mlir-print-op-generic", "-o", source], check=True)
    yield ("convert 200,000 operations to bytecode, whole process", 3, "mlir-opt-22",
           run("mlattr", "convert", source, "--to=bytecode", "-o", "-"),
           run("mlir-opt-22", source, "--emit-bytecode"), run("cat", source))
    yield ("200,000 operations to text with locations, whole process", 5, "mlir-opt-22",
           run("mlattr", "convert", path, "--to=text", "-o", "-"),
           run("mlir-opt-22", path, "--mlir-print-debuginfo"), run("cat", path))


ROWS = [opening, decoding_hex, printing, parsing, replacing, listing, starting, converting,
        converting_narrow, quantizing, summarizing, transposing, converting_operations]
