headers = files(
  'mlattr-difference.h',
  'mlattr-distribution.h',
  'mlattr-overview.h',
  'mlattr-sheet.h',
  'mlattr-statistics.h',
  'mlattr-subtract.h',
)

sources = files(
  'mlattr-checksum.c',
  'mlattr-difference.c',
  'mlattr-digest.c',
  'mlattr-distribution.c',
  'mlattr-histogram.c',
  'mlattr-numbers.c',
  'mlattr-overview.c',
  'mlattr-sheet.c',
  'mlattr-statistics.c',
  'mlattr-string-runs.c',
  'mlattr-subtract.c',
)
