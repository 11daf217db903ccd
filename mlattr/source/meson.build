headers = files(
  'mlattr-storage.h',
)

sources = files(
  'mlattr-keys.c',
  'mlattr-name-table.c',
  'mlattr-names.c',
  'mlattr-parameters.c',
  'mlattr-release-1.c',
  'mlattr-source.c',
  'mlattr-storage.c',
  'mlattr-symbol-users.c',
  'mlattr-users.c',
  'mlattr-value-roles.c',
)
