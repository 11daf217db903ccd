/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

static void
try_npy (GBytes *bytes)
{
  GError *error = NULL;
  g_autoptr (MlattrView) view = fuzz_outcome (mlattr_view_new_from_npy (bytes, &error), &error);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (view == NULL)
    return;

  g_assert_true (mlattr_view_write_npy (view, stream, NULL, NULL)
                 && g_output_stream_close (stream, NULL, NULL));

  g_autoptr (GBytes) written =
      g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  g_autoptr (MlattrView) again = mlattr_view_new_from_npy (written, &error);

  g_assert_no_error (error);
  g_assert_cmpint (mlattr_view_get_n_elements (again), ==, mlattr_view_get_n_elements (view));
}

static void
try_safetensors (GBytes *bytes)
{
  GError *error = NULL;
  g_autoptr (MlattrWeights) weights =
      fuzz_outcome (mlattr_weights_new_from_safetensors (bytes, &error), &error);
  g_autoptr (MlattrOperation) module =
      weights != NULL ? fuzz_outcome (mlattr_weights_to_module (weights, &error), &error) : NULL;

  if (module != NULL)
    fuzz_rewrite (module);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);

  try_npy (bytes);
  try_safetensors (bytes);
  return 0;
}
