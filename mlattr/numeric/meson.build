headers = files('mlattr-float-format.h')

# These need no GLib, so the tests can build them for another processor. The file of an
# instruction set is empty on any other.
kernel_sources = files(
  'mlattr-kernels.c',
  'mlattr-kernels-avx2.c',
  'mlattr-kernels-neon.c',
  'mlattr-kernels-scalar.c',
)

sources = kernel_sources + files(
  'mlattr-bulk.c',
  'mlattr-convert.c',
  'mlattr-decimal-parse.c',
  'mlattr-decimal-print.c',
  'mlattr-exact.c',
  'mlattr-float-format.c',
  'mlattr-gather.c',
  'mlattr-integer.c',
  'mlattr-native.c',
  'mlattr-packing.c',
  'mlattr-quantizer.c',
  'mlattr-real.c',
  'mlattr-rounding.c',
  'mlattr-scale.c',
  'mlattr-summary.c',
  'mlattr-words.c',
)
