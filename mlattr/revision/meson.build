headers = []

sources = files(
  'mlattr-archive.c',
  'mlattr-edit.c',
  'mlattr-journal.c',
  'mlattr-parameter-edits.c',
  'mlattr-quantized-values.c',
  'mlattr-random-fill.c',
  'mlattr-revision-program.c',
  'mlattr-revision.c',
  'mlattr-weight-rule.c',
  'mlattr-write-constant.c',
)
