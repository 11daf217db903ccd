# SPDX-License-Identifier: LGPL-2.1-or-later
"""No call from a script crashes, warns or takes a bad index.

The calls are planned from the GIR, so a new function is covered unasked. misuse.py and misuse.js
make them, each in a process of its own in which warnings are fatal.
"""

import itertools
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent
GIR = Path(os.environ["MLATTR_BUILD_DIR"]) / "mlattr/Mlattr-1.0.gir"
MOST_CALLS = 80
FAR = 2**53 - 1
MODULE = """memref.global @a : memref<2xi8> = dense<[1, 2]>
func.func @f(%x: i8) -> i8 { return %x : i8 }"""


def made(*call):
    return {"call": call}


def parsed(owner, *texts):
    return [made(owner, "parse", text) for text in texts]


def encoded(text):
    return {"bytes": list(text.encode())}


# Values as the drivers' make() reads them. Every class is also tried bare.
INSTANCES = {
    "IntegerType": parsed("Type", "i8"),
    "TupleType": parsed("Type", "tuple<i1, f32>"),
    "MemRefType": parsed("Type", "memref<2x3xf32>", "memref<?xi8, affine_map<(i) -> (i mod 2)>>"),
    "RankedTensorType": parsed("Type", "tensor<2xi8>"),
    "ArrayAttr": parsed("Attribute", "[1, 2]"),
    "StringAttr": parsed("Attribute", '"name"'),
    "DenseElementsAttr": parsed("Attribute", "dense<[1, 2]> : tensor<2xi8>"),
    "SparseElementsAttr": parsed("Attribute", "sparse<[[1]], [5]> : tensor<2xi8>"),
    "Sheet": [made("Sheet", "new", *parsed("Attribute", "dense<1> : tensor<3x2x2xi8>"))],
    "View": [made("View", "new", encoded("abcdef"), *parsed("Type", "memref<2x3xi8>"))],
    "Document": [made("Document", "new_from_bytes", encoded(MODULE))],
    "Batch": [made("Batch", "new", made("Document", "new_from_bytes", encoded(MODULE)))],
    "Operation": parsed("Operation", MODULE),
}
PLAIN = {
    "gboolean": [False, True],
    "gdouble": [0.5, 1e300],
    "gint64": [0, 1, -1, FAR, -FAR],
    "guint64": [0, 1, 7, FAR],
    "guint": [0, 1, 7, 2**32 - 1],
    "guint8": [1],
    "utf8": ["", "a", "a.b", "i8", "é\n"],
    "filename": ["missing"],
    "GLib.Bytes": [{"bytes": [1] * size} for size in (0, 1, 2, 24)],
    "Gio.Cancellable": [],
    "Gio.File": [{"file": "missing/file"}, {"file": "."}],
    "Gio.InputStream": [{"stream": "input"}],
    "Gio.OutputStream": [{"stream": "output"}],
    "FaultFunc": [{"answer": False}, {"answer": True}],
    "ProgressFunc": [],
    "ReducedFunc": [],
}


