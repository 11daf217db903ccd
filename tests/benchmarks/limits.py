"""How time and memory grow, and what the tool needs for a model past 32-bit sizes."""

import os
import subprocess
import time
from pathlib import Path

import mlattr

import models
from harness import MIB, cpu_time, measure, print_heading, print_row, show_time, status
from speed import subject


def run_tool(*arguments, expected=0):
    """The time, and the most private memory that polling sees; mapped files are not private."""
    start, most = time.perf_counter(), 0
    process = subprocess.Popen(["mlattr", *map(str, arguments)], stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
    while process.poll() is None:
        most = max(most, status("RssAnon", process.pid))
        time.sleep(0.001)
    assert process.returncode == expected, arguments
    return time.perf_counter() - start, most


def graph():
    """The graph is built on first need, after the file is open."""
    print_heading("The graph of 200,000 operations", "CPU time", "Added memory", "Goal")
    for form, path in (("bytecode", models.long_bytecode(200000)),
                       ("text", models.long_text(200000))):
        built = measure(lambda model: model.root, prepare=lambda: mlattr.load(path), repeats=1,
                        processes=7, clock=cpu_time)
        goal = "50 ms, 40 MB" + ", MISSED" * (built.seconds > 0.05 or built.memory > 40e6)
        print_row(form, show_time(built.seconds), f"{built.memory / 1e6:.0f} MB",
                  goal if form == "bytecode" else "")


def growth():
    def parse(count):
        text = f"dense<[{models.decimals(count)}]> : tensor<{count}xf32>".encode()
        return measure(lambda: subject.subject_parse(text), repeats=1, processes=7)

    def list_file(path):
        return measure(lambda: subject.subject_list(bytes(path), True), repeats=1,
                       processes=7)

    def index_in_python(path):
        def index_all():
            model = mlattr.load(path, mmap=True)
            for i in range(len(model)):
                assert model.constants[i].name in model and model.get(f"w{i}") is None

        return measure(index_all, repeats=3)

    def convert(path):
        return measure(lambda: mlattr.load(path).root.tobytes(), repeats=3)

    def generic(count):
        path = Path(f"generic{count}.mlir")
        source = models.long_text(count)
        subprocess.run(["mlir-opt-22", source, "--mlir-print-op-generic", "-o", path], check=True)
        return path

    def read_padded(count):
        text = "".join(f'"a.b"() {{w = dense<{i}> : tensor<i32>}} : () -> ()\n'
                       for i in range(count)) + "\0" * 1000 * count
        return measure(lambda: list(mlattr.loads(text).values()), repeats=3)

    def strip_chunks(count):
        text = '"a.b"() : () -> ()\n{-# dialect_resources: {builtin: {w: "0x04000000"}} #-}\n'

        def strip():
            model = mlattr.loads("// -----\n".join([text] * count))
            model.strip_weights()
            return model.tobytes()

        return measure(strip, repeats=3)

    def save_nested(depth):
        text = '%x = "x.def"() : () -> i8\n' + '"x.nest"(%x) ({\n' * depth
        root = mlattr.loads(mlattr.loads(text + "}) : (i8) -> ()\n" * depth).root.tobytes()).root
        clone = root.clone()
        clone.set_attribute("x.mark", mlattr.UnitAttr.get())
        return measure(lambda: clone.save("nested.mlirbc"), repeats=3)

    print_heading("Ten times the", "Time", "Memory")
    for title, work in (
        ("elements, parsed", lambda scale: parse(10**6 * scale)),
        ("constants, listed from text", lambda scale: list_file(models.long_text(50000 * scale))),
        ("constants, listed from bytecode",
         lambda scale: list_file(models.long_bytecode(50000 * scale))),
        ("constants, indexed and looked up in Python",
         lambda scale: index_in_python(models.long_bytecode(50000 * scale))),
        ("operations, converted", lambda scale: convert(generic(50000 * scale))),
        ("constants and final NULs, read", lambda scale: read_padded(2000 * scale)),
        ("chunks of a log, stripped", lambda scale: strip_chunks(10000 * scale)),
        ("levels of nesting, edited and saved", lambda scale: save_nested(20000 * scale)),
    ):
        small, large = work(1), work(10)
        print_row(title, f"{large.seconds / small.seconds:.1f}×",
                  f"{large.memory / max(small.memory, 1):.1f}×")


def run_commands(model, title, limit):
    stripped, out = "stripped" + model.suffix, "out" + model.suffix
    print_heading(title, "Time", "Private memory", f"Under {limit // MIB} MiB")
    for command in (
        ["list", model, "--stats"],
        ["show", model, "w7"],
        ["extract", model, "-o", "w.safetensors"],
        ["strip", model, "-o", stripped],
        ["diff", model, stripped],
        ["replace", stripped, "--from", "w.safetensors", "-o", out],
        ["diff", model, out],
        ["repack", model, "--storage", "resource", "-o", out],
        ["diff", model, out],
    ):
        differs = command[-1] == stripped and command[0] == "diff"
        seconds, memory = run_tool(*command, expected=differs)
        print_row("diff, all changed" if differs else command[0], show_time(seconds),
                  f"{memory / MIB:.0f} MiB", "yes" if memory < limit else "NO")
        if command == ["diff", model, out]:
            os.remove(out)
    os.remove("w.safetensors")


def memory():
    run_commands(models.weighty_text(), "1 GiB of text, 32 tensors of 16 MiB", (16 + 64) * MIB)
    model = Path("huge.mlirbc")
    models.write_safetensors("huge.safetensors", 72, 16 * MIB)
    run_tool("convert", "huge.safetensors", "-o", model)
    os.remove("huge.safetensors")
    run_commands(model, "4.5 GiB of bytecode, 72 tensors of 64 MiB", (64 + 64) * MIB)
    model.unlink()


def size():
    library = Path(os.environ["MLATTR_BUILD_DIR"]) / "mlattr/libmlattr-1.0.so"
    subprocess.run(["strip", library, "-o", "stripped.so"], check=True)
    print(f"\nThe stripped library takes {os.path.getsize('stripped.so') // 1024} KiB.")


SECTIONS = [graph, growth, memory, size]
