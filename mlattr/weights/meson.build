headers = files(
  'mlattr-name-map.h',
  'mlattr-npy.h',
  'mlattr-weights.h',
)

sources = files(
  'mlattr-arrange.c',
  'mlattr-dtypes.c',
  'mlattr-irpa-note.c',
  'mlattr-irpa-reader.c',
  'mlattr-irpa-writer.c',
  'mlattr-json.c',
  'mlattr-matcher.c',
  'mlattr-name-map.c',
  'mlattr-npy.c',
  'mlattr-plain-header.c',
  'mlattr-safetensors-reader.c',
  'mlattr-safetensors-writer.c',
  'mlattr-shards.c',
  'mlattr-tensor-bytes.c',
  'mlattr-weight.c',
  'mlattr-weights-io.c',
  'mlattr-weights-writer.c',
  'mlattr-weights.c',
)