class Api:
    def __init__(self):
        self.namespace = ElementTree.parse(GIR).find("{*}namespace")
        self.classes = {node.get("name"): node for node in self.namespace.findall("{*}class")}

    def is_a(self, name, base):
        return name == base or (
            name in self.classes and self.is_a(self.classes[name].get("parent"), base)
        )

    def instances(self, base):
        for name, node in self.classes.items():
            if self.is_a(name, base) and not node.get("abstract"):
                yield {"bare": name}
                yield from INSTANCES.get(name, [])

    def values(self, name):
        members = self.namespace.findall(f"*[@name='{name}']/{{*}}member")
        numbers = [int(member.get("value")) for member in members]
        return PLAIN.get(name, numbers or list(self.instances(name)))

    def choices(self, parameter):
        array = parameter.find("{*}array")
        values = self.values((parameter if array is None else array).find("{*}type").get("name"))
        if array is not None:
            values = [[], *([value] * length for value in values[:6] for length in (1, 2, 3))]
            if array.find("{*}type").get("name") == "guint8":
                values = [{"bytes": value} for value in values]
        return values + [None] * (parameter.get("nullable") == "1")

    def calls(self, owner, function):
        parameters = function.findall("{*}parameters/{*}parameter")
        arrays = function.findall(".//{*}array[@length]")
        hidden = {int(array.get("length")) for array in arrays}
        hidden |= {int(item.get("closure")) for item in parameters if item.get("closure")}
        passed = [
            parameter
            for i, parameter in enumerate(parameters)
            if i not in hidden and parameter.get("direction") != "out"
        ]
        choices = [self.choices(parameter) for parameter in passed]
        is_method = function.tag.endswith("method")
        choices.insert(0, list(self.instances(owner)) if is_method else [None])
        assert all(choices), f"PLAIN lacks values for an argument of {function.get('name')}"

        chosen = list(itertools.islice(itertools.product(*choices), MOST_CALLS + 1))
        if len(chosen) > MOST_CALLS:
            pick = random.Random(0).choice
            chosen = [[pick(values) for values in choices] for _ in range(MOST_CALLS)]

        for instance, *arguments in chosen:
            named = {parameter.get("name"): value for parameter, value in zip(passed, arguments)}
            yield {
                "class": owner,
                "name": function.get("name"),
                "instance": instance,
                "arguments": arguments,
                "must_fail": function.get("throws") == "1" and is_wrong(named),
            }

    def plan(self):
        """All but the asynchronous functions, which need a main loop and have their own tests."""
        for name, node in [*self.classes.items(), (None, self.namespace)]:
            for kind in ("constructor", "function", "method"):
                for function in node.findall(f"{{*}}{kind}"):
                    if not function.get("name").endswith(("_async", "_finish")):
                        yield from self.calls(name, function)


def is_wrong(arguments):
    """Whether an index is out of range, or lists that go together differ in length."""
    together = [("offsets", "sizes", "strides"), ("names", "values"), ("constraints", "equalities")]
    return FAR in (arguments.get("index"), arguments.get("first")) or any(
        len({len(arguments[name] or []) for name in names}) > 1
        for names in together
        if set(names) <= set(arguments)
    )


@pytest.mark.parametrize("language", ["python", "gjs"])
def test_every_class_survives_misuse(language, tmp_path):
    if language == "gjs" and not shutil.which("gjs"):
        pytest.skip("gjs is not installed")
    calls = list(Api().plan())
    assert len(calls) > 3000 and sum(call["must_fail"] for call in calls) > 200
    (tmp_path / "calls.json").write_text(json.dumps(calls))

    command = [sys.executable, HERE / "misuse.py"]
    if language == "gjs":
        command = ["gjs", "-m", HERE / "misuse.js"]
    environment = {**os.environ, "G_DEBUG": "fatal-warnings"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    outcomes = done.stdout.split()
    assert done.returncode == 0, (calls[min(len(outcomes), len(calls) - 1)], done.stderr[-2000:])
    pairs = zip(calls, outcomes, strict=True)
    assert [call for call, outcome in pairs if call["must_fail"] and outcome != "refused"] == []


@pytest.mark.skipif(not shutil.which("gjs"), reason="gjs is not installed")
def test_no_class_of_values_can_be_subclassed():
    api = Api()
    names = [name for name in api.classes if api.is_a(name, "Immutable")]
    environment = {**os.environ, "G_DEBUG": ""}
    command = ["gjs", "-m", HERE / "subclass.js", *names]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["refused"] * len(names))
    assert "MineElementsAttr is no value" in done.stderr

    others = [name for name in api.classes if name not in names]
    done = subprocess.run([*command[:3], *others], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()) == (0, ["made"] * len(others))
