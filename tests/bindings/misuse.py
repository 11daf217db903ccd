# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the calls that test_misuse.py planned, and prints how each ended.

Each call is made directly and through PyGObject, and both must end alike.
"""

import json
import re
import runpy
from pathlib import Path
from unittest import mock

import mlattr
from gi.repository import Gio, GLib, GObject, Mlattr

DIRECT = vars(mlattr._c)
with mock.patch.object(mlattr._native, "direct", lambda general: general):
    GENERAL = runpy.run_path(mlattr._c.__file__, run_name="mlattr.general")


def find_function(owner, name, api=DIRECT):
    """The introspected function, even where the package gives its name to something else."""
    names = vars(api[owner]) if owner else api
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
        case {"answer": answer}:
            return lambda *_: answer
        case {"file": path}:
            return Path(path)
        case {"stream": "input"}:
            return Gio.MemoryInputStream()
        case {"stream": "output"}:
            return Gio.MemoryOutputStream.new_resizable()
    return plan


def describe(result):
    if isinstance(result, GLib.Bytes):
        return result.get_data()
    return re.sub("0x[0-9a-f]+", "", repr(result))


def run(call, api):
    function = find_function(call["class"], call["name"], api)
    instance, arguments = make(call["instance"]), make(call["arguments"])
    try:
        result = function(*arguments) if instance is None else function(instance, *arguments)
    except mlattr.Error as error:
        return "refused", repr(error), error.code
    return "done", type(result), describe(result)


for call in json.loads(Path("calls.json").read_text()):
    direct, general = run(call, DIRECT), run(call, GENERAL)
    assert direct == general, (direct, general)
    print(direct[0], flush=True)
