headers = files(
  'mlattr-bytecode.h',
)

sources = files(
  'dialects/mlattr-codec.c',
  'dialects/mlattr-sdy.c',
  'dialects/mlattr-spelling.c',
  'dialects/mlattr-stablehlo.c',
  'dialects/mlattr-vhlo-text.c',
  'dialects/mlattr-vhlo.c',
  'mlattr-container.c',
  'mlattr-cursor.c',
  'mlattr-decode-affine.c',
  'mlattr-decode-attribute.c',
  'mlattr-decode-type.c',
  'mlattr-decoder.c',
  'mlattr-encoder.c',
  'mlattr-inventory.c',
  'mlattr-lone-value.c',
  'mlattr-properties.c',
  'mlattr-splice.c',
  'mlattr-tables.c',
  'mlattr-tree-reader.c',
  'mlattr-tree-writer.c',
  'mlattr-users.c',
  'mlattr-walker.c',
)
