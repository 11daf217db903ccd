/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-resource-data-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

/* Only elements of 2 or 4 bits are packed: ONNX packs those, and importers keep them so. */
static gboolean
find_packing (MlattrShapedType *type, MlattrPacking *packing)
{
  MlattrEncoding encoding;

  if (!mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, NULL))
    return FALSE;
  if (encoding.is_complex || (encoding.width != 2 && encoding.width != 4))
    return FALSE;

  *packing = mlattr_packing_tight (encoding.width);
  return TRUE;
}

MlattrResourceForm
mlattr_resource_data_classify (MlattrShapedType *type, guint64 size)
{
  gint64 count = mlattr_shaped_type_get_n_elements (type, NULL);
  MlattrPacking packing;
  guint64 plain_size;

  if (!mlattr_shaped_type_get_data_size (type, &plain_size, NULL))
    return MLATTR_RESOURCE_UNSUITABLE;
  if (size == plain_size)
    return MLATTR_RESOURCE_PLAIN;

  /* One byte for two i4 could also be a splat. But importers write every small tensor that way,
   * while a splat of so few elements would save nothing. */
  if (find_packing (type, &packing) && size == mlattr_packing_get_size (&packing, count))
    return MLATTR_RESOURCE_PACKED;

  if (count > 1 && size == plain_size / count)
    return MLATTR_RESOURCE_SPLAT;
  return MLATTR_RESOURCE_UNSUITABLE;
}

gboolean
mlattr_check_resource_size (MlattrShapedType *type, guint64 size, GError **error)
{
  if (!mlattr_type_is_number (mlattr_shaped_type_get_element_type (type)))
    return TRUE;
  if (mlattr_resource_data_classify (type, size) != MLATTR_RESOURCE_UNSUITABLE)
    return TRUE;
  return mlattr_check_data_size (type, size, error);
}

MlattrView *
mlattr_view_unpack (GBytes *packed,
                    const MlattrPacking *packing,
                    MlattrShapedType *type,
                    GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  gint64 count = mlattr_shaped_type_get_n_elements (type, error);
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  guint8 *elements;

  if (count < 0)
    return NULL;
  g_assert (g_bytes_get_size (packed) >= mlattr_packing_get_size (packing, count));

  g_autoptr (GBytes) bytes =
      mlattr_bytes_allocate (count, mlattr_type_get_element_size (element_type), &elements, error);
  if (bytes == NULL)
    return NULL;

  mlattr_unpack (packing, g_bytes_get_data (packed, NULL), elements, count);
  return mlattr_view_wrap (bytes, element_type, shape, rank, NULL, error);
}

GBytes *
mlattr_view_pack (MlattrView *self, const MlattrPacking *packing, GError **error)
{
  guint8 *packed;
  GBytes *bytes = mlattr_bytes_allocate (mlattr_packing_get_size (packing, self->n_elements), 1,
                                         &packed, error);

  if (bytes == NULL)
    return NULL;

  g_auto (MlattrRuns) runs;
  mlattr_runs_init (&runs, self, self->is_contiguous ? G_MAXSIZE : 4096 * packing->n_per_word);
  while (mlattr_runs_next (&runs))
    mlattr_pack (packing, runs.data, packed + mlattr_packing_get_size (packing, runs.first),
                 runs.count);
  return bytes;
}

static MlattrView *
view_splat (MlattrShapedType *type, GBytes *blob, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  g_autoptr (MlattrView) element = mlattr_view_new_contiguous (blob, element_type, NULL, 0, error);

  if (element == NULL)
    return NULL;
  return mlattr_view_wrap_splat (element->bytes, type, error);
}

MlattrView *
mlattr_resource_data_get_view (MlattrShapedType *type, GBytes *blob, GError **error)
{
  MlattrResourceForm form = mlattr_resource_data_classify (type, g_bytes_get_size (blob));
  MlattrPacking packing;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);

  if (form == MLATTR_RESOURCE_PACKED && find_packing (type, &packing))
    return mlattr_view_unpack (blob, &packing, type, error);
  if (form == MLATTR_RESOURCE_SPLAT)
    return view_splat (type, blob, error);
  if (!mlattr_check_data_size (type, g_bytes_get_size (blob), error))
    return NULL;
  return mlattr_view_new_contiguous (blob, mlattr_shaped_type_get_element_type (type), shape, rank,
                                     error);
}

MlattrAttribute *
mlattr_resource_data_get_element (MlattrShapedType *type,
                                  GBytes *blob,
                                  guint64 index,
                                  GError **error)
{
  MlattrPacking packing;

  if (mlattr_resource_data_classify (type, g_bytes_get_size (blob)) == MLATTR_RESOURCE_PACKED
      && find_packing (type, &packing))
    {
      const guint8 *bytes = g_bytes_get_data (blob, NULL);
      guint8 elements[8];

      mlattr_unpack (&packing, bytes + index / packing.n_per_word, elements, packing.n_per_word);
      return mlattr_element_to_attribute (mlattr_shaped_type_get_element_type (type),
                                          &elements[index % packing.n_per_word], error);
    }

  g_autoptr (MlattrView) view = mlattr_resource_data_get_view (type, blob, error);
  return view != NULL ? mlattr_view_get_element (view, index, error) : NULL;
}

/* Compilers expect narrow elements packed, so they stay unpacked only if the old blob was. */
GBytes *
mlattr_resource_data_from_view (MlattrShapedType *type,
                                MlattrView *view,
                                guint64 old_size,
                                GError **error)
{
  g_autoptr (MlattrView) converted =
      mlattr_view_convert (view, mlattr_shaped_type_get_element_type (type), error);
  MlattrPacking packing;

  if (converted == NULL)
    return NULL;
  if (mlattr_resource_data_classify (type, old_size) != MLATTR_RESOURCE_PLAIN
      && find_packing (type, &packing))
    return mlattr_view_pack (converted, &packing, error);
  return mlattr_view_to_bytes (converted, error);
}
