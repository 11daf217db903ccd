headers = []

sources = files(
  'mlattr-selector.c',
)
