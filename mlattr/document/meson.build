headers = files(
  'mlattr-constant.h',
  'mlattr-document-edit.h',
  'mlattr-document-io.h',
  'mlattr-document.h',
  'mlattr-npy.h',
  'mlattr-weights.h',
)

sources = files(
  'mlattr-bytecode-plan.c',
  'mlattr-bytecode-source.c',
  'mlattr-bytecode-writer.c',
  'mlattr-carrier.c',
  'mlattr-constant.c',
  'mlattr-document-edit.c',
  'mlattr-document-io.c',
  'mlattr-document.c',
  'mlattr-foreign.c',
  'mlattr-job.c',
  'mlattr-names.c',
  'mlattr-npy.c',
  'mlattr-safetensors-reader.c',
  'mlattr-source.c',
  'mlattr-text-source.c',
  'mlattr-text-writer.c',
  'mlattr-transfer.c',
  'mlattr-weights.c',
)
