# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads the *.cases files, which README.md describes."""

import re
import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from judges import JUDGES

LENGTH = 24


def values(letter):
    return np.random.default_rng(ord(letter)).standard_normal(LENGTH).astype("<f4")


def hex_string(data):
    return f'"0x{data.hex().upper()}"'


def spell_blob(match):
    return hex_string(struct.pack("<I", int(match[2] or 4)) + values(match[1]).tobytes())


def expand(model, side):
    text = re.sub(r"\$\{(.*?) ?=> ?(.*?)\}", lambda change: change[side], model)
    text = text.replace("$indices", str([[2 * i] for i in range(LENGTH)]))
    text = re.sub(r"\$blob\(([A-Z])(?:, (\d+))?\)", spell_blob, text)
    return re.sub(r"\$([A-Z])", lambda match: hex_string(values(match[1]).tobytes()), text)


@dataclass(eq=False)
class Case:
    name: str
    model: str = ""
    steps: list = field(default_factory=list)
    options: dict = field(default_factory=dict)

    def add_line(self, line):
        if repeat := re.match(r"\*(\d+) (.*)", line):
            for i in range(int(repeat[1])):
                self.add_line(repeat[2].replace("$i", str(i)))
        elif line.startswith("> "):
            self.steps.append(line[2:])
        elif line.startswith("! "):
            option, *words = line[2:].split()
            assert option in ("forms", "judge", "split", "unknown", "leftover"), line
            self.options[option] = words
        elif not line.startswith("# "):
            self.model += line + "\n"

    @property
    def input(self):
        return expand(self.model, 1)

    @property
    def expected(self):
        return expand(self.model, 2)

    @property
    def judge(self):
        return JUDGES[self.options.get("judge", ["mlir-opt"])[0]]

    @property
    def forms(self):
        return ["text"] if "split" in self.options else self.options.get("forms", self.judge.forms)

    @property
    def dropped_letters(self):
        """The data that the input or a step has, and that the expected model lacks."""
        letters = set(re.findall(r"\b[A-Z]\b", self.model + "\n".join(self.steps)))
        return [x for x in letters if values(x).tobytes().hex().upper() not in self.expected]


def read_cases():
    cases = []
    for path in sorted(Path(__file__).parent.glob("*.cases")):
        for section in re.split(r"(?m)^== ", path.read_text())[1:]:
            title, *lines = section.splitlines()
            cases.append(Case(f"{path.stem}: {title}"))
            for line in lines:
                cases[-1].add_line(line)
    return cases
