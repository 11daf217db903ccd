/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

#include <mlattr/weights/mlattr-readers-private.h>
#include <mlattr/weights/mlattr-weights-writer-private.h>

static void
read_tensor (MlattrWeight *weight)
{
  GError *error = NULL;

  if (weight->length > MAX_EXPANDED)
    return;

  g_autoptr (MlattrView) view = fuzz_outcome (mlattr_weight_get_view (weight, &error), &error);
  if (view != NULL)
    g_object_unref (mlattr_view_copy (view, NULL));
}

static MlattrWeights *
copy_archive (MlattrWeights *weights)
{
  g_autoptr (MlattrWeightsWriter) writer = mlattr_weights_writer_new ();
  g_auto (MlattrSink) sink = { 0 };
  GError *error = NULL;

  for (guint i = 0; i < weights->tensors->len; i++)
    mlattr_weights_writer_add_entry (writer, weights->tensors->pdata[i], NULL, NULL, NULL, NULL);
  g_assert_true (mlattr_weights_writer_write_irpa (writer, &sink, NULL));

  g_autoptr (GBytes) written = mlattr_sink_steal_bytes (&sink, NULL);
  MlattrWeights *copy = mlattr_weights_new_from_bytes (written, &error);
  g_assert_no_error (error);
  return copy;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  GError *error = NULL;

  if (!mlattr_is_irpa (bytes))
    return 0;

  g_autoptr (MlattrWeights) weights =
      fuzz_outcome (mlattr_weights_new_from_bytes (bytes, &error), &error);
  if (weights == NULL)
    return 0;

  g_autoptr (MlattrWeights) copy = copy_archive (weights);
  g_assert_cmpuint (copy->tensors->len, ==, weights->tensors->len);
  for (guint i = 0; i < weights->tensors->len; i++)
    {
      MlattrWeight *before = weights->tensors->pdata[i], *after = copy->tensors->pdata[i];

      read_tensor (before);
      g_assert_cmpstr (before->name, ==, after->name);
      g_assert_cmpuint (before->length, ==, after->length);
      g_assert_true (g_bytes_equal (before->data, after->data));
      g_assert_true (g_bytes_equal (before->note, after->note));
    }
  return 0;
}
