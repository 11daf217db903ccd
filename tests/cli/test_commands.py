"""The mlattr command, as people and scripts use it."""

import json
import os
import pty
import re
import select
import subprocess
from pathlib import Path

import mlattr
import numpy as np
import pytest

MANUAL = (Path(__file__).parents[2] / "mlattr/cli/mlattr.1").read_text().replace("\\-", "-")
COMMANDS = sorted(set(re.findall(r"^\.TP\n\\fB([a-z]+)\\fR ", MANUAL, re.M)))


def listing(tool, *arguments):
    return {row["name"]: row for row in json.loads(tool("list", "--json", *arguments).out)}


def test_list_is_as_the_readme_shows(tool, root, digits):
    assert f"```\n{tool('list', digits).out}```" in (root / "README.md").read_text()


def test_list_statistics_match_numpy(tool, digits):
    rows = listing(tool, digits, "--stats", "--sort=size", "--min-size=0.1K")
    assert list(rows) == ["fc1.weight", "fc2.weight", "fc1.bias"]
    array, row = np.asarray(mlattr.load(digits)["fc2.weight"], float), rows["fc2.weight"]
    expected = [array.min(), array.max(), array.mean(), array.std()]
    assert [row[key] for key in ("min", "max", "mean", "std")] == pytest.approx(expected)


def test_nan_and_infinity_stand_out(tool, samples):
    lines = tool("list", samples / "constants.mlir", "--stats").out.splitlines()
    assert [line.split()[0] for line in lines if "! 1  ! 1" in line] == ["weight"]


def test_an_unreadable_constant_hides_no_other(tool):
    Path("a.mlir").write_text('%a = x.c dense<"0x01"> : tensor<3xi16>\n'
                              '%b = x.c dense<1> : tensor<i8>')
    done = tool("list", "a.mlir", status=1)
    assert re.search(r"a .*unreadable.*\nb .*splat", done.out)
    assert "a.mlir: constant 'a': line 1, column 10" in done.err


@pytest.mark.parametrize("text", ["0:4,::2", "-1", "3,5", "::-7,30:", "5:2", "60:99,-40:2"])
def test_show_slices_as_numpy(tool, digits, text):
    printed = tool("show", digits, "fc1.weight", f"--slice={text}").out.split("\n\n")[1]
    expected = eval(f"array[{text}]", {"array": np.asarray(mlattr.load(digits)["fc1.weight"])})
    assert np.array(eval(printed), np.float32).tolist() == expected.tolist()


def test_show_shortens(tool, digits, samples):
    _, values, summary, histogram = tool("show", digits, "fc1.weight").out.split("\n\n")
    assert values.count("...") == 7 and summary.startswith("min -1.1")
    assert sum(int(line.split()[1]) for line in histogram.splitlines()) == 64 * 32
    assert "[7, 7, 7, ..., 7, 7, 7]" in tool("show", samples / "values.mlirbc", "op0.x.a60").out
    assert '"b\\0A"' in tool("show", samples / "constants.mlir", "words").out
    assert "no data" in tool("show", samples / "constants.mlir", "absent", status=1).err


def test_show_takes_globs(tool, digits, samples):
    each = [tool("show", digits, name).out for name in ("fc1.bias", "fc2.weight", "fc2.bias")]
    assert tool("show", digits, "fc2.*", "fc1.bias").out == "\n".join(each)
    assert "matches" in tool("show", digits, "fc3.*", status=1).err

    done = tool("show", digits, "*", "--slice=0,0", status=1)
    assert re.findall(r"^(\S+): tensor", done.out, re.M) == ["fc1.weight", "fc2.weight"]
    assert re.findall("constant '(.*?)'", done.err) == ["fc1.bias", "fc2.bias"]
    done = tool("show", samples / "constants.mlir", "absent", "words", status=1)
    assert "words: " in done.out and "'absent'" in done.err


