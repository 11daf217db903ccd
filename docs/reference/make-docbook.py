#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Stands in for gtkdoc-mkdb, which escapes `<`, `>` and `&` twice between backticks."""

import re
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    subprocess.run(["gtkdoc-mkdb", *sys.argv[1:]], check=True)
    for page in Path("xml").glob("*.xml"):
        page.write_bytes(re.sub(rb"&amp;(lt|gt|amp);", rb"&\1;", page.read_bytes()))
