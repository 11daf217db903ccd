/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/values/attributes/mlattr-elements-attr.h>

/* A run is a series of equal strings. The constant owns the bytes. */
typedef struct
{
  gconstpointer text;
  gsize length;
  guint64 count;
} MlattrStringRun;

/* Lists the elements of a dense or sparse constant of strings, in runs that are as long as they can
 * be. Gives NULL for any other constant. */
GArray *mlattr_list_string_runs (MlattrElementsAttr *value);

gboolean mlattr_string_runs_have_equal_text (const MlattrStringRun *a, const MlattrStringRun *b);
