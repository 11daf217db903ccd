/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-tensor-bytes-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/types/mlattr-tensor-types.h>

static gboolean
find_packing (MlattrType *element_type, MlattrPacking *packing)
{
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (element_type, &encoding, NULL) || encoding.is_complex)
    return FALSE;
  if (encoding.width != 2 && encoding.width != 4)
    return FALSE;

  *packing = mlattr_packing_tight (encoding.width);
  return TRUE;
}

gboolean
mlattr_tensor_bytes_measure (MlattrShapedType *type, guint64 *size, GError **error)
{
  MlattrPacking packing;

  if (!mlattr_shaped_type_get_data_size (type, size, error))
    return FALSE;

  if (find_packing (mlattr_shaped_type_get_element_type (type), &packing))
    *size = mlattr_packing_get_size (&packing, mlattr_shaped_type_get_n_elements (type, NULL));
  return TRUE;
}

gboolean
mlattr_tensor_bytes_check (MlattrShapedType *type, guint64 size, GError **error)
{
  guint64 expected;

  if (!mlattr_tensor_bytes_measure (type, &expected, error))
    return FALSE;
  return mlattr_check_size_is (type, size, expected, error);
}

MlattrView *
mlattr_tensor_bytes_read (MlattrShapedType *type, GBytes *bytes, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  MlattrPacking packing;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  if (!find_packing (element_type, &packing))
    return mlattr_view_new_contiguous (bytes, element_type, shape, rank, error);
  if (!mlattr_tensor_bytes_check (type, g_bytes_get_size (bytes), error))
    return NULL;
  return mlattr_view_unpack (bytes, &packing, type, error);
}

static MlattrView *
read_expanded (MlattrShapedType *type, GBytes *pattern, GError **error)
{
  gsize period;
  const guint8 *source = g_bytes_get_data (pattern, &period);
  guint64 size;
  guint8 *target;

  if (!mlattr_tensor_bytes_measure (type, &size, error))
    return NULL;
  if (size > MLATTR_MAX_EXPANSION)
    return mlattr_fail_null (error, LIMIT,
                             "it repeats a pattern of unequal elements past the limit of %d bytes",
                             MLATTR_MAX_EXPANSION);

  g_autoptr (GBytes) bytes = mlattr_bytes_allocate (size, 1, &target, error);
  if (bytes == NULL)
    return NULL;

  for (gsize i = 0; i < size; i++)
    target[i] = source[i % period];
  return mlattr_tensor_bytes_read (type, bytes, error);
}

MlattrView *
mlattr_tensor_bytes_read_repeated (MlattrShapedType *type, GBytes *pattern, GError **error)
{
  /* This many elements span the pattern a whole number of times, however they are packed. */
  gint64 count = 8 * g_bytes_get_size (pattern);
  g_autoptr (MlattrShapedType) sample_type =
      mlattr_tensor_of (&count, 1, mlattr_shaped_type_get_element_type (type), error);

  if (sample_type == NULL)
    return NULL;

  g_autoptr (MlattrView) sample = read_expanded (sample_type, pattern, error);
  if (sample == NULL)
    return NULL;

  gsize size = sample->element_size;
  if (memcmp (sample->origin, sample->origin + size, (count - 1) * size) != 0)
    return read_expanded (type, pattern, error);

  g_autoptr (GBytes) element = g_bytes_new (sample->origin, size);
  return mlattr_view_wrap_splat (element, type, error);
}

static void
write_packed (MlattrView *view, const MlattrPacking *packing, MlattrSink *sink)
{
  g_auto (MlattrRuns) runs;

  mlattr_runs_init (&runs, view, MLATTR_SINK_CHUNK);
  while (!mlattr_sink_has_failed (sink) && mlattr_runs_next (&runs))
    {
      gsize size = mlattr_packing_get_size (packing, runs.count);

      mlattr_pack (packing, runs.data, mlattr_sink_reserve (sink, size), runs.count);
      mlattr_sink_commit (sink, size);
    }
}

void
mlattr_tensor_bytes_write (MlattrView *view, MlattrType *element_type, MlattrSink *sink)
{
  MlattrPacking packing;
  GError *error = NULL;

  if (!find_packing (element_type, &packing))
    {
      mlattr_view_write_to_sink (view, element_type, sink);
      return;
    }

  g_autoptr (MlattrView) converted = mlattr_view_convert (view, element_type, &error);
  if (converted != NULL)
    write_packed (converted, &packing, sink);
  else
    mlattr_sink_take_error (sink, error);
}

gboolean
mlattr_tensor_bytes_check_for_iree (MlattrShapedType *type, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (element_type, &encoding, error))
    return FALSE;
  if (MLATTR_IS_RANKED_TENSOR_TYPE (type)
      && mlattr_ranked_tensor_type_get_encoding (MLATTR_RANKED_TENSOR_TYPE (type)) != NULL)
    return mlattr_refuse (type, "has an encoding, which changes how IREE stores it", error);
  if (MLATTR_IS_INDEX_TYPE (element_type))
    return mlattr_refuse (type, "has elements whose size IREE chooses for each target", error);

  /* IREE's exporter puts two i3 in a byte, and its compiled programs read one. */
  if ((encoding.width & (encoding.width - 1)) != 0 || (encoding.is_complex && encoding.width < 8))
    return mlattr_refuse (type, "has elements that IREE stores in no one way", error);
  return TRUE;
}
