headers = files(
  'mlattr-difference.h',
  'mlattr-overview.h',
  'mlattr-statistics.h',
)

sources = files(
  'mlattr-difference.c',
  'mlattr-overview.c',
  'mlattr-statistics.c',
)
