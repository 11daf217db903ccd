"""A constant that cannot be read spoils only itself."""

from pathlib import Path

import pytest

import mlattr
from gi.repository import Mlattr

DAMAGE = {
    "length": 'dense<"0x0102"> : tensor<3xi8>',
    "digit": 'dense<"0x01ZZ03"> : tensor<3xi8>',
    "count": "dense<[1, 2]> : tensor<3xi8>",
    "range": "dense<[1, 2, 999]> : tensor<3xi8>",
}


@pytest.fixture(params=DAMAGE)
def model(request, tool):
    good = "%{} = a.c dense<[4, 5]> : tensor<2xi8>\n"
    bad = f"%bad = a.c {DAMAGE[request.param]}\n"
    Path("m").write_text(good.format("a") + bad + good.format("z"))
    return "m"


@pytest.mark.parametrize("output", ["w.safetensors", "-"])
def test_extract_leaves_it_out(tool, model, output):
    done = tool("extract", model, "-o", output)
    if output == "-":
        Path("w.safetensors").write_bytes(done.stdout)
    assert sorted(mlattr.load_safetensors("w.safetensors")) == ["a", "z"]
    assert done.err.count("left out constant 'bad': line 2") == 1
    assert "line 2" in tool("extract", model, "a", "bad", "-o", "b.safetensors", status=1).err


def test_python_leaves_it_out_and_warns(model):
    with pytest.warns(UserWarning, match="left out constant 'bad': line 2"):
        mlattr.load(model).save_safetensors("w.safetensors")
    assert sorted(mlattr.load_safetensors("w.safetensors")) == ["a", "z"]
    with pytest.raises(ValueError, match="line 2"):
        mlattr.load(model).save_safetensors("b.safetensors", ["a", "bad"])


@pytest.mark.parametrize("output", ["w.safetensors", "w.irpa"])
def test_nothing_of_a_first_try_stays_in_the_file(tool, output):
    large = f'dense<"0x{"0102" * 2**19}"> : tensor<{2**20}xi8>'
    bad = 'dense<"0xZZ02"> : tensor<2xi8>'
    Path("m").write_text(f"%a = a.c {large}\n%bad = a.c {bad}\n")
    tool("extract", "m", "-o", output)
    tool("extract", "m", "a", "-o", f"only-{output}")
    assert Path(output).read_bytes() == Path(f"only-{output}").read_bytes()


def test_what_a_stream_had_before_is_not_taken_back(model):
    stream = mlattr.SaveStream.new("out")
    stream.write_all(b"before", None)
    extraction = Mlattr.Extraction.new(mlattr.load(model), None, Mlattr.ExtractFlags.DEFAULT)
    extraction.write(Mlattr.ExtractFormat.SAFETENSORS, stream, None, None)
    stream.commit(None)
    assert Path("out").read_bytes().startswith(b"before")


def test_what_is_left_out_does_not_cost_a_weight(tool):
    model = '%a = a.c dense<[4, 5]> : tensor<2xi8>\n%b = a.c dense<"0x0102"> : tensor<2xi8>'
    Path("m").write_text(model)
    tool("extract", "m", "-o", "w.safetensors")
    Path("m").write_text(model.replace("0102", "01ZZ"))
    assert "--force" in tool("extract", "m", "-o", "w.safetensors", status=1).err
    assert mlattr.load_safetensors("w.safetensors")["b"].tolist() == [1, 2]


@pytest.mark.parametrize("output", ["w.safetensors", "-"])
def test_scales_that_do_not_fit_spoil_only_their_constant(tool, output):
    line = "%{} = q.c dense<[4, 5]> : tensor<2xi8> -> tensor<2x!quant.uniform<i8:f32:0, {}>>\n"
    Path("m").write_text(line.format("bad", "{1.0,2.0,3.0}") + line.format("good", "{1.0,2.0}"))
    done = tool("extract", "m", "--dequantize", "-o", output)
    if output == "-":
        Path("w.safetensors").write_bytes(done.stdout)
    real = mlattr.load_safetensors("w.safetensors")
    assert {name: view.tolist() for name, view in real.items()} == {"good": [4, 10]}
    assert "left out constant 'bad'" in done.err


def test_it_can_be_replaced(model):
    document = mlattr.load(model)
    document["bad"] = [7, 8, 9]
    assert mlattr.loads(document.tobytes())["bad"].view.tolist() == [7, 8, 9]


def test_stripping_a_damaged_use_spares_the_blob():
    document = mlattr.loads("""
      %0 = a.c dense_resource<k]> : tensor<2xi8>
      %1 = a.c dense_resource<k> : tensor<2xi8>
      {-# dialect_resources: {builtin: {k: "0x010000000405"}} #-}""")
    document.strip("const_0", zeros=True)
    assert mlattr.loads(document.tobytes())["k"].view.tolist() == [4, 5]


@pytest.mark.parametrize("output", ["w.safetensors", "-"])
def test_a_lack_of_memory_is_no_damage(tool, output):
    """A sound constant that is too large fails the extraction, rather than going missing."""
    Path("m").write_text("%a = a.c dense<[4, 5]> : tensor<2xi8>\n"
                         f"%large = a.c sparse<[[0]], [1.0]> : tensor<{2**58}xf32>")
    done = tool("extract", "m", "-o", output, status=1)
    assert "left out" not in done.err and not Path("w.safetensors").exists()
