headers = files(
  'mlattr-constant-context.h',
  'mlattr-constant-quantization.h',
  'mlattr-constant.h',
  'mlattr-document-io.h',
  'mlattr-document-parameters.h',
  'mlattr-document-print.h',
  'mlattr-document.h',
  'mlattr-info.h',
  'mlattr-layer.h',
  'mlattr-program-text.h',
)

sources = files(
  'mlattr-constant-context.c',
  'mlattr-constant-quantization.c',
  'mlattr-constant.c',
  'mlattr-document-load.c',
  'mlattr-document-parameters.c',
  'mlattr-document-print.c',
  'mlattr-document-save.c',
  'mlattr-document.c',
  'mlattr-info.c',
  'mlattr-layer.c',
  'mlattr-operation-save.c',
  'mlattr-program-text.c',
  'mlattr-selection.c',
)
