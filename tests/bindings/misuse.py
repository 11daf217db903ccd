# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the calls that test_misuse.py planned, and prints how each ended."""

import json
from pathlib import Path

import mlattr
from gi.repository import Gio, GObject, Mlattr


def make(plan):
    match plan:
        case list():
            return [make(item) for item in plan]
        case {"bare": name}:
            return GObject.new(getattr(Mlattr, name))
        case {"parse": [name, text]}:
            return getattr(mlattr, name).parse(text)
        case {"bytes": numbers} | {"data": numbers}:
            return bytes(numbers)
        case {"stream": _}:
            return Gio.MemoryOutputStream.new_resizable()
    return plan


for call in json.loads(Path("calls.json").read_text()):
    owner, instance = getattr(mlattr, call["class"]), make(call["instance"])
    function = vars(owner).get(f"_c_{call['name']}") or vars(owner)[call["name"]]
    try:
        repr(function(*([] if instance is None else [instance]), *make(call["arguments"])))
        print("done", flush=True)
    except mlattr.Error:
        print("refused", flush=True)
