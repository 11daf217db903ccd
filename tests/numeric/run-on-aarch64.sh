#!/bin/sh
# SPDX-License-Identifier: LGPL-2.1-or-later
# usage: run-on-aarch64.sh COMPILER_ARGUMENT...
# Cross-compiles a test program that speaks TAP, and runs it in an emulator.
set -eu

compiler=aarch64-linux-gnu-gcc

skip() {
  echo "1..0 # SKIP $1 is not installed"
  exit 0
}

for program in "$compiler" qemu-aarch64; do
  command -v "$program" > /dev/null || skip "$program"
done
[ -f "$("$compiler" -print-file-name=libc.a)" ] || skip "the C library for aarch64"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$compiler" -std=gnu11 -O2 -ffp-contract=off -Wall -Wextra -Werror -static "$@" -lm -o "$folder/test"
qemu-aarch64 "$folder/test"
