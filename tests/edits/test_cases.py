# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs each edit case in each of its forms."""

import functools
import re

import mlattr
import numpy as np
import pytest

from cases import read_cases, values
from judges import resolve_resources

CASES = read_cases()


@functools.cache
def inputs(judge, form):
    cases = [case for case in CASES if case.judge is judge and form in case.forms]
    return dict(zip(cases, judge.encode_each([case.input for case in cases], form)))


@functools.cache
def expectations(judge):
    cases = [case for case in CASES if case.judge is judge and "split" not in case.options]
    return dict(zip(cases, judge.print_each([case.expected for case in cases])))


def holds(constant, letter):
    if constant.storage == mlattr.Storage.NO_DATA or "24xf32" not in str(constant.type):
        return False
    return np.array_equal(constant.value, values(letter))


class Editor:
    """Has a method for each step."""

    def __init__(self, data):
        self.document = mlattr.loads(data)
        self.leftovers = []

    def do(self, step):
        verb, _, rest = step.partition(" ")
        getattr(self, verb)(*([rest] if rest else []))

    def find(self, address):
        what, _, position = address.partition("@")
        if not position:
            return address
        if len(what) == 1:
            found = [c for c in self.document.constants if holds(c, what)]
        else:
            found = [c for c in self.document.constants if str(c.type).endswith(f"<{what}>")]
        return found[int(position)].name

    def replace(self, words):
        address, value = words.split(" ", 1)
        value = values(value) if len(value) == 1 else mlattr.Attribute.parse(value)
        self.document[self.find(address)] = value

    def strip(self, words):
        address, *how = words.split()
        self.document.strip(self.find(address), zeros=how == ["zeros"])

    def repack(self, words):
        address, storage = words.split()
        self.document.repack(self.find(address), storage)

    def refuse(self, step):
        before = self.document.tobytes()
        with pytest.raises(mlattr.Error):
            self.do(step)
        assert self.document.tobytes() == before

    def save(self):
        self.leftovers += self.document.leftovers
        data = self.document.tobytes()
        self.document = mlattr.loads(data)
        return data


def rename_dialects(data, case, back=False):
    for dialect in case.options.get("unknown", []):
        names = [dialect.encode(), dialect[::-1].encode()]
        data = data.replace(*(names[::-1] if back else names))
    return data


def check_model(case, data):
    if "split" in case.options:
        found, expected = (
            case.judge.print(text, "--split-input-file") for text in (data, case.expected.encode())
        )
    else:
        found, expected = case.judge.print(data), expectations(case.judge)[case]

    found, found_uses = resolve_resources(found)
    expected, expected_uses = resolve_resources(expected)
    assert found == expected
    for use, expected_use in zip(found_uses, expected_uses):
        if expected_use[0].startswith("new"):
            assert use[0] != "__elided__"
        else:
            assert use == expected_use


@pytest.mark.filterwarnings("ignore:.*old data")
@pytest.mark.parametrize(
    "case, form",
    [pytest.param(case, form, id=f"{case.name}, {form}") for case in CASES for form in case.forms],
)
def test_case(case, form):
    editor = Editor(rename_dialects(inputs(case.judge, form)[case], case))
    symbols = set(editor.document) & set(re.findall(r"@(\w+)", case.model))
    for step in case.steps:
        editor.do(step)
    data = editor.save()

    check_model(case, rename_dialects(data, case, back=True))
    assert symbols <= set(editor.document)
    assert bool(editor.leftovers) == (form in case.options.get("leftover", []))
    for letter in [] if editor.leftovers else case.dropped_letters:
        old = values(letter).tobytes()
        assert old not in data and old.hex().upper().encode() not in data, f"{letter} stays"
