/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/mlattr.h>

/* The rows in which Python's own costs would hide the library's. */

int subject_list (const char *path, gboolean with_owners);
GBytes *subject_parse (const char *text);
void subject_make_types (int count);

/* Asks each constant what `mlattr list` does, and returns how many have an answer. */
int
subject_list (const char *path, gboolean with_owners)
{
  g_autoptr (MlattrDocument) document = mlattr_document_new_from_mapped_file (path, NULL);
  int count = 0;

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);

      count += *mlattr_constant_get_name (constant) != '\0'
               && mlattr_constant_get_value_type (constant) != NULL
               && mlattr_constant_get_size (constant) > 0
               && (!with_owners || mlattr_constant_get_owner (constant) != NULL);
    }
  return count;
}

/* Python would copy the text twice before the parser saw it. MLIR's side is spared that too. */
GBytes *
subject_parse (const char *text)
{
  g_autoptr (MlattrAttribute) value = mlattr_attribute_parse (text, NULL);

  return g_bytes_ref (mlattr_dense_elements_attr_get_raw_data (MLATTR_DENSE_ELEMENTS_ATTR (value)));
}

void
subject_make_types (int count)
{
  g_autoptr (MlattrFloatType) f32 = mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F32);

  for (int i = 0; i < count; i++)
    g_object_unref (
        mlattr_ranked_tensor_type_new ((gint64[]){ 2, 3 }, 2, MLATTR_TYPE (f32), NULL, NULL));
}
