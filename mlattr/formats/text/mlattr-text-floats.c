/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-tokens-private.h>

/* This file counts the floats of a text that are in no constant. */

typedef struct
{
  MlattrFloatCounts *counts;
  GHashTable *scales; /* a text spells a type at each of its uses, so equal scales count once */
} Counter;

static void
count_float (const MlattrTextToken *token, gpointer data)
{
  Counter *self = data;

  if (token->kind == MLATTR_TEXT_TOKEN_FLOAT
      && (token->place != MLATTR_FLOAT_SCALE
          || g_hash_table_add (self->scales, g_memdup2 (&token->span, sizeof token->span))))
    mlattr_float_counts_add (self->counts, token->place, token->format, 1);
}

void
mlattr_text_source_count_floats (MlattrSource *source, MlattrFloatCounts *counts)
{
  g_autoptr (GHashTable) scales =
      g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);

  mlattr_text_source_foreach_token ((MlattrTextSource *) source, MLATTR_STRING_UNKNOWN, count_float,
                                    &(Counter){ counts, scales });
}
