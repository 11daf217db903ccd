# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the calls that test_misuse.py planned, and prints how each ended."""

import json
from pathlib import Path

import mlattr
from gi.repository import Gio, GObject, Mlattr


def find_function(owner, name):
    """The introspected function, even where the package gives its name to something else."""
    names = vars(getattr(mlattr._c, owner) if owner else mlattr._c)
    return next(names[key] for key in (f"_c_{name}", name, f"{name}_") if key in names)


def make(plan):
    match plan:
        case list():
            return [make(item) for item in plan]
        case {"bare": name}:
            return GObject.new(getattr(Mlattr, name))
        case {"call": [owner, name, *arguments]}:
            return find_function(owner, name)(*make(arguments))
        case {"bytes": numbers}:
            return bytes(numbers)
        case {"file": path}:
            return Path(path)
        case {"stream": "input"}:
            return Gio.MemoryInputStream()
        case {"stream": "output"}:
            return Gio.MemoryOutputStream.new_resizable()
    return plan


for call in json.loads(Path("calls.json").read_text()):
    function = find_function(call["class"], call["name"])
    instance, arguments = make(call["instance"]), make(call["arguments"])
    try:
        repr(function(*arguments) if instance is None else function(instance, *arguments))
        print("done", flush=True)
    except mlattr.Error:
        print("refused", flush=True)
