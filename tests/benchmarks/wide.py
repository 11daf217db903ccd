"""Times every command and every public call, to find what is slow and has no row of its own.

The commands come from `mlattr --help` and the calls from the list of symbols, so one that is not
timed is named. The inputs are a small real model, those that `./dev models` has exported, and a
long program in two sizes, which shows what grows faster than its input. A cell is empty where
the input does not suit the call.
"""

import os
import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

import models
import wide_calls
import wide_samples
from harness import cpu_time, print_heading, print_row, show_time
from speed import DIGITS

SHORT, LONG = 2000, 20000  # operations
N_WORST = 12
NOISE = 0.001  # seconds; a single call that is quicker cannot be timed well

# A line may read what an earlier one wrote.
COMMANDS = """
info {path}
list {path}
list {path} --users --stats --json
show {path} {name}
ops {path}
ops {path} --json
extract {path} --weights -o w.safetensors --force
extract {path} {name} -o w.npy --force
replace {path} {name}=w.npy -o {out}
replace {path} --from w.safetensors -o {out}
match {path} w.safetensors -o names.json
replace {path} --from w.safetensors --map names.json -o {out}
repack {path} --storage resource --min-size 0 -o {out}
diff {path} {out}
strip {path} -o {out}
strip {path} --fill random --anonymous -o {out}
convert {path} --to text -o converted
cut {path} --to {operation} -o {out}
cut {path} --each -o parts
expose {path} {operation} -o {out}
lift {path} --weights-to lifted.safetensors -o {out}
freeze {out} --from lifted.safetensors -o frozen
reduce {path} -o {out} -- true
layout memref<10x10xi32> --offsets 1,1 --sizes 3,3 --strides 1,1
""".strip().splitlines()


@cache
def list_inputs():
    """The long programs come last, each after the one that is a tenth of it."""
    paths = {"digits": DIGITS}
    for path in sorted(Path(os.environ["MLATTR_MODELS"]).glob("*/resource.mlir*")):
        paths[path.parent.name + path.suffix] = path
    for make in (models.long_text, models.long_bytecode):
        paths |= {make(length).name: make(length) for length in (SHORT, LONG)}
    return {title: wide_samples.Input(path.resolve()) for title, path in paths.items()}


def get_growth(times):
    """How many times longer the long programs take than the short ones, in the worse form."""
    pairs = [pair for pair in (times[-4:-2], times[-2:]) if all(pair)]
    return max((long / short for short, long in pairs), default=0)


def time_commands(model, failures):
    folder = Path("commands")
    folder.mkdir()
    for line in COMMANDS:
        arguments = [word.format(**vars(model), out="out" + model.path.suffix)
                     for word in shlex.split(line)]
        start = cpu_time()
        done = subprocess.run(["mlattr", *arguments], cwd=folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE, text=True)
        has_failed = done.returncode > (arguments[0] == "diff")
        if has_failed:
            failures[line] = done.stderr.partition("\n")[0]
        yield None if has_failed else cpu_time() - start
    shutil.rmtree(folder)


def print_times(heading, rows):
    print_heading(heading, *list_inputs(), "Growth")
    for title, times in rows:
        print_row(f"`{title}`", *(show_time(time) if time else "" for time in times),
                  f"{get_growth(times):.1f}×")


def print_untimed(reasons):
    print()
    for title, reason in reasons.items():
        print(f"- NOT TIMED: `{title}`: {reason}")


def wide_commands():
    usage = subprocess.run(["mlattr", "--help"], capture_output=True, text=True).stdout
    known = {line.split()[0] for line in COMMANDS}
    failures = {name: "it has no line in wide.py"
                for name in re.findall(r"^  (\w+)  ", usage, re.MULTILINE) if name not in known}
    errors = {}
    columns = [list(time_commands(model, errors)) for model in list_inputs().values()]
    times = dict(zip(COMMANDS, zip(*columns)))
    print_times("Command, CPU time", times.items())
    print_untimed(failures | {line: errors[line] for line in errors if not any(times[line])})


def print_worst(heading, times, key):
    print_times(heading, sorted(times.items(), key=lambda row: -key(row[1]))[:N_WORST])


def get_longest(times):
    return max(filter(None, times), default=0)


def time_calls(run, samples, failures):
    """Gives the times of each call for each input: of first calls, and of later ones."""
    errors = {}
    columns = [run(each, errors) for each in samples]
    timed = [key for key in samples[0] if any(key in column for column in columns)]
    failures |= {key: error for key, error in errors.items() if key not in timed}
    return [{key: [column.get(key, (None, None))[turn] for column in columns] for key in timed}
            for turn in (0, 1)]


def wide_library():
    symbols = (wide_samples.ROOT / "tests/bindings/symbols.txt").read_text().split()
    failures = {symbol: "it is neither a function nor a method of a class in the GIR"
                for symbol in symbols
                if symbol not in wide_samples.SYMBOLS and not symbol.endswith("_get_type")}
    samples = [wide_samples.make_all(model, failures) for model in list_inputs().values()]

    # A call that does not depend on the input is timed with the first only.
    samples[1:] = [{key: steps for key, steps in others.items() if steps != samples[0].get(key)}
                   for others in samples[1:]]
    first, later = {}, {}
    for language, run in wide_calls.LANGUAGES.items():
        first[language], later[language] = time_calls(run, samples, failures)
        print_worst(f"Slowest of {len(first[language])} calls in {language}", first[language],
                    get_longest)

    print_worst("Calls that grow most, in C", first["C"],
                lambda times: get_growth(times) * (get_longest(times) > NOISE))
    print_worst("Quick calls that grow most, in C", later["C"],
                lambda times: get_growth(times) * (get_longest(times) < NOISE))

    small = {key: [times.get(key, [None])[0] for times in later.values()] for key in later["C"]}
    small = {key: times for key, times in small.items() if all(times) and times[0] < NOISE / 100}
    print_heading("Quick calls that a binding slows most", *later)
    for key in sorted(small, key=lambda key: small[key][0] - max(small[key]))[:N_WORST]:
        print_row(f"`{key}`", *map(show_time, small[key]))
    print_untimed(failures)


SECTIONS = [wide_commands, wide_library]
