# SPDX-License-Identifier: LGPL-2.1-or-later
"""Where a save goes, and who may read it."""

import errno
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

TEXT = "memref.global @w : memref<2xf32> = dense<[1.0, 2.0]>\n"
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"


def acl(reader):
    """Lets the owner write and one more user read, but not the file's group."""
    entries = [(0x01, 6, -1), (0x02, 4, reader), (0x04, 0, -1), (0x10, 4, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        pytest.skip(f"the file system has no {name}")


def mode(path):
    return os.stat(path).st_mode & 0o777


@pytest.fixture
def model(tool):
    mask = os.umask(0o022)
    Path("m.mlir").write_text(TEXT)
    yield Path("m.mlir")
    os.umask(mask)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_a_descriptor_is_written_where_it_stands(model, name):
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("// earlier\n")
    with open("log", "a") as log:
        command = ["mlattr", "repack", model, "--storage", "inline", "-o", name]
        subprocess.run(command, stdout=log, check=True)
        log.write("// later\n")
    assert Path("log").read_text() == f"// earlier\n{TEXT}// later\n"


def test_a_link_named_like_a_descriptor_is_followed(tool, model):
    Path("1").symlink_to("out.mlir")
    assert tool("repack", model, "--storage", "inline", "-o", "1").out == ""
    assert Path("out.mlir").read_text() == TEXT


def test_a_save_in_place_keeps_acl_and_attributes(tool, model):
    set_attribute(model, "user.origin", b"lab")
    set_attribute(model, ACCESS, acl(1234))
    tool("repack", model, "--storage", "inline", "-o", model)
    assert os.getxattr(model, "user.origin") == b"lab"
    assert os.getxattr(model, ACCESS) == acl(1234)


def test_only_a_new_file_takes_its_folders_acl(tool, model):
    set_attribute(".", DEFAULT, acl(1234))
    for output in model, "new.mlir":
        tool("repack", model, "--storage", "inline", "-o", output)
    assert ACCESS not in os.listxattr(model) and mode(model) == 0o644
    assert os.getxattr("new.mlir", ACCESS) == acl(1234)


def test_both_files_are_synced_then_renamed_and_then_their_folders(tool):
    Path("m.mlir").write_text("util.global @w = dense<[1.0, 2.0]> : tensor<2xf32>\n")
    for folder in "model", "weights":
        Path(folder).mkdir()
    subprocess.run([
        "strace", "--follow-forks", "--decode-fds", "--trace=/sync|rename", "--output=calls",
        "mlattr", "repack", "m.mlir", "--storage=parameter", "--min-size=0",
        "--archive=weights/w.irpa", "-o", "model/m.mlir",
    ], check=True, env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})  # LSan needs ptrace too.
    calls = re.findall(r'(sync|rename).*[/"]((?:model|weights)/?)', Path("calls").read_text())
    assert calls == [
        ("sync", "weights/"), ("sync", "model/"),
        ("rename", "weights/"), ("rename", "model/"),
        ("sync", "weights"), ("sync", "model"),
    ]
