"""Times a piece of work in a process of its own, so that memory and caches are its alone."""

import ctypes
import hashlib
import os
import pickle
import re
import resource
import time
import traceback
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass
class Result:
    seconds: float
    memory: int
    digest: str


def status(field, process="self"):
    found = re.search(field + r":\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def cpu_time():
    """How long this process and its ended children have run. Other work hardly changes it."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run_here(work, check, prepare, repeats, clock):
    times, memory, digest = [], 0, ""
    ctypes.CDLL(None).malloc_trim(0)  # or the work would fit into what the parent has freed
    for _ in range(repeats):
        arguments = [prepare()] if prepare else []
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before, start = status("VmRSS"), clock()
        result = work(*arguments)
        times.append(clock() - start)
        memory = max(memory, status("VmHWM") - before)
        digest = hashlib.sha256(check(result)).hexdigest() if check else ""
        del result
    return Result(min(times), memory, digest)


def in_child(work):
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(work(), pipe)
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer)


def measure(work, check=None, prepare=None, repeats=7, processes=1, clock=time.perf_counter):
    """The best time and the most added memory. `check` turns the result into bytes to compare.

    MLIR keeps whatever it has made, so its repeats need a process each.
    """
    results = [
        in_child(lambda: run_here(work, check, prepare, repeats, clock)) for _ in range(processes)
    ]
    return min(results, key=lambda result: result.seconds)


def show_time(seconds):
    if seconds < 1e-4:
        return f"{seconds * 1e6:.3g} µs"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"


def print_heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|", flush=True)


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