def test_extract_chooses(tool, samples):
    model = samples / "constants.mlir"
    notes = tool("extract", model, "-o", "all.safetensors").err
    assert re.findall("left out constant '(.*?)'", notes) == ["absent", "words"]
    tool("extract", model, "*twin", "mask", "-o", "w.safetensors")
    tool("convert", "w.safetensors", "-o", "w.mlir")
    assert list(listing(tool, "w.mlir")) == ["twin", "other_twin", "mask"]
    assert "nearest name is 'mask'" in tool("extract", model, "mosk", "-o", "w.npy", status=1).err
    assert "matches" in tool("extract", model, "z*", "-o", "w.npy", status=1).err
    assert "not 2" in tool("extract", model, "*twin", "-o", "w.npy", status=2).err


def test_strip_keeps_keys(tool, mlir_opt, digits):
    tool("repack", digits, "--storage=resource", "--min-size=2K", "-o", "a.mlirbc")
    for options, storage in ([], "no data"), (["--zeros"], "splat"):
        tool("strip", "a.mlirbc", *options, "-o", "b.mlirbc")
        found = [row["storage"] for row in listing(tool, "b.mlirbc").values()]
        assert found == [storage, "splat", "splat", "splat"]
        assert ("dense_resource<fc1.weight>" in mlir_opt("b.mlirbc")) == (storage == "no data")
    tool("repack", "a.mlirbc", "--storage=inline", "-o", "b.mlirbc")
    assert mlir_opt("b.mlirbc") == mlir_opt(digits)


def test_diff(tool):
    line = "%{} = x.c {} : tensor<{}>\n".format
    same = line("same", "dense<[1, 2]>", "2xi8")
    Path("a.mlir").write_text(same + line("v", "dense<[1, 2]>", "2xi8")
                              + "".join(line(n, "dense<1>", "i8") for n in ("t", "gone", "r")))
    Path("b.mlir").write_text(line("new", "dense<1>", "i8") + line("v", "dense<[1, 9]>", "2xi8")
                              + line("t", "dense<1>", "i4") + line("r", "dense_resource<r>", "i8")
                              + same)
    assert tool("diff", "a.mlir", "b.mlir", "--constants-only", status=1).out.splitlines() == [
        "changed v: 1 of 2 elements differ, largest error 7",
        "changed t: tensor<i8> became tensor<i4>",
        "removed gone: tensor<i8>",
        "changed r: lost its data",
        "added   new: tensor<i8>",
        "5 differences in 6 constants; not compared: the program",
    ]


def test_layout(tool):
    assert tool("layout", "memref<10x10xi32>", "--offsets=1,1", "--sizes=3,3").out.splitlines() == [
        "type:       memref<3x3xi32, strided<[10, 1], offset: 11>>",
        "strides:    [10, 1]",
        "offset:     11",
        "bytes:      44 to 136",
        "contiguous: no",
    ]
    reduced = tool("layout", "memref<4x?xf32>", "--offsets=?,0", "--sizes=1,2", "--drop=0").out
    assert "memref<2xf32, strided<[1], offset: ?>>" in reduced
    assert "memref" in tool("layout", "tensor<2xi8>", status=1).err


def test_standard_streams(tool):
    text = b"memref.global @w : memref<2xi8> = dense<[1, 2]>"
    binary = tool("convert", "-", "--to=bytecode", "-o", "-", input=text).stdout
    stripped = tool("strip", "-", "-o", "-", input=binary).stdout
    assert "= dense<0>" in tool("convert", "/dev/stdin", "--to=text", "-o", "-", input=stripped).out


@pytest.mark.parametrize("arguments", [
    [], ["lst"], ["list"], ["diff", "a"], ["list", "a", "--nope"], ["list", "a", "--sort=x"],
    ["list", "a", "--min-size=-1"], ["strip", "a"], ["repack", "a", "-o", "b"],
    ["replace", "a", "-o", "b"], ["replace", "a", "w", "-o", "b"], ["extract", "a", "-o", "b.txt"],
    ["convert", "a", "-o", "b"], ["convert", "a", "-o", "b.mlirbc", "--bytecode-version=7"],
    ["layout", "memref<2xi8>", "--sizes=x"], ["diff", "-", "-"], ["help", "lst"],
], ids=" ".join)
def test_wrong_usage(tool, arguments):
    assert "--help" in tool(*arguments, status=2).err


