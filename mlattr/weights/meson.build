headers = files(
  'mlattr-npy.h',
  'mlattr-weights.h',
)

sources = files(
  'mlattr-dtypes.c',
  'mlattr-npy.c',
  'mlattr-safetensors-reader.c',
  'mlattr-weights.c',
)
