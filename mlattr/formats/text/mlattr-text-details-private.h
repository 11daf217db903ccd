/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/ir/mlattr-string-roles-private.h>

/* Details are the names and floats of a text, outside its remarks and its tensors of numbers. They
 * are found from tokens alone, so custom syntax is no obstacle. */

typedef enum
{
  MLATTR_DETAIL_STRING,   /* between its quotes; or a symbol or a key, which may have none */
  MLATTR_DETAIL_VARIABLE, /* a value, a block or an alias without its sigil, or a map's dimension */
  MLATTR_DETAIL_FLOAT,
  MLATTR_DETAIL_PATH, /* the start of one without quotes, as a pretty location has it */
} MlattrDetailKind;

typedef struct
{
  MlattrDetailKind kind;
  MlattrSpan span;
  MlattrStringRole role;
  gboolean is_quoted;
  MlattrFloatPlace place;
  MlattrFloatFormat format; /* f64 where the text does not say */
} MlattrDetail;

typedef void (*MlattrDetailFunc) (const MlattrDetail *detail, gpointer data);

/* Calls @func in the order of the file. The text may be an attribute whose strings have a @role. */
void mlattr_text_source_find_details (MlattrTextSource *self,
                                      MlattrStringRole role,
                                      MlattrDetailFunc func,
                                      gpointer data);
