headers = []

sources = files(
  'mlattr-cut-apply.c',
  'mlattr-cut-plan.c',
  'mlattr-effects.c',
  'mlattr-facts.c',
  'mlattr-selector.c',
  'mlattr-symbols.c',
)
