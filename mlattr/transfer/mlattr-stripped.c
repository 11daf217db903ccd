/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transfer/mlattr-stripped-private.h>

#include <mlattr/revision/mlattr-quantized-values-private.h>
#include <mlattr/values/mlattr-view-private.h>

/* A stripped model has no mark, so only its values can show that it was stripped. */

#define RUN_LENGTH 4096

static gboolean
has_only_zeros (MlattrView *view)
{
  g_autoptr (MlattrView) distinct = mlattr_view_drop_repeats (view, &(guint64){ 0 });
  g_auto (MlattrRuns) runs;

  mlattr_runs_init (&runs, distinct, RUN_LENGTH);
  while (mlattr_runs_next (&runs))
    if (runs.data[0] != 0
        || memcmp (runs.data, runs.data + 1, runs.count * view->element_size - 1) != 0)
      return FALSE;
  return TRUE;
}

gboolean
mlattr_is_zeroed (MlattrView *view, MlattrView *old)
{
  return old->n_elements > 1 && has_only_zeros (view) && !has_only_zeros (old);
}

/* A fill takes its range from @old, which is NULL if an earlier strip had left no data. */
static gboolean
is_random_fill (MlattrSource *source, guint index, MlattrView *view, MlattrView *old)
{
  MlattrRandomFill fill = {
    .stream = mlattr_source_get_fill_stream (source, index),
    .quantization = mlattr_source_get_quantization (source, index),
  };

  return mlattr_random_fill_fit (&fill, mlattr_source_get_record (source, index)->type, old, NULL,
                                 NULL)
         && mlattr_random_fill_matches (&fill, view);
}

gboolean
mlattr_is_stripped (MlattrSource *source,
                    guint index,
                    const MlattrEdit *edit,
                    MlattrView *view,
                    MlattrView *old)
{
  g_autoptr (MlattrView) quantized = NULL;

  if (mlattr_source_get_quantization (source, index) != NULL
      && !mlattr_equal (mlattr_view_get_element_type (view), mlattr_view_get_element_type (old)))
    quantized = mlattr_source_quantize (source, index, old, NULL, NULL);

  MlattrView *stored = quantized != NULL ? quantized : old;
  if (mlattr_is_zeroed (view, stored))
    return TRUE;

  gboolean is_filled = (edit != NULL && edit->kind == MLATTR_EDIT_FILL)
                       || is_random_fill (source, index, view, NULL)
                       || is_random_fill (source, index, view, stored);
  return is_filled
         && !mlattr_views_store_alike (view, stored,
                                       mlattr_source_get_record (source, index)->type);
}
