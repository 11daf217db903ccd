headers = files(
  'mlattr-error.h',
  'mlattr-file.h',
  'mlattr-lease.h',
  'mlattr-limits.h',
  'mlattr-macros.h',
  'mlattr-path.h',
  'mlattr-progress.h',
  'mlattr-save-stream.h',
)

sources = files(
  'mlattr-checked.c',
  'mlattr-error.c',
  'mlattr-file.c',
  'mlattr-foreign.c',
  'mlattr-glob-set.c',
  'mlattr-job.c',
  'mlattr-lease.c',
  'mlattr-memory.c',
  'mlattr-origin.c',
  'mlattr-parallel.c',
  'mlattr-path.c',
  'mlattr-permissions.c',
  'mlattr-save-stream.c',
  'mlattr-sink.c',
  'mlattr-subsequence.c',
  'mlattr-suffix.c',
)
