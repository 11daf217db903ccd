# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checksums and comparisons depend on the elements alone, however they are stored."""

import itertools

import mlattr
import numpy as np
import pytest

parse = mlattr.Attribute.parse


def checksum(value):
    return value.compute_checksum(None)


def forms(array):
    dense = mlattr.DenseElementsAttr.get(array)
    where = np.flatnonzero(array)[::-1]
    entries = f"{where[:, None].tolist()}, {array[where].tolist()}" if where.size else ""
    resource = mlattr.DenseResourceElementsAttr.get_from_buffer(array, "key", dense.type)
    return dense, parse(f"sparse<{entries}> : {dense.type}"), resource


def arrays():
    for length in 1, 1023, 1024, 1025, 5000:
        yield np.zeros(length, np.int32)
        yield np.full(length, 7, np.int32)
    for places in [0], [1], [1023], [1024], [2048], [4999], [0, 1024], [5, 6, 3000]:
        yield np.isin(np.arange(5000), places).astype(np.int32)


def test_numbers():
    found = [{checksum(form) for form in forms(array)} for array in arrays()]
    assert all(len(same) == 1 for same in found)
    assert len(set.union(*found)) == len(found)


def test_a_huge_constant_costs_what_it_stores():
    literals = "dense<0>", "sparse<>", "dense<1>", "sparse<[[99]], [1]>"
    zeros, empty, *others = (checksum(parse(f"{text} : tensor<{10**15}xi8>")) for text in literals)
    assert zeros == empty and len({zeros, *others}) == 3


STRINGS = {
    'dense<["", "a", "a", ""]>': ["", "a", "a", ""],
    'sparse<[[2], [1]], ["a", "a"]>': ["", "a", "a", ""],
    'sparse<[[1], [2], [1]], ["a", "b", "c"]>': ["", "a", "b", ""],
    'sparse<[[3]], [""]>': [""] * 4,
    'dense<"">': [""] * 4,
    'dense<"a">': ["a"] * 4,
}


@pytest.mark.parametrize("a, b", itertools.combinations(STRINGS, 2))
def test_strings(a, b):
    left, right = (parse(f"{text} : tensor<4x!x.string>") for text in (a, b))
    n_different = sum(x != y for x, y in zip(STRINGS[a], STRINGS[b]))
    assert left.compare(right)[0] == n_different
    assert (checksum(left) == checksum(right)) == (n_different == 0)
