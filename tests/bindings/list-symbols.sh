#!/bin/sh
# usage: list-symbols.sh LIBRARY OUTPUT
set -eu
symbols=$(nm --dynamic --defined-only --just-symbols "$1")
echo "$symbols" | LC_ALL=C sort >"$2"
