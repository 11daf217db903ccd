#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Packs the table of operations for mlattr-table.c: each word once, and no pointers."""

import re
import sys
from itertools import groupby
from pathlib import Path


def main() -> None:
    source, output = map(Path, sys.argv[1:])
    lines = [line.split() for line in source.read_text(encoding="utf-8").splitlines()
             if not line.startswith("#")]

    numbers = {"": 0}  # the empty word ends a layout, and stands for no default dialect
    items: list[int] = []
    operations = []
    with_natives = {name.partition(".")[0] for name, *words in lines
                    if any(re.search(r"=[a-z]|\.\.\.", word) for word in words)}

    def number(word: str) -> int:
        return numbers.setdefault(word, len(numbers))

    for name, group in groupby(sorted(lines, key=lambda line: line[0]), lambda line: line[0]):
        first_item, n_layouts, default_dialect = len(items), 0, ""
        for _, *words in group:
            if words and words[0].startswith("{"):
                default_dialect = words[0].strip("{}")
            else:
                items += map(number, [*words, ""])
                n_layouts += 1
        operations.append(f"{{ {number(name)}, {number(default_dialect)}, {first_item}, "
                          f"{n_layouts}, {name.partition('.')[0] in with_natives:d} }},")

    pool, offsets = [], [0]
    for word in numbers:
        pool.append(f'"{word}\\0"')
        offsets.append(offsets[-1] + len(word) + 1)

    output.write_text("\n".join([
        "static const char pool[] =", *pool, ";",
        "static const guint32 word_offsets[] = {", *(f"{offset}," for offset in offsets), "};",
        "static const guint16 layout_words[] = {", *(f"{item}," for item in items), "};",
        "static const Operation operations[] = {", *operations, "};\n",
    ]), encoding="utf-8")


if __name__ == "__main__":
    main()
