/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

/* Edits a model in ways that its own bytes choose, saves it, and expects to read back what the
 * document held. */

#define N_EDITS 4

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
  else if (values != NULL && mlattr_constant_get_storage (constant) != MLATTR_STORAGE_PARAMETER)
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
      if (value == NULL || !mlattr_constant_has_data (constant)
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

static GBytes *
finish (GOutputStream *stream)
{
  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static GBytes *
save (MlattrDocument *document)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GError *error = NULL;

  mlattr_document_write (document, stream, NULL, NULL, NULL, &error);
  g_assert_no_error (error);
  g_strfreev (mlattr_document_list_leftovers (document));
  return finish (stream);
}

static MlattrDocument *
reopen (MlattrDocument *document)
{
  g_autoptr (GBytes) written = save (document);
  GError *error = NULL;
  MlattrDocument *saved = mlattr_document_new_from_bytes (written, &error);

  g_assert_no_error (error);
  return saved;
}

static void
assert_has_values (MlattrDocument *saved, MlattrDocument *document)
{
  g_autoptr (GHashTable) expected = list_values (document), found = list_values (saved);
  g_autofree gpointer *sums = g_hash_table_get_keys_as_array (expected, NULL);

  for (gpointer *sum = sums; *sum != NULL; sum++)
    if (!g_hash_table_contains (found, *sum))
      g_error ("the values of %s are lost", (char *) g_hash_table_lookup (expected, *sum));
}

static char *
print_root (MlattrDocument *document)
{
  GError *error = NULL;
  g_autoptr (MlattrOperation) root =
      fuzz_outcome (mlattr_document_get_root (document, &error), &error);

  return root != NULL ? mlattr_operation_to_text (root, TRUE, NULL) : NULL;
}

static void
check_save (MlattrDocument *document)
{
  g_autoptr (MlattrDocument) saved = reopen (document);
  g_autofree char *root = print_root (document), *saved_root = print_root (saved);

  assert_has_values (saved, document);
  fuzz_read_constants (saved);
  if (root != NULL && saved_root != NULL)
    g_assert_cmpstr (root, ==, saved_root);
}

/* Many of the calls below expand every constant. */
static gboolean
is_small (MlattrDocument *document)
{
  for (guint i = 0; i < mlattr_document_get_n_constants (document); i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      MlattrShapedType *type = mlattr_constant_get_value_type (constant);

      if (type != NULL && (guint64) mlattr_shaped_type_get_n_elements (type, NULL) > MAX_EXPANDED)
        return FALSE;
    }
  return TRUE;
}

static gboolean
strip_weights (MlattrDocument *document, GRand *random)
{
  static const MlattrStripFlags fills[] = { 0, MLATTR_STRIP_ZEROS, MLATTR_STRIP_RANDOM };
  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  MlattrStripFlags flags = fills[g_rand_int (random) % G_N_ELEMENTS (fills)];
  const char *keep[] = { g_rand_int (random) % 8 == 0 ? "*1*" : NULL, NULL };

  /* With both, only a save would notice a damaged location. */
  if (g_rand_int (random) % 3 == 0)
    flags |= MLATTR_STRIP_ANONYMOUS;
  else if (g_rand_boolean (random))
    flags |= MLATTR_STRIP_ALLOW_LEFTOVERS;
  return mlattr_batch_strip_weights (batch, flags, 0, 0, keep, NULL, NULL)
         && mlattr_batch_commit (batch, NULL);
}

static MlattrWeights *
extract (MlattrDocument *document)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  GError *error = NULL;

  if (!mlattr_document_export_safetensors (document, NULL, stream, NULL, NULL, NULL, NULL))
    return NULL;

  g_autoptr (GBytes) bytes = finish (stream);
  MlattrWeights *weights = mlattr_weights_new_from_safetensors (bytes, &error);

  g_assert_no_error (error);
  return weights;
}

static void
split_and_join (MlattrDocument *whole, GRand *random)
{
  g_autoptr (MlattrDocument) document = reopen (whole);
  g_autoptr (MlattrWeights) weights = extract (document);

  if (!strip_weights (document, random))
    return;
  check_save (document);

  g_autoptr (MlattrDocument) stripped = reopen (document);
  if (weights != NULL && mlattr_document_import_weights (stripped, weights, NULL, NULL))
    check_save (stripped);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (MlattrDocument) document = mlattr_document_new_from_bytes (bytes, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_hash (bytes));

  if (document == NULL || mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_WEIGHTS
      || mlattr_document_get_n_constants (document) == 0
      || mlattr_document_get_n_constants (document) > 100)
    return 0;

  if (g_rand_boolean (random) && is_small (document))
    {
      split_and_join (document, random);
      return 0;
    }

  mlattr_document_set_max_undo_levels (document, N_EDITS);
  for (int i = 0; i < N_EDITS; i++)
    edit (document, random);
  check_save (document);

  while (mlattr_document_undo (document))
    continue;

  g_autoptr (GBytes) undone = save (document);
  g_assert_true (g_bytes_equal (undone, bytes));
  return 0;
}
