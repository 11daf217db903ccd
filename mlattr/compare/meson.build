headers = files(
  'mlattr-change.h',
  'mlattr-comparison.h',
)

sources = files(
  'mlattr-change.c',
  'mlattr-compare-constants.c',
  'mlattr-compare-operations.c',
  'mlattr-compare-unread.c',
  'mlattr-compare-wording.c',
  'mlattr-comparison.c',
  'mlattr-definitions.c',
  'mlattr-pair-constants.c',
  'mlattr-pair-operations.c',
  'mlattr-script.c',
  'mlattr-sides.c',
  'mlattr-terms.c',
)
