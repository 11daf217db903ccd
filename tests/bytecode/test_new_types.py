# SPDX-License-Identifier: LGPL-2.1-or-later
"""The builtin types that came after MLIR 22, with IREE as the judge."""

import subprocess
from pathlib import Path

import mlattr
import numpy as np
import pytest

import readers


def in_iree(data):
    command = ["iree-opt", "--allow-unregistered-dialect"]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout.decode()


def holding(value):
    return f'"x.make"() {{v = {value}}} : () -> ()'


@pytest.mark.parametrize("value", [
    "tuple<token, mxi8, vector<2xmxi8>, complex<f8E5M3FNU>>",
    "[0.3 : f8E5M3FNU, 0.0 : f8E5M3FNU, 0xFF : f8E5M3FNU]",
    "dense<[-1, 200]> : tensor<2xmxi8>",
    "dense<tensor<2xmxi8> : 5 : i8>",
    "sparse<[[0]], [1]> : tensor<2xmxi8>",
    f'dense<"0x{bytes(range(256)).hex()}"> : tensor<256xmxi8>',
], ids=lambda value: value[:24])
def test_a_value_survives_each_conversion(tool, value):
    text = holding(value)
    Path("a.mlir").write_text(text)
    Path("b.mlirbc").write_bytes(readers.compile_in_iree(text))
    tool("convert", "a.mlir", "-o", "a.mlirbc")
    tool("convert", "b.mlirbc", "-o", "b.mlir")
    assert in_iree(Path("a.mlirbc").read_bytes()) == in_iree(text.encode())
    assert in_iree(Path("b.mlir").read_bytes()) == in_iree(text.encode())


def test_every_f8e5m3fnu_prints_and_parses_as_in_mlir():
    value = "[" + ", ".join(f"0x{bits:02X} : f8E5M3FNU" for bits in range(256)) + "]"
    printed = str(mlattr.Attribute.parse(value))
    assert printed in in_iree(holding(value).encode())
    assert mlattr.Attribute.parse(printed) == mlattr.Attribute.parse(value)


@pytest.mark.parametrize("value", [
    "-1.0 : f8E5M3FNU", "1 : mxi8", "memref<2xmxi8>", "complex<mxi8>", "tensor<2xtoken>",
])
def test_what_mlir_refuses(value):
    with pytest.raises(mlattr.Error):
        mlattr.Attribute.parse(value)


@pytest.mark.parametrize("element, numbers", [("mxi8", [-3, 0, 64]), ("f8E5M3FNU", [0, 1.5, 4096])])
@pytest.mark.parametrize("encode", [str.encode, readers.compile_in_iree])
def test_weights_leave_and_come_back(tool, element, numbers, encode):
    literal = f'dense<{[float(n) if "f" in element else n for n in numbers]}>'
    data = encode(f'"x.g"() {{sym_name = "w", v = {literal} : tensor<3x{element}>}} : () -> ()')
    Path("m").write_bytes(data)
    assert mlattr.load("m").constants[0].value.view.tolist() == numbers
    for weights in "w.safetensors", "w.irpa":
        tool("extract", "m", "-o", weights)
        tool("strip", "m", "--fill", "random", "-o", "thin")
        assert in_iree(Path("thin").read_bytes()) != in_iree(data)
        tool("replace", "thin", "--from", weights, "-o", "joined")
        assert in_iree(Path("joined").read_bytes()) == in_iree(data)

    model = mlattr.load("m")
    model[model.constants[0].name] = np.array(numbers[::-1])
    assert mlattr.loads(model.tobytes()).constants[0].value.view.tolist() == numbers[::-1]


def test_iree_reads_the_example_model(digits):
    assert "func.func @classify" in in_iree(digits.read_bytes())
