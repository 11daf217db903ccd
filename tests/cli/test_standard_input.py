# SPDX-License-Identifier: LGPL-2.1-or-later
"""Models that come as -, from a pipe or from a redirected file."""

import random
from pathlib import Path

import pytest

DATA = random.Random(0).randbytes(600_000)  # the buffer must grow several times for it
MODEL = f'%w = x.c dense<"0x{DATA.hex()}"> : tensor<{len(DATA)}xi8>\n'.encode()


def test_a_pipe_is_read_whole(tool):
    tool("extract", "-", "w", "-o", "w.npy", input=MODEL)
    assert Path("w.npy").read_bytes().endswith(DATA)


@pytest.mark.parametrize("skipped", [b"", b"%v = x.c dense<[1, 2]> : tensor<2xi8>\n"])
def test_a_file_is_read_from_where_it_stands(tool, skipped):
    Path("m.mlir").write_bytes(skipped + MODEL)
    with open("m.mlir", "rb", buffering=0) as file:
        file.seek(len(skipped))
        assert tool("list", "-", stdin=file).out == tool("list", "-", input=MODEL).out
