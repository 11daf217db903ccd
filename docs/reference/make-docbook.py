#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Stands in for gtkdoc-mkdb, and mends two faults in what it writes.

It escapes `<`, `>` and `&` twice between backticks, and links "Since" to an ID that gets no anchor.
"""

import re
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    subprocess.run(["gtkdoc-mkdb", *sys.argv[1:]], check=True)
    for page in Path("xml").glob("*.xml"):
        text = re.sub(rb"&amp;(lt|gt|amp);", rb"&\1;", page.read_bytes())
        page.write_bytes(re.sub(rb'(linkend="api-index-\d+)\.', rb"\1-", text))
