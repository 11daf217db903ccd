# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints gtk-doc's list of sections: a page for each header, with its symbols in their order.

gtkdoc-scan's own list handles one class in a header, and would ask for a comment on each
MLATTR_TYPE_ macro.
"""

import re
import sys
from pathlib import Path

COMMENTED = r"^ \* (Mlattr\w+|MLATTR_\w+):$"
FUNCTION = r"\b(mlattr_\w+) \((?!\))"


def print_section(header: Path) -> None:
    text = header.read_text()
    symbols = [match[1] or match[2] for match in re.finditer(f"{COMMENTED}|{FUNCTION}", text, re.M)]
    standard = re.findall(r"^#define (MLATTR_TYPE_\w+)", text, re.M)
    standard += [name for name in symbols if name.endswith("_get_type")]
    symbols = [name for name in symbols if name not in standard]
    if symbols and header.name != "mlattr-macros.h":
        print("<SECTION>", f"<FILE>{header.stem}</FILE>", *symbols, sep="\n")
        print("<SUBSECTION Standard>", *standard, "</SECTION>\n", sep="\n")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        print_section(Path(path))
