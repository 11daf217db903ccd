# SPDX-License-Identifier: LGPL-2.1-or-later
"""Random sequences of edits and saves, against a plain model. MLIR reads each result.

MLATTR_TEST_SEEDS=FIRST:END tries other seeds.
"""

import functools
import os
import re

import mlattr
import numpy as np
import pytest

from cases import values
from judges import JUDGES
from plain import SHAPES, SPARSE, Model, read_literals, spell_sparse, spread

SEEDS = range(*map(int, os.environ.get("MLATTR_TEST_SEEDS", "0:16").split(":")))
N_STEPS = 30
FAIR_REFUSALS = "no data to move|cannot hold resources|cannot refer to a resource"
OLD_LETTERS, NEW_LETTERS = "ABC", "ABMN"


def get_judge(form):
    return JUDGES["jax" if form == "vhlo" else "mlir-opt"]


def judge(data, form):
    options = ["--split-input-file"] if form == "chunks" else []
    printed = get_judge(form).print(data.replace(b"ctime", b"emitc"), *options)
    return read_literals(re.sub(r"(?m) loc\(.*\)$|^#loc.*\n?", "", printed))


@functools.cache
def inputs(form):
    """For each seed, the file and the program that MLIR sees in it."""
    texts = [Model(seed, form).text for seed in SEEDS]
    files = get_judge(form).encode_each(texts, "text" if form == "chunks" else form)
    return dict(zip(SEEDS, (data.replace(b"emitc", b"ctime") for data in files)))


def describe_tree(document):
    return [(op.name, None if op.is_opaque else op.attributes) for op in document.root.walk()]


class Session:
    """Takes each step in a document and in the model."""

    def __init__(self, model, data, folder):
        self.model, self.random, self.folder = model, model.random, folder
        self.has_leftovers = False
        self.open(data)

    def open(self, data):
        self.document = mlattr.loads(data)
        self.document.set_max_undo_levels(100)
        self.past, self.future = [], []

        is_text = self.model.is_text
        listed = [c.name for c in self.document.constants if is_text or c.owner is not None]
        expected = [c for c in self.model.constants if is_text or not c.is_bystander]
        assert len(listed) == len(expected)
        self.named = {name: c for name, c in zip(listed, expected) if not c.is_bystander}

    def pick(self):
        return self.random.choice(list(self.named.items()))

    def check_values(self):
        for name, constant in self.named.items():
            value, expected = self.document[name], self.model.get(constant)
            assert isinstance(value, mlattr.DenseResourceElementsAttr) == expected.is_resource, name
            if expected.data is None:
                assert self.document.lookup(name).storage == mlattr.Storage.NO_DATA, name
            else:
                assert np.asarray(value).tobytes() == expected.data, name

    def add_replacement(self, batch):
        name, constant = self.pick()
        data = values(self.random.choice(NEW_LETTERS)).tobytes()
        elements = spread(data) if constant.type == SPARSE else data
        array = np.frombuffer(elements, "<f4").reshape(SHAPES[constant.type])
        value = mlattr.DenseElementsAttr.get(array)
        if constant.type == SPARSE and self.random.randrange(2):
            value = mlattr.Attribute.parse(f"{spell_sparse(data)} : tensor<{SPARSE}>")
        print("replace", name, type(value).__name__, data[:2].hex())
        batch.replace(name, value)
        self.model.replace(constant, elements)

    def add_strip(self, batch):
        name, constant = self.pick()
        to_zeros = self.random.randrange(3) == 0
        print("strip", name, to_zeros)
        batch.strip(name, to_zeros)
        self.model.strip(constant, to_zeros)

    def add_repack(self, batch):
        name, constant = self.pick()
        storage = self.random.choice(["inline", "resource"])
        print("repack", name, storage)
        batch.repack(name, getattr(mlattr.Storage, storage.upper()))
        self.model.repack(constant, storage)

    def edit(self):
        """A batch of a few edits, which changes nothing if one is refused."""
        before, batch = list(self.model.contents), mlattr.Batch.new(self.document)
        try:
            for _ in range(self.random.choice([1, 1, 2, 6])):
                self.random.choice([self.add_replacement, self.add_strip, self.add_repack])(batch)
        except mlattr.Error as error:
            print("refused:", error)
            assert re.search(FAIR_REFUSALS, str(error))
            self.model.contents = before
            with pytest.raises(mlattr.Error):
                batch.commit()
            return

        n_commits = []
        handler = self.document.connect("notify::can-undo", lambda *_: n_commits.append(1))
        batch.commit()
        self.document.disconnect(handler)
        if n_commits:
            self.past.append(before)
            self.future.clear()

    def step_through_history(self, step, source, target):
        assert step() == bool(source)
        if source:
            target.append(self.model.contents)
            self.model.contents = source.pop()

    def undo(self):
        self.step_through_history(self.document.undo, self.past, self.future)

    def redo(self):
        self.step_through_history(self.document.redo, self.future, self.past)

    def check_names(self, old):
        """Only a name that came from a key goes, with that key. None passes to another constant."""
        for name, constant in old.items():
            if constant.is_named_by_key and not self.model.get(constant).is_resource:
                constant.is_named_by_key = False
                assert self.named.get(name, constant) is constant, name
            else:
                assert name in self.document
                assert self.named[self.document.lookup(name).name] is constant, name

    def save(self):
        data, old_names = self.document.tobytes(), self.named
        self.has_leftovers |= bool(self.document.leftovers)
        if self.model.form != "chunks":
            assert describe_tree(self.document) == describe_tree(mlattr.loads(data))
        self.model.save()
        self.open(data)
        self.check_names(old_names)
        return data

    def split_and_join(self):
        """Whether a strip reaches an unknown operation depends on more than the model knows."""
        if self.model.has_unknown_dialect:
            return
        self.save()
        path, whole = self.folder / "weights.safetensors", list(self.model.contents)
        self.document.save_safetensors(path, force=True)
        self.document.strip_weights(allow_leftovers=True)
        for constant in self.model.constants:
            self.model.strip(constant, False)
        self.check_values()
        self.save()

        self.document.update(mlattr.load_safetensors(path))
        self.model.contents = whole
        self.check_values()
        self.save()

    def run(self):
        steps = [self.edit] * 12 + [self.undo] * 3 + [self.redo] * 2 + [self.save] * 3
        for _ in range(N_STEPS):
            step = self.random.choice([*steps, self.split_and_join])
            print("-", step.__name__)
            step()
            self.check_values()
        return self.save()


def find_dropped_data(model):
    elements = {content.data for content in model.contents}
    letters = (values(letter).tobytes() for letter in OLD_LETTERS + NEW_LETTERS)
    return [data for data in letters if not {data, spread(data)} & elements]


@pytest.mark.filterwarnings("ignore::mlattr.LeftoverWarning")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", ["text", "chunks", "0", "4", "6", "vhlo"])
def test_sequence(form, seed, tmp_path):
    model = Model(seed, form)
    program, contents = judge(inputs(form)[seed], form)
    assert contents == model.contents

    session = Session(model, inputs(form)[seed], tmp_path)
    data = session.run()

    assert judge(data, form) == (program, model.contents)
    assert model.has_unknown_dialect or not session.has_leftovers
    for old in [] if session.has_leftovers else find_dropped_data(model):
        assert old not in data and old.hex().upper().encode() not in data
