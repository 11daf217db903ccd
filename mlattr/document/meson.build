headers = files(
  'mlattr-constant.h',
  'mlattr-document-edit.h',
  'mlattr-document-io.h',
  'mlattr-document-print.h',
  'mlattr-document-weights.h',
  'mlattr-document.h',
)

sources = files(
  'bytecode/mlattr-bytecode-patcher.c',
  'bytecode/mlattr-bytecode-source.c',
  'bytecode/mlattr-placement.c',
  'mlattr-constant.c',
  'mlattr-document-edit.c',
  'mlattr-document-io.c',
  'mlattr-document-print.c',
  'mlattr-document.c',
  'mlattr-export.c',
  'mlattr-fingerprint.c',
  'mlattr-import.c',
  'mlattr-names.c',
  'mlattr-sniff.c',
  'mlattr-source.c',
  'text/mlattr-text-patcher.c',
  'text/mlattr-text-source.c',
)
