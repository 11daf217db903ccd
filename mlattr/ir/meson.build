headers = files(
  'mlattr-block.h',
  'mlattr-builder.h',
  'mlattr-layouts.h',
  'mlattr-operation.h',
)

sources = files(
  'mlattr-block.c',
  'mlattr-builder.c',
  'mlattr-entries.c',
  'mlattr-layouts.c',
  'mlattr-node.c',
  'mlattr-operation.c',
  'mlattr-portability.c',
  'mlattr-schema.c',
  'mlattr-table.c',
  'mlattr-traits.c',
  'mlattr-tree.c',
)

packed_table = custom_target(
  input: 'operations.layouts',
  output: 'mlattr-table.inc',
  command: [find_program('../../build-aux/table/pack.py'), '@INPUT@', '@OUTPUT@'],
)
