/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/ir/mlattr-string-roles-private.h>

/* These are the tokens that may reveal something of a model: its names, strings and floats. Debug
 * information and tensors of numbers are skipped. The search needs no grammar, so custom syntax is
 * no obstacle. */

typedef enum
{
  MLATTR_TEXT_TOKEN_STRING,   /* between its quotes; or a symbol or a key, which may have none */
  MLATTR_TEXT_TOKEN_VARIABLE, /* a value, block or alias after its sigil, or a map's dimension */
  MLATTR_TEXT_TOKEN_FLOAT,
  MLATTR_TEXT_TOKEN_PATH, /* the start of a path without quotes, as in a pretty location */
} MlattrTextTokenKind;

typedef struct
{
  MlattrTextTokenKind kind;
  MlattrSpan span;
  MlattrStringRole role;
  gboolean is_quoted;
  MlattrFloatPlace place;
  MlattrFloatFormat format; /* f64 where the text does not say */
} MlattrTextToken;

typedef void (*MlattrTextTokenFunc) (const MlattrTextToken *token, gpointer data);

/* Calls @func for each token, in the order of the file. If the text is one attribute, @role is that
 * of its strings. */
void mlattr_text_source_foreach_token (MlattrTextSource *self,
                                       MlattrStringRole role,
                                       MlattrTextTokenFunc func,
                                       gpointer data);
