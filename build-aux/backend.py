# SPDX-License-Identifier: LGPL-2.1-or-later
"""meson-python, but the wheel takes any PyGObject that the system can compile.

PyGObject 3.51 and later need girepository-2.0, which Debian 12 lacks. pip cannot choose a release
by what the system has, so pyproject.toml has a limit, and this lifts it where it is not needed.
"""

import base64
import hashlib
import subprocess
import zipfile
from pathlib import Path
from typing import Any

import mesonpy
from mesonpy import *  # noqa: F401, F403


def describe(data: bytes) -> bytes:
    """The hash and the size of a file, as a wheel's RECORD has them."""
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
    return b"sha256=%s,%d" % (digest, len(data))


def lift_limit(path: Path) -> None:
    with zipfile.ZipFile(path) as wheel:
        members = [(info, wheel.read(info)) for info in wheel.infolist()]
    (old,) = [data for info, data in members if info.filename.endswith(".dist-info/METADATA")]
    new = old.replace(b"PyGObject<3.51,", b"PyGObject")

    with zipfile.ZipFile(path, "w") as wheel:
        for info, data in members:
            if info.filename.endswith(".dist-info/RECORD"):
                data = data.replace(describe(old), describe(new))
            wheel.writestr(info, new if data is old else data)


def build_wheel(wheel_directory: str, *arguments: Any, **keywords: Any) -> str:
    name: str = mesonpy.build_wheel(wheel_directory, *arguments, **keywords)
    if subprocess.run(["pkg-config", "--exists", "girepository-2.0"]).returncode == 0:
        lift_limit(Path(wheel_directory, name))
    return name
