headers = files(
  'mlattr-batch.h',
  'mlattr-document-edit.h',
)

sources = files(
  'mlattr-batch-quantize.c',
  'mlattr-batch.c',
  'mlattr-document-edit.c',
  'mlattr-repack.c',
  'mlattr-strip.c',
)
