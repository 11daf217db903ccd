/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

/* Edits a model in ways that its own bytes choose, saves it, and expects to read back what the
 * document held. */

static MlattrView *
make_values (MlattrShapedType *type, GRand *random)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  gsize rank, size = mlattr_shaped_type_get_n_elements (type, NULL)
                     * mlattr_type_get_element_size (element_type);
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  guint8 *data = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    data[i] = g_rand_int (random);

  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  return mlattr_view_new_contiguous (bytes, element_type, shape, rank, NULL);
}

static void
edit (MlattrDocument *document, GRand *random)
{
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (
      document, g_rand_int (random) % mlattr_document_get_n_constants (document), NULL);
  const char *name = mlattr_constant_get_name (constant);
  MlattrShapedType *type = mlattr_constant_get_value_type (constant);
  int choice = g_rand_int_range (random, 0, 6);

  if (type == NULL || (guint64) mlattr_shaped_type_get_n_elements (type, NULL) > MAX_EXPANDED)
    return;

  g_autoptr (MlattrView) values = choice >= 4 ? make_values (type, random) : NULL;
  if (choice < 2)
    mlattr_document_strip (document, name, choice, NULL);
  else if (choice < 4)
    mlattr_document_repack (document, name,
                            choice == 2 ? MLATTR_STORAGE_INLINE : MLATTR_STORAGE_RESOURCE, NULL);
  else if (values != NULL)
    mlattr_document_replace_from_view (document, name, values, NULL);
}

static GHashTable *
list_values (MlattrDocument *document)
{
  GHashTable *values = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);

      /* Without data there is only a key, and resources of one key merge. */
      if (value == NULL || mlattr_constant_get_storage (constant) == MLATTR_STORAGE_NO_DATA
          || mlattr_elements_attr_get_n_elements (value) > MAX_EXPANDED)
        continue;

      g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (value, NULL);
      g_autoptr (GBytes) data = view != NULL ? mlattr_view_to_bytes (view, NULL) : NULL;
      if (data != NULL)
        g_hash_table_insert (values, g_compute_checksum_for_bytes (G_CHECKSUM_MD5, data),
                             g_strdup (mlattr_constant_get_name (constant)));
    }
  return values;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_hash (bytes));
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GError *error = NULL;

  if (document == NULL || mlattr_document_get_n_constants (document) == 0
      || mlattr_document_get_n_constants (document) > 100)
    return 0;

  for (int i = 0; i < 4; i++)
    edit (document, random);
  mlattr_document_write (document, stream, NULL, NULL, NULL, &error);
  g_assert_no_error (error);
  g_output_stream_close (stream, NULL, NULL);
  g_strfreev (mlattr_document_list_leftovers (document));

  g_autoptr (GBytes) written =
      g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  g_autoptr (MlattrDocument) saved = mlattr_document_new_from_bytes (written, &error);
  g_assert_no_error (error);

  g_autoptr (GHashTable) expected = list_values (document), found = list_values (saved);
  g_autofree gpointer *sums = g_hash_table_get_keys_as_array (expected, NULL);

  for (gpointer *sum = sums; *sum != NULL; sum++)
    if (!g_hash_table_contains (found, *sum))
      g_error ("the values of %s are not in:\n%.*s", (char *) g_hash_table_lookup (expected, *sum),
               (int) g_bytes_get_size (written), (const char *) g_bytes_get_data (written, NULL));
  return 0;
}
