headers = files(
  'mlattr-block.h',
  'mlattr-builder.h',
  'mlattr-operation.h',
)

sources = files(
  'mlattr-block.c',
  'mlattr-builder.c',
  'mlattr-entries.c',
  'mlattr-node.c',
  'mlattr-operation.c',
  'mlattr-portability.c',
  'mlattr-schema.c',
  'mlattr-traits.c',
  'mlattr-tree.c',
)
