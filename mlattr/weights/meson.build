headers = files(
  'mlattr-npy.h',
  'mlattr-weights.h',
)

sources = files(
  'mlattr-dtypes.c',
  'mlattr-json.c',
  'mlattr-npy.c',
  'mlattr-safetensors-reader.c',
  'mlattr-safetensors-writer.c',
  'mlattr-weights-writer.c',
  'mlattr-weights.c',
)
