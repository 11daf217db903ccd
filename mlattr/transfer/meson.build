headers = files(
  'mlattr-document-weights.h',
  'mlattr-extraction.h',
  'mlattr-flaws.h',
  'mlattr-save-weights.h',
)

sources = files(
  'mlattr-data-flow.c',
  'mlattr-export.c',
  'mlattr-extraction.c',
  'mlattr-fingerprint.c',
  'mlattr-flaws.c',
  'mlattr-import.c',
  'mlattr-match.c',
  'mlattr-overwrite.c',
  'mlattr-pairing.c',
  'mlattr-save-weights.c',
  'mlattr-split-model.c',
  'mlattr-stripped.c',
  'mlattr-value-hashes.c',
)
