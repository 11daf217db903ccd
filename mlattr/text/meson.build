headers = files(
  'mlattr-text.h',
)

sources = files(
  'mlattr-lexer.c',
  'mlattr-parse-affine.c',
  'mlattr-parse-attribute.c',
  'mlattr-parse-elements.c',
  'mlattr-parse-location.c',
  'mlattr-parse-number.c',
  'mlattr-parse-type.c',
  'mlattr-parser.c',
  'mlattr-print-affine.c',
  'mlattr-print-elements.c',
  'mlattr-print-location.c',
  'mlattr-printer.c',
  'mlattr-resources.c',
  'mlattr-scanner.c',
  'mlattr-text.c',
)
