headers = files(
  'mlattr-change.h',
  'mlattr-comparison.h',
)

sources = files(
  'mlattr-change.c',
  'mlattr-compare-constants.c',
  'mlattr-compare-operations.c',
  'mlattr-compare-unread.c',
  'mlattr-comparison.c',
  'mlattr-contents.c',
  'mlattr-pair-constants.c',
  'mlattr-pair-operations.c',
  'mlattr-tokens.c',
)
