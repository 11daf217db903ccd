headers = files(
  'mlattr-cut.h',
  'mlattr-listing.h',
  'mlattr-reduce.h',
)

sources = files(
  'mlattr-cut-apply.c',
  'mlattr-cut-each.c',
  'mlattr-cut-plan.c',
  'mlattr-cut.c',
  'mlattr-distinct.c',
  'mlattr-effects.c',
  'mlattr-facts.c',
  'mlattr-listing-line.c',
  'mlattr-listing-text.c',
  'mlattr-listing.c',
  'mlattr-notation.c',
  'mlattr-reduce-in-place.c',
  'mlattr-reduce-steps.c',
  'mlattr-reduce.c',
  'mlattr-selector.c',
  'mlattr-symbols.c',
)
