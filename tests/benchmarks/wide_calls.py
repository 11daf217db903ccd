"""Runs the samples of wide_samples.py in C, Python and gjs.

Each gives the seconds of a sample's first call and, unless a second one fails, of a later call.
These are CPU time, but in gjs, which has no such clock.
"""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path

from gi.repository import Gio, GLib
from mlattr import _c

from harness import in_child
from wide_samples import API, FUNCTIONS

HERE = Path(__file__).resolve().parent
BATCH_SECONDS = 0.001  # later calls are doubled in number until they take this long


def sort_out(language, answers, failures):
    """An answer is the two times, or a message."""
    for key, answer in answers.items():
        if isinstance(answer, str):
            failures.setdefault(key, f"in {language}, {answer}")
    return {key: answer for key, answer in answers.items() if not isinstance(answer, str)}


def for_binding(kind, what, places):
    """A binding takes no user data, and gives several results as a list."""
    if kind != "call":
        return kind, what, places

    function = FUNCTIONS[what]
    is_shown = [True] * function.is_method + [not each.is_user_data for each in function.arguments]
    owner, _, name = what.rpartition(".")
    return (kind, {"owner": owner, "name": name, "is_method": function.is_method,
                   "gives_list": len(function.results) > 1},
            [place for place, shown in zip(places, is_shown) if shown])


# Python


def find_in_python(what):
    """The package's own method may hide the direct call, which then has a prefix."""
    owner = getattr(_c, what["owner"]) if what["owner"] else _c
    name = what["name"]
    return getattr(owner, name if name in vars(owner) else f"_c_{name}")


def call_in_python(what, *arguments):
    result = find_in_python(what)(*arguments)
    return result[0] if what["gives_list"] else result


def time_in_python(steps):
    makers = {
        "plain": lambda what: what,
        "list": lambda _, *items: list(items),
        "octets": lambda _, *items: bytes(items),
        "item": lambda index, items: items[index],
        "first": lambda _, model: Gio.ListModel.get_item(model, 0),
        "input": lambda path: Gio.File.new_for_path(path).read(),
        "after": lambda _, first, second: first,
        "bytes": lambda text: GLib.Bytes(text.encode()),
        "file": Gio.File.new_for_path,
        "stream": lambda _: Gio.MemoryOutputStream.new_resizable(),
        "callback": lambda _: lambda *arguments: True,
        "call": call_in_python,
    }

    def repeat(count):
        start = time.process_time()
        for _ in range(count):
            function(*arguments)
        return time.process_time() - start

    values, first, count = [], None, 1
    try:
        for kind, what, places in steps[:-1]:
            values.append(makers[kind](what, *(values[place] for place in places)))
        function, arguments = find_in_python(steps[-1][1]), [values[i] for i in steps[-1][2]]
        first = repeat(1)
        while (seconds := repeat(count)) < BATCH_SECONDS:
            count *= 2
        return first, seconds / count
    except Exception as error:
        return (first, None) if first else str(error)


def run_python(samples, failures):
    answers = {key: in_child(lambda: time_in_python([for_binding(*step) for step in steps]))
               for key, steps in samples.items()}
    return sort_out("Python", answers, failures)


# gjs


def run_gjs(samples, failures):
    Path("samples.json").write_text(json.dumps(
        {key: [for_binding(*step) for step in steps] for key, steps in samples.items()}))
    output = subprocess.check_output(["gjs", "-m", HERE / "wide.js", "samples.json",
                                      str(BATCH_SECONDS)])
    return sort_out("gjs", json.loads(output), failures)


# C

C_ITEMS = {"gint64": "gint64", "guint64": "guint64", "gdouble": "double", "gboolean": "gboolean",
           "guint8": "guint8", "guint": "guint"}
C_MAKERS = {
    "first": "g_list_model_get_item (v{}, 0)",
    "input": "g_file_read (g_file_new_for_path ({text}), NULL, NULL)",
    "after": "v{}",
    "bytes": "g_bytes_new ({text}, strlen ({text}))",
    "file": "g_file_new_for_path ({text})",
    "stream": "g_memory_output_stream_new_resizable ()",
}


def spell_in_c(steps, place, type=None):
    kind, what, places = steps[place]
    if kind in ("list", "octets"):
        items = [spell_in_c(steps, each) for each in places] + ["0"]
        return f"({C_ITEMS.get(type.items[0].name, 'gpointer')}[]){{ {', '.join(items)} }}"
    if kind == "plain":
        return json.dumps(int(what or 0) if what is None or isinstance(what, bool) else what)
    return "say_yes" if kind == "callback" else f"v{place}"


def spell_call_in_c(steps, key, places):
    function = FUNCTIONS[key]
    given = {}
    for value, place in zip(function.arguments, places[function.is_method:]):
        given[value.name] = spell_in_c(steps, place, value.type)
        if value.length:
            given[value.length] = str(len(steps[place][2]))
    # What is left are out arguments.
    words = [f"v{place}" for place in places[:function.is_method]] + [
        given.get(name, "(gpointer) (gint64[4]){ 0 }") for name in function.c_parameters]
    return f"{function.symbol} ({', '.join(words + ['&error'] * function.can_fail)})"


def spell_free_in_c(function):
    """Gives nothing for a result that is lent, or that is rare enough to be left."""
    if not function.results or function.results[0].name or function.results[0].transfer == "none":
        return ""
    type = function.results[0].type
    if type.name in API.classes:
        return "unref"
    if type.is_pointer_array:
        return "g_ptr_array_unref"
    return {"utf8": "g_free", "array": "g_free", "GLib.Bytes": "g_bytes_unref"}.get(type.name, "")


def write_c_sample(index, steps):
    yield f"static void sample{index} (void) {{"
    for place, (kind, what, places) in enumerate(steps[:-1]):
        if kind == "call":
            has_result = FUNCTIONS[what].results and not FUNCTIONS[what].results[0].name
            cast = f"gpointer v{place} = (gpointer) (gsize) " if has_result else ""
            yield f"{cast}{spell_call_in_c(steps, what, places)}; check ();"
        elif kind == "item":
            is_array = FUNCTIONS[steps[places[0]][1]].results[0].type.is_pointer_array
            items = "((GPtrArray *) v{})->pdata" if is_array else "((gpointer *) v{})"
            yield f"gpointer v{place} = {items.format(places[0])}[{what}];"
        elif kind in C_MAKERS:
            made = C_MAKERS[kind].format(*places, text=json.dumps(what))
            yield f"gpointer v{place} = {made};"
    _, key, places = steps[-1]
    yield f"TIME ({spell_free_in_c(FUNCTIONS[key])} ({spell_call_in_c(steps, key, places)})); }}"


def run_c(samples, failures):
    lines = [f'#include "{HERE}/wide.h"']
    for index, steps in enumerate(samples.values()):
        lines += write_c_sample(index, steps)
    lines += ["int main (void) {", *(f"run (sample{i});" for i in range(len(samples))), "}"]
    Path("samples.c").write_text("\n".join(lines))

    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "mlattr-1.0"], text=True)
    subprocess.run([os.environ.get("CC", "cc"), "-w", "samples.c", "-o", "samples",
                    f"-DBATCH_SECONDS={BATCH_SECONDS}", *shlex.split(flags)], check=True)
    answers = subprocess.check_output("./samples", text=True, errors="replace").splitlines()
    return sort_out("C", {key: json.loads(line) if line.startswith("[") else line
                          for key, line in zip(samples, answers, strict=True)}, failures)


LANGUAGES = {"C": run_c, "Python": run_python, "gjs": run_gjs}
