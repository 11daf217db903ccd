/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/weights/mlattr-irpa-private.h>

#include <mlattr/text/mlattr-text.h>
#include <mlattr/weights/mlattr-dtypes-private.h>
#include <mlattr/weights/mlattr-json-private.h>
#include <mlattr/weights/mlattr-tensor-bytes-private.h>

/* A note starts with one of these. IREE's runtime reads both, and iree-turbine only its own. */
#define TURBINE_PREFIX "PYTORCH:"
#define RUNTIME_PREFIX "TENSORv0:"

/* These keys describe a type that PyTorch lacks. Other readers ignore them. */
#define TYPE_KEY "mlattr.type"
#define SHAPE_KEY "mlattr.shape"

static json_t *
parse_after (GBytes *note, const char *prefix)
{
  gsize size, start = strlen (prefix);
  const char *text = g_bytes_get_data (note, &size);

  if (size < start || memcmp (text, prefix, start) != 0)
    return NULL;
  return mlattr_json_parse_object (text + start, size - start, "the note", 0, NULL);
}

static MlattrShapedType *
read_shape (json_t *object, const char *key, MlattrType *element_type)
{
  gint64 shape[MLATTR_MAX_RANK];
  gsize rank;

  if (element_type == NULL)
    return NULL;
  if (!mlattr_json_get_sizes (object, key, shape, G_N_ELEMENTS (shape), &rank, NULL))
    return NULL;
  return mlattr_tensor_of (shape, rank, element_type, NULL);
}

MlattrShapedType *
mlattr_irpa_note_get_type (GBytes *note)
{
  g_autoptr (json_t) object =
      parse_after (note, TURBINE_PREFIX) ?: parse_after (note, RUNTIME_PREFIX);
  const char *declared = json_string_value (json_object_get (object, TYPE_KEY));
  const char *dtype = json_string_value (json_object_get (object, "dtype"));

  if (declared != NULL)
    {
      g_autoptr (MlattrType) element_type = mlattr_dtypes_parse_type (declared, NULL);
      return read_shape (object, SHAPE_KEY, element_type);
    }
  return read_shape (object, "shape", mlattr_dtypes_find (MLATTR_DTYPES_TORCH, dtype ?: ""));
}

GBytes *
mlattr_irpa_note_new (MlattrShapedType *type)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  const char *dtype = mlattr_dtypes_name_exactly (MLATTR_DTYPES_TORCH, element_type);
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  g_autoptr (json_t) sizes = mlattr_json_from_sizes (shape, rank);
  g_autoptr (json_t) object = NULL;
  guint64 size = 0;

  mlattr_tensor_bytes_measure (type, &size, NULL);
  if (dtype != NULL)
    object = json_pack ("{s:s, s:s, s:O}", "type", "Tensor", "dtype", dtype, "shape", sizes);
  else
    object = json_pack ("{s:s, s:s, s:[I]}", "type", "Tensor", "dtype", "uint8", "shape",
                        (json_int_t) size);

  if (dtype == NULL
      || !mlattr_equal (mlattr_dtypes_find (MLATTR_DTYPES_TORCH, dtype), element_type))
    {
      g_autofree char *name = mlattr_type_to_string (element_type);

      json_object_set_new (object, TYPE_KEY, json_string (name));
      json_object_set (object, SHAPE_KEY, sizes);
    }

  g_autofree char *text = mlattr_json_to_string (object);
  char *note = g_strconcat (TURBINE_PREFIX, text, NULL);
  return g_bytes_new_take (note, strlen (note));
}
