# SPDX-License-Identifier: LGPL-2.1-or-later
"""The binary wheels need only glibc, and disturb nothing. `./dev dist` makes them and runs this."""

import os
import re
import stat
import sys
import sysconfig
import zipfile
from pathlib import Path

import numpy as np
import pytest

if "MLATTR_WHEELS" not in os.environ:
    pytest.skip("./dev dist runs these tests", allow_module_level=True)

FOLDER = Path(os.environ["MLATTR_WHEELS"])
CONDA = FOLDER.parent / "conda"
WHEELS = {"3." + re.search(r"-cp3(\d+)-", path.name)[1]: path for path in FOLDER.glob("*.whl")}
OLDEST = "3.11"

each_python = pytest.mark.parametrize("version", sorted(WHEELS))


@pytest.fixture(scope="module", autouse=True)
def strict(shell):
    shell.environment |= {"G_DEBUG": "fatal-warnings", "LD_BIND_NOW": "1"}


@pytest.fixture
def install(shell, tmp_path):
    """Installs into a new virtual environment of a Python, and returns its folder of programs."""

    def install(python, *requirements, sees_system=False):
        options = ["--system-site-packages"] if sees_system else []
        shell(python, "-m", "venv", "--without-pip", *options, tmp_path / "env")
        shell(python, "-m", "pip", "--python", tmp_path / "env/bin/python", "install",
              "--no-compile", "--only-binary", ":all:", *requirements)
        return tmp_path / "env/bin"

    return install


def conda_python(version):
    return CONDA / f"python{version}/bin/python"


@each_python
def test_in_an_empty_environment(version, shell, install, root, check_example, check_tool):
    programs = install(conda_python(version), WHEELS[version], "numpy")
    check_example(programs / "python", root / "docs/examples/halve.py")
    check_tool(programs / "mlattr")
    assert "FILE.td" in shell(programs / "mlattr-make-layouts", "--help")

    shell(programs / "python", "-c", """if True:
        import importlib.util, pickle, sys
        import mlattr

        assert importlib.util.find_spec("gi") is None
        assert not {name.split(".")[0] for name in sys.modules} & {"gi", "gobject", "glib"}
        for value in mlattr.Attribute.parse("[1, loc(unknown)]"), mlattr.DataError.INVALID:
            assert pickle.loads(pickle.dumps(value)) == value
        try:
            mlattr.load("absent.mlir")
        except FileNotFoundError as error:
            assert "absent.mlir" in str(pickle.loads(pickle.dumps(error)))
        else:
            sys.exit("no error")
    """)


def test_on_a_system_with_only_glibc_2_17(shell, digits, read_weights, tmp_path):
    bare = CONDA / "bare"
    (libraries,) = bare.glob("*/sysroot/lib64")
    assert (libraries / "libc-2.17.so").exists() and not list(bare.rglob("libglib*"))
    inside = [
        CONDA / "wheel/bin/bwrap", "--clearenv", "--dev", "/dev", "--proc", "/proc",
        "--ro-bind", libraries, "/lib64", "--ro-bind", bare, "/usr", "--bind", tmp_path, "/tmp",
        "--ro-bind", FOLDER, "/wheels", "--ro-bind", digits, "/digits.mlirbc", "--chdir", "/tmp",
    ]
    shell(*inside, "/usr/bin/python", "-m", "venv", "--without-pip", "env")
    shell(*inside, "/usr/bin/python", "-m", "pip", "--python", "env/bin/python", "install",
          "--only-binary", ":all:", "--no-index", "--find-links", "/wheels", "mlattr")
    shell(*inside, "env/bin/python", "-c", """if True:
        import mlattr, os
        os.umask(0o027)
        model = mlattr.load("/digits.mlirbc", mmap=True)
        model["fc2.bias"] = [value / 2 for value in model["fc2.bias"].view.tolist()]
        model.save("halved.mlirbc")
    """)
    shell(*inside, "env/bin/mlattr", "extract", "halved.mlirbc", "fc2.bias", "-o", "bias.npy")

    weights = read_weights(digits)
    weights["fc2.bias"] = [value / 2 for value in weights["fc2.bias"]]
    assert read_weights(tmp_path / "halved.mlirbc") == weights
    assert np.load(tmp_path / "bias.npy").tolist() == weights["fc2.bias"]
    assert stat.S_IMODE((tmp_path / "halved.mlirbc").stat().st_mode) == 0o640


USE_MLATTR = """
import mlattr
model = mlattr.load(sys.argv[1])
model["fc2.bias"] = list(range(10))
model.save(sys.argv[2])
assert mlattr.load(sys.argv[2])["fc2.bias"].view.tolist() == list(range(10))
"""
USE_PYGOBJECT = """
import gi
from gi.repository import Gio, GLib, GObject
assert gi.__file__.startswith(sys.base_prefix) and gi.__name__ == "gi"
assert Gio.File.new_for_path(sys.argv[1]).load_contents(None)[1][:2] == b"ML"
store, loop = Gio.ListStore(), GLib.MainLoop()
store.connect("items-changed", lambda *_: loop.quit())
GLib.idle_add(store.append, GObject.Object())
loop.run()
assert "MlattrDocument" not in [child.name for child in GObject.TYPE_OBJECT.children]
"""
USE_GTK = """
gi.require_version("Gtk", "4.0")
from gi.repository import Gtk
assert Gtk.StringList.new(["a", "b"]).get_string(1) == "b"
"""


