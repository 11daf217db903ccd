"""Text against mlir-opt."""

import re

import mlattr
import pytest

WIDTHS = {
    "f16": 16, "bf16": 16, "f8E5M2": 8, "f8E4M3": 8, "f8E3M4": 8, "f8E4M3FN": 8, "f8E5M2FNUZ": 8,
    "f8E4M3FNUZ": 8, "f8E4M3B11FNUZ": 8, "f8E8M0FNU": 8, "f6E2M3FN": 6, "f6E3M2FN": 6,
    "f4E2M1FN": 4,
}


def reprint(mlir_opt, text):
    printed = mlir_opt("--mlir-print-local-scope", text=f"module attributes {{x.a = {text}}} {{}}")
    return re.search(r"x\.a = (.*)} {", printed)[1]


@pytest.mark.parametrize("name", WIDTHS)
def test_every_bit_pattern(mlir_opt, name):
    source = "[" + ", ".join(f"0x{bits:X} : {name}" for bits in range(1 << WIDTHS[name])) + "]"
    value = mlattr.Attribute.parse(source)
    assert str(value).split(", ") == reprint(mlir_opt, source).split(", ")
    assert mlattr.Attribute.parse(str(value)) == value


def test_samples_are_as_mlir_prints_them(mlir_opt, samples):
    text = "[" + ", ".join((samples / "values.txt").read_text().splitlines()) + "]"
    assert str(mlattr.Attribute.parse(text)) == reprint(mlir_opt, text)


@pytest.mark.parametrize("name", ["constants.mlir", "program.mlir"])
@pytest.mark.parametrize("generic", [False, True])
def test_mlir_reads_printed_operations(mlir_opt, samples, name, generic):
    source = mlir_opt(samples / name, "--mlir-print-op-generic", "--mlir-print-debuginfo")
    printed = mlattr.Operation.parse(source).get_asm(print_generic_op_form=generic)
    assert mlir_opt("--mlir-print-op-generic", "--mlir-print-debuginfo", text=printed) == source


def test_custom_forms_parse_as_in_mlir(mlir_opt, samples):
    printed = mlattr.load(samples / "program.mlir").root.get_asm(print_generic_op_form=True)
    expected = mlir_opt(samples / "program.mlir")
    expanded = "affine_map<(d0, d1) -> (d1, d0)>, memref<?xf32, strided<[1], offset: ?>>"
    assert mlir_opt(text=printed) == expected.replace("#transposed, !row", expanded)
