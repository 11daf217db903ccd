# SPDX-License-Identifier: LGPL-2.1-or-later
"""Another meson project builds mlattr as a part of itself, as the manual says."""

import re
import shutil


def test_as_a_subproject(shell, clone, root, check_example):
    manual = (root / "docs/installing.md").read_text()
    app = shell.folder / "app"
    (app / "subprojects").mkdir(parents=True)
    (app / "meson.build").write_text(re.search(r"^```meson\n(.*?)^```", manual, re.M | re.S)[1])
    shutil.copy(root / "docs/examples/halve.c", app)
    clone.rename(app / "subprojects/mlattr")

    shell("meson", "setup", "build", app, "--buildtype=plain", "--force-fallback-for=mlattr")
    shell("meson", "compile", "-C", "build", "./halve")
    check_example("build/halve")