@pytest.mark.parametrize("version", ["system", *sorted(WHEELS)])
def test_beside_another_pygobject(version, shell, install, digits, tmp_path):
    """The system's is another release, with GTK. Those of conda are the one that was bundled."""
    if version == "system":
        python, wheel = sys.executable, WHEELS[sysconfig.get_python_version()]
        theirs = USE_PYGOBJECT + USE_GTK
    else:
        python, wheel, theirs = conda_python(version), WHEELS[version], USE_PYGOBJECT

    programs = install(python, wheel, sees_system=True)
    for script in (USE_MLATTR + theirs) * 2, (theirs + USE_MLATTR) * 2:
        shell(programs / "python", "-c", "import sys" + script, digits, tmp_path / "out.mlirbc")


def test_what_is_set_for_another_glib_is_not_loaded(shell, install, digits, tmp_path):
    folder = tmp_path / "theirs"
    folder.mkdir()
    (folder / "GLib.py").write_text("raise SystemExit('an override was loaded')")
    (folder / "module.c").write_text(
        "#include <stdlib.h>\n__attribute__ ((constructor)) void load (void) { abort (); }")
    shell("cc", "-shared", "-fPIC", folder / "module.c", "-o", folder / "libmodule.so")
    (typelibs,) = Path("/usr/lib").glob("*/girepository-1.0")
    variables = [f"{name}={folder}"
                 for name in ("GIO_EXTRA_MODULES", "GIO_MODULE_DIR", "PYGI_OVERRIDES_PATH")]

    programs = install(conda_python(OLDEST), WHEELS[OLDEST])
    script = f"import sys{USE_MLATTR}assert '/libglib' not in open('/proc/self/maps').read()"
    shell("env", *variables, f"GI_TYPELIB_PATH={typelibs}",
          programs / "python", "-c", script, digits, tmp_path / "out.mlirbc")


@each_python
def test_the_contents(version):
    with zipfile.ZipFile(WHEELS[version]) as wheel:
        names = wheel.namelist()
        assert [name for name in names if bytes(CONDA.resolve()) in wheel.read(name)] == []
        (notice,) = [wheel.read(name).decode() for name in names if name.endswith("/BUNDLED")]

    assert {re.sub(r"-.*\.", ".", name.split("/")[0]) for name in names} == {
        "mlattr", "mlattr.dist-info", "_mlattr_command.py"}
    assert any(name.endswith("dist-info/COPYING") or name.endswith("licenses/COPYING")
               for name in names)
    licensed = set(re.findall(r"/licenses/([^/\n]+)/.", "\n".join(names)))
    assert {"LICENCE.md", "COPYING3"} <= {name.split("/")[-1] for name in names}
    assert licensed == set(re.findall(r"^(\S+) \S+ \(build ", notice, re.M))
    assert licensed == {"gmp", "jansson", "libffi", "libglib", "libiconv", "libzlib", "pcre2",
                        "pygobject", "xxhash"}


def test_the_ordinary_wheel_keeps_a_new_pygobject(shell, install):
    (wheel,) = Path(os.environ["MLATTR_PLAIN_WHEEL"]).glob("*.whl")
    programs = install(conda_python(OLDEST), "--no-index", wheel, sees_system=True)
    script = "import mlattr, gi; print(gi.version_info >= (3, 56), mlattr.Type.parse('f32'))"
    assert shell(programs / "python", "-c", script) == "True f32\n"


FRAMEWORKS = """
import torch  # before the others, which would load a libstdc++ that is too old for it
import iree.compiler, iree.runtime, jax, mlattr, numpy as np

weight, x = np.arange(12, dtype="f4").reshape(3, 4), np.ones((2, 3), "f4")
open("model.mlir", "w").write(jax.jit(lambda x: x @ weight).lower(x).as_text())
model = mlattr.load("model.mlir")
(name,) = model
assert jax.numpy.asarray(model[name]).tolist() == weight.tolist()
model[name] = torch.from_dlpack(model[name].view.copy()) * 2
model.save("doubled.mlir")

compiled = iree.compiler.compile_file(
    "doubled.mlir", target_backends=["vmvx"], input_type="stablehlo")
module = iree.runtime.load_vm_flatbuffer(compiled, driver="local-sync")
assert module.main(x).to_host().tolist() == (x @ weight * 2).tolist()
"""


def test_in_one_process_with_the_frameworks(shell, install, root):
    programs = install(FOLDER.parent / "models/env/bin/python", WHEELS[OLDEST], "jax",
                       "--constraint", root / "tests/requirements.txt", sees_system=True)
    for first in "import mlattr", "import torch, jax, iree.runtime, iree.compiler.ir":
        shell("env", "-u", "LD_BIND_NOW", programs / "python", "-c", first + FRAMEWORKS)
