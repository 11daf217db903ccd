#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Packs the table of operations for mlattr-table.c, which says how it is laid out."""

import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path


def join_lines(name: str, lines: list[str]) -> str:
    default_dialect = "".join(line.strip("{}") for line in lines if line.startswith("{"))
    layouts = "".join(f"{line}\n" for line in lines if not line.startswith("{"))
    return f"{name}\0{default_dialect}\0{layouts}\0"


def main() -> None:
    source, output = map(Path, sys.argv[1:])
    dialects: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in source.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, _, words = line.partition(" ")
            dialect, _, rest = name.partition(".")
            dialects[dialect][rest].append(words)

    packed, rows = b"", []
    for dialect, operations in sorted(dialects.items()):
        text = "".join(join_lines(name, lines) for name, lines in sorted(operations.items()))
        deflated = zlib.compress(text.encode(), 9)
        has_natives = bool(re.search(r"=[a-z]|\.\.\.", text))
        rows.append(f'{{ "{dialect}", {len(packed)}, {len(deflated)}, {len(text)}, '
                    f"{len(operations)}, {has_natives:d} }},")
        packed += deflated

    output.write_text("\n".join([
        "static const guint8 packed[] = {", ",".join(map(str, packed)), "};",
        "static const Dialect dialects[] = {", *rows, "};\n",
    ]), encoding="utf-8")


if __name__ == "__main__":
    main()
