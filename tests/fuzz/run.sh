#!/usr/bin/env bash
# usage: run.sh BUILD_FOLDER SECONDS [TARGET...]
# Fuzzes each target in turn. What it learns stays in the build folder for the next run.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$1/tests/fuzz
seconds=$2
shift 2
(($#)) || set -- values scanner operations bytecode weights archive shards edit program parameters diff

export G_SLICE=always-malloc G_DEBUG=fatal-criticals
export ASAN_OPTIONS=allocator_may_return_null=1 UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1

for target in "$@"; do
  mkdir -p "$work/$target"
  [[ $target != values ]] || split --lines 1 "$here/../samples/values.txt" "$work/values/sample-"
  echo "fuzzing $target for $seconds s; the log is $work/$target.log"
  "$work/fuzz-$target" "$work/$target" "$here/../samples" "$here/findings" \
    -dict="$here/mlir.dict" -entropic=0 -max_len=4096 -max_total_time="$seconds" -timeout=10 \
    -artifact_prefix="$work/$target-" -print_final_stats=1 2>"$work/$target.log" || {
    tail -n 60 "$work/$target.log"
    exit 1
  }
  grep '^Done' "$work/$target.log"
done