def test_a_misleading_extension_is_refused(tool, digits):
    assert "mlattr convert" in tool("strip", digits, "-o", "a.mlir", status=2).err


@pytest.mark.parametrize("command", COMMANDS)
def test_help_and_manual_agree(tool, command):
    text = tool(command, "--help").out
    assert tool("help", command).out == text
    synopsis = re.search(rf"^\\fB{command}\\fR .*", MANUAL, re.M)[0]
    assert f"Example:\n  mlattr {command} " in text
    common = {"--help", "--output", "--layouts", "--parameters"}
    assert set(re.findall(r"--[a-z-]+", text)) - common == set(re.findall(r"--[a-z-]+", synopsis))


def complete(root, *words):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mlattr mlattr'
    command = ["bash", "-c", script + '; echo "${COMPREPLY[@]}"', root / "mlattr/cli/mlattr.bash"]
    return subprocess.check_output([*command, "mlattr", *words], text=True).split()


def test_completion(root, digits):
    assert sorted(complete(root, "")) == sorted(complete(root, "help", "")) == COMMANDS
    assert complete(root, "list", "--s") == ["--stats", "--sort"]
    assert complete(root, "repack", "--storage", "") == ["inline", "resource", "parameter"]
    assert complete(root, "show", digits, "fc2") == ["fc2.weight", "fc2.bias"]


def test_text_from_a_file_stays_text(tool, root):
    Path("a.mlir").write_bytes(
        b'memref.global @"\\1B[2J\\22\\FF../$(touch x)" : memref<1xi8> = dense<1>\n'
        b'memref.global @"$(touch x)" : memref<1xi8> = dense<1>\n'
        b'%t = x.c dense<1> : tensor<1x!x.t<"\x1b[2J\xff">>')
    for arguments in ["list"], ["list", "--json"], ["extract", "-o", "w.safetensors"]:
        done = tool(*arguments, "a.mlir")
        assert "\x1b" not in done.stdout.decode() + done.err
    assert next(iter(listing(tool, "a.mlir"))) == '\\1B[2J"\\FF../$(touch x)'
    complete(root, "show", "a.mlir", "")
    assert sorted(os.listdir()) == ["a.mlir", "w.safetensors"]


def test_progress_shows_on_a_terminal(tool):
    Path("a.mlir").write_text("%w = x.c dense<1> : tensor<1000000000000xi8>")
    terminal, slave = pty.openpty()
    command = ["mlattr", "extract", "a.mlir", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=slave) as process:
        os.close(slave)
        shown = os.read(terminal, 100)
        process.kill()
    assert shown.startswith(b"\rwriting [")


def test_convert_shows_how_much_it_has_written(tool):
    Path("a.mlir").write_text(f'"x.c"() {{v = dense<"0x{"0102" * 2**22}"> : tensor<{2**23}xi8>}}'
                              " : () -> ()")
    terminal, slave = pty.openpty()
    command = ["mlattr", "convert", "a.mlir", "--to=text", "-o", "/dev/stdout"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=slave) as process:
        os.close(slave)
        process.stdout.read(12 << 20)  # The command now waits for the rest to be read.
        shown = b""
        while not re.search(rb"\rconverting: [\d.]+ s, ([4-9]|1[0-2])\.\d MiB written", shown):
            assert len(shown) < 10000 and select.select([terminal], [], [], 60)[0], shown
            shown += os.read(terminal, 100)
        process.stdout.read()
    assert process.returncode == 0
    assert os.read(terminal, 10000).endswith(b"\r\033[K")


def test_text_for_a_terminal_has_no_escapes(tool):
    Path("a.mlir").write_text('"x.op"() {k = #x.y<"\x1b[2J é \x9b">} : () -> ()')
    terminal, slave = pty.openpty()
    command = ["mlattr", "convert", "a.mlir", "--to=text", "-o", "-"]
    subprocess.run(command, stdout=slave, check=True)
    assert '#x.y<"\\1B[2J é \\C2\\9B">} : () -> ()\r\n' in os.read(terminal, 1000).decode()
