"""Text opens as tools really save it, and is refused if it is cut."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import mlattr

DATA = np.linspace(1, 2, 24, dtype=np.float32)
DIGITS = DATA.tobytes().hex().upper()
LITERAL = f'dense<"0x{DIGITS}"> : tensor<24xf32>'
USE = "%0 = arith.constant dense_resource<k> : tensor<24xf32>\n"


def section(*digits):
    entries = ", ".join(f'k: "0x04000000{each}"' for each in digits)
    return f"{{-# dialect_resources: {{ builtin: {{ {entries} }} }} #-}}\n"


def load(text):
    Path("m").write_bytes(text.encode())
    return mlattr.load("m")


def test_the_log_of_a_failed_pass(tool, mlir_opt):
    Path("secret.mlir").write_text(f"""func.func @f() {{
      %r = "a.loop"() ({{
        "a.use"() {{w = {LITERAL}}} : () -> ()
      }}) : () -> tensor<24xf32>
      return
    }}""")
    assert mlir_opt("secret.mlir")
    log = subprocess.run(["mlir-opt-22", "secret.mlir", "--allow-unregistered-dialect",
                          "--one-shot-bufferize", "--mlir-print-ir-after-all"],
                         capture_output=True, text=True).stderr
    assert "error: " in log
    assert np.array_equal(list(load(log).values())[-1], DATA)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("message", [
    "secret.mlir:3:8: error: expected '{' or '('",
    "/a b//secret.mlir:3:8: warning: unused",
    'loc("secret: {":1:2): remark: see #a.b<',
    'error: "secret":1:2: failed',
    'secret:1:1: note: illegal: \n"a.b"() ({\n}) : () -> ()',
])
@pytest.mark.parametrize("quoted", [
    "func.func @f(%a: i32,", "} else {", "{-#", "#w = dense<1.0> : tensor<f32>",
    f"%q = a.if {LITERAL} {{",
])
def test_a_diagnostic_opens_nothing(tool, message, quoted, line_end):
    dump = "// -----// IR Dump //----- //\n" + USE
    text = f"{message}\n  {quoted}\n    ^\n{dump}{section(DIGITS)}{dump}{section('00' * 96)}"
    model = load(text.replace("\n", line_end))
    assert [np.asarray(value).flat[0] for value in model.values()][-2:] == [1, 0]
    assert len(model) == 2 + quoted.count("dense")

    tool("strip", "m", "--anonymous", "-o", "out")
    assert DIGITS not in Path("out").read_text() and "secret" not in Path("out").read_text()


@pytest.mark.parametrize("log, line", [
    ("\33[1ma.mlir:1:1: \33[0m\33[0;1;31merror: \33[0m\33[1mbad\n\33[0mmodule {\n"
     "\33[0;1;32m^\n\33[0m", 2),
    ("a.mlir:1:1: \33[31merror: \33[0mbad\n", 2),
    ("a.mlir:1:1: error: bad\nmodule {\n\33[32m^\33[0m\n", 4),
])
def test_a_log_in_color_is_refused_for_that(tool, log, line):
    text = f'"a.b"() {{c = "\33[1m"}} : () -> () // \33[0m\n{log}%0 = arith.constant {LITERAL}\n'
    with pytest.raises(mlattr.Error, match=rf"\b{line}\b.*color codes"):
        load(text)
    assert np.array_equal(load(text.replace(log, re.sub("\33.*?m", "", log)))["const_0"], DATA)


def test_a_log_of_messages_alone_opens(tool):
    assert len(load("<stdin>:1:1: error: expected '}'\nmodule {\n^\n")) == 0


@pytest.mark.parametrize("start", [
    "module { // a.py:1: note: b", '"a.b"() ({ "c.d"() {e = "f:1: error: g"} : () -> ()',
])
def test_a_comment_or_a_string_is_no_diagnostic(tool, start):
    with pytest.raises(mlattr.Error, match="cut short"):
        load(start + "\n" + USE)


@pytest.mark.parametrize("last", [
    LITERAL, "dense<[1.0, 2.0]> : tensor<2xf32>", "dense_resource<k> : tensor<2xf32>",
])
@pytest.mark.parametrize("end", ["", "\n", "\0\0"])
def test_a_text_that_ends_inside_a_literal_is_refused(tool, last, end):
    body, colon = range(last.index("<") + 1, last.index(">") + 1), last.index(":")
    for length in *body, *range(colon + 1, len(last)):
        with pytest.raises(mlattr.Error, match="cut short"):
            load(f"%0 = a.c {LITERAL}\n%1 = a.c {last[:length]}{end}")


def test_a_last_literal_needs_no_type_after_it(tool):
    assert len(load(f"%0 = a.c {LITERAL}\na.global @w : !a.array<2xi8> = dense<[1, 2]>\n")) == 2


@pytest.mark.parametrize("text", [
    'module {\n%0 = a.c dense<"0x01\nKilled\n', 'util.global @a = #flow.parameter.named<"m"::"a',
])
def test_other_cut_texts_are_refused(tool, text):
    with pytest.raises(mlattr.Error, match="cut short"):
        load(text)


@pytest.mark.parametrize("blobs", [
    section(DIGITS, DIGITS), section(DIGITS) + section(DIGITS.lower()),
])
def test_a_repeated_blob_is_edited_as_one(tool, mlir_opt, blobs):
    model = load(USE + blobs)
    assert np.array_equal(model["k"], DATA)
    model["k"] = -DATA
    model.save("replaced")
    assert (-DATA).tobytes().hex().upper() in mlir_opt("replaced")

    tool("strip", "m", "-o", "stripped")
    assert mlir_opt("stripped")
    assert DIGITS not in (Path("replaced").read_text() + Path("stripped").read_text()).upper()


def test_a_key_with_two_values_is_refused(tool):
    with pytest.raises(mlattr.Error, match="with other data"):
        load(USE + section(DIGITS, "00" * 96))


@pytest.mark.parametrize("end", ["\0", "\n\0", "\0\n", "\0\0\0"])
def test_a_final_nul_is_no_part_of_the_program(tool, mlir_opt, end):
    Path("clean").write_text(f'"a.b"() {{w = {LITERAL}}} : () -> ()')
    load(Path("clean").read_text() + end)
    tool("diff", "m", "clean")
    tool("convert", "m", "-o", "m.mlirbc")
    tool("repack", "m", "--storage", "resource", "--min-size", "1", "-o", "out")
    assert np.array_equal(*mlattr.load("out").values(), DATA) and DIGITS in mlir_opt("out")


@pytest.mark.parametrize("text", ["\0\0\0\0", USE + "\0" + USE])
def test_other_nuls_are_refused(tool, text):
    with pytest.raises(mlattr.Error, match="not MLIR"):
        load(text)


@pytest.mark.parametrize("dialect", ["flow", "stream"])
def test_a_parameter_in_the_long_spelling(tool, dialect):
    Path("w").write_text(f"util.global @w = {LITERAL}")
    tool("extract", "w", "-o", "w.irpa")
    load(f'util.global @g = #{dialect}<parameter.named<"model"::"w">> : tensor<24xf32>')
    tool("repack", "m", "--parameters", "w.irpa", "--storage", "inline", "-o", "out")
    assert np.array_equal(mlattr.load("out")["g"], DATA)
