headers = files(
  'mlattr-block.h',
  'mlattr-builder.h',
  'mlattr-layouts.h',
  'mlattr-operation-edit.h',
  'mlattr-operation.h',
)

sources = files(
  'mlattr-block.c',
  'mlattr-builder.c',
  'mlattr-entries.c',
  'mlattr-handle.c',
  'mlattr-layouts.c',
  'mlattr-operation-edit.c',
  'mlattr-operation.c',
  'mlattr-program-attributes.c',
  'mlattr-program-copy.c',
  'mlattr-program-edit.c',
  'mlattr-program-file.c',
  'mlattr-program-signature.c',
  'mlattr-program.c',
  'mlattr-pseudonyms.c',
  'mlattr-resource-list.c',
  'mlattr-role-table.c',
  'mlattr-roles.c',
  'mlattr-schema.c',
  'mlattr-string-roles.c',
  'mlattr-table.c',
  'mlattr-traits.c',
  'mlattr-verify-attributes.c',
  'mlattr-verify.c',
)

packed_table = custom_target(
  input: 'operations.layouts',
  output: 'mlattr-table.inc',
  command: [find_program('../../build-aux/table/pack.py'), '@INPUT@', '@OUTPUT@'],
)
