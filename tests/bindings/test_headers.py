# SPDX-License-Identifier: LGPL-2.1-or-later
"""The headers follow GLib's conventions."""

import os
import re
import subprocess
from pathlib import Path

BUILD = Path(os.environ["MLATTR_BUILD_DIR"])
PROGRAM = """
#include <mlattr/mlattr.h>

#if !MLATTR_CHECK_VERSION (0, 1, 9) || !MLATTR_CHECK_VERSION (0, 2, 0) \\
    || MLATTR_CHECK_VERSION (MLATTR_MAJOR_VERSION, MLATTR_MINOR_VERSION, MLATTR_MICRO_VERSION + 1)
#error "wrong version"
#endif

int main (void)
{
  GHashTable *set = g_hash_table_new (mlattr_immutable_hash, mlattr_immutable_equal);

  g_hash_table_add (set, mlattr_attribute_parse ("[1, 2]", NULL));
  g_hash_table_add (set, mlattr_attribute_parse ("[1,2]", NULL));
  g_hash_table_add (set, mlattr_attribute_parse ("[2, 1]", NULL));
  g_print ("%u %s %s %u.%u.%u", g_hash_table_size (set),
           g_enum_to_string (MLATTR_TYPE_STORAGE, MLATTR_STORAGE_SPLAT), MLATTR_VERSION_S,
           mlattr_get_major_version (), mlattr_get_minor_version (), mlattr_get_micro_version ());
}
"""


def compile_c(source, options):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(BUILD / "meson-uninstalled"), "LC_ALL": "C"}
    command = f"cc -Wall -Werror -x c - {options} $(pkg-config --cflags --libs mlattr-1.0)"
    return subprocess.run(
        command, shell=True, env=environment, input=source, capture_output=True, text=True
    )


def test_versions_enums_and_hash_tables(root, tmp_path):
    version = re.search(r" version: '(.*)'", (root / "meson.build").read_text())[1]
    assert compile_c(PROGRAM, f"-o {tmp_path}/program").stderr == ""
    printed = subprocess.check_output(tmp_path / "program", text=True)
    assert printed == f"2 MLATTR_STORAGE_SPLAT {version} {version}"


def test_newer_api_can_be_refused():
    done = compile_c(PROGRAM, "-fsyntax-only -DMLATTR_VERSION_MAX_ALLOWED=MLATTR_VERSION_0_1")
    assert "'mlattr_get_major_version' is deprecated: Not available before 0.2" in done.stderr
    assert "'mlattr_attribute_parse' is" not in done.stderr


def test_only_the_one_header_can_be_included(root):
    guard = "mlattr/base/mlattr-macros.h"
    assert "Only <mlattr/mlattr.h>" in compile_c(f"#include <{guard}>", "-E").stderr

    def list_includes(header):
        path = root / header if (root / header).exists() else BUILD / header
        return re.findall(r"#include <(mlattr/.*)>", path.read_text())

    def is_guarded(header):
        return header == guard or any(map(is_guarded, list_includes(header)))

    assert [header for header in list_includes("mlattr/mlattr.h") if not is_guarded(header)] == []
