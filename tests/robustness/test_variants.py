"""A file saved another way gives the same result, or a message that names the cause."""

import gzip
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import mlattr
import numpy as np
import pytest

VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: "\ufeff" + text,
    "no final newline": str.rstrip,
    "tabs and trailing spaces": lambda text: text.replace("  ", "\t").replace("\n", "  \n"),
    "comments in literals": lambda text: text.replace("7002, ", '7002, // "größe" > <\n'),
    "spaces in literals": lambda text: text.replace("dense<", "dense < ").replace("> :", " >\n:"),
}


def contents(path):
    return [(c.name, c.storage, c.value) for c in mlattr.load(path).constants]


@pytest.mark.parametrize("variant", VARIANTS)
def test_same_constants(samples, tmp_path, variant):
    clean, path = samples / "constants.mlir", tmp_path / "模型 with spaces.mlir"
    text = VARIANTS[variant]("// é\n" + clean.read_text().partition("\n")[2])
    path.write_bytes(text.encode())
    assert contents(path) == contents(clean)

    document = mlattr.load(path)
    document["nibbles"] = np.array([1, 2, 3])
    edited = re.sub(r"dense ?< ?\[-8, 7, 0\] ?>", "dense<[1, 2, 3]>", text)
    assert document.tobytes() == edited.encode()


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("data.pkl", "x")
    return buffer.getvalue()


@pytest.mark.parametrize("data, words", [
    ("module {}".encode("utf-16"), "UTF-16"), ("module {}".encode("utf-16-be"), "UTF-16"),
    (zipped(), "zip"), (gzip.compress(b"module {}"), "gzip"), (b"\x08\x07\x12\x07pytorch", "ONNX"),
    (b'{"layers": 3}', "not MLIR"),
    (b"<!DOCTYPE html>", "not MLIR"), (b"Dear reader,\n", "not MLIR"),
    (b"", "empty"), (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
], ids=range(10))
def test_other_formats_are_named(tool, data, words):
    Path("model.mlir").write_bytes(data)
    assert words in tool("list", "model.mlir", status=1).err


def test_weights_are_not_taken_for_a_model(tool):
    Path("model.mlir").write_bytes(b"\x02\0\0\0\0\0\0\0{}")
    assert "weights" in tool("strip", "model.mlir", "-o", "out", status=1).err


def test_decimal_comma_locale(tool, samples):
    made = subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", Path.cwd() / "de_DE.UTF-8"])
    if made.returncode:
        pytest.skip("the sources of locales are not installed")
    german = os.environ | {"LOCPATH": os.getcwd(), "LC_ALL": "de_DE.UTF-8"}
    arguments = "list", samples / "constants.mlir", "--stats", "--min-size=0.01K"
    assert tool(*arguments, env=german).out == tool(*arguments).out

    text = "[2.500000e-01, 1.2345678901234567E+300, 1.500000e+00 : f80]"
    code = ("import locale, sys, mlattr; locale.setlocale(locale.LC_ALL, '');"
            "print(locale.str(0.5), mlattr.Attribute.parse(sys.argv[1]))")
    printed = subprocess.check_output([sys.executable, "-c", code, text], env=german, text=True)
    assert printed == f"0,5 {mlattr.Attribute.parse(text)}\n"
