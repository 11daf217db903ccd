headers = files(
  'mlattr-operation-text.h',
  'mlattr-text.h',
)

sources = files(
  'mlattr-lexer.c',
  'mlattr-parse-affine.c',
  'mlattr-parse-attribute.c',
  'mlattr-parse-custom.c',
  'mlattr-parse-elements.c',
  'mlattr-parse-location.c',
  'mlattr-parse-number.c',
  'mlattr-parse-operation.c',
  'mlattr-parse-scope.c',
  'mlattr-parse-type.c',
  'mlattr-parser.c',
  'mlattr-print-affine.c',
  'mlattr-print-aliases.c',
  'mlattr-print-custom.c',
  'mlattr-print-elements.c',
  'mlattr-print-location.c',
  'mlattr-print-names.c',
  'mlattr-print-operation.c',
  'mlattr-printer.c',
  'mlattr-resources.c',
  'mlattr-scanner.c',
  'mlattr-text.c',
)
