/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* This edits any program at random. What is saved must open as the program that was edited. */

#include "fuzz.h"

#define MAX_OPERATIONS 2000

static gpointer
choose (GRand *random, gconstpointer items, gsize count)
{
  return count > 0 ? ((const gpointer *) items)[g_rand_int_range (random, 0, count)] : NULL;
}

static MlattrSsaValue *
choose_result (GRand *random, MlattrOperation *operation)
{
  gsize count;
  MlattrSsaValue **results = mlattr_operation_get_results (operation, &count);

  return choose (random, results, count);
}

static gboolean
insert_copy (MlattrOperation *operation, MlattrSsaValue *value, GError **error)
{
  MlattrType *type = mlattr_ssa_value_read_type (value, error);
  g_autoptr (MlattrOperation) copy =
      type != NULL ? mlattr_operation_new ("fuzz.copy", &value, 1, &type, 1, NULL, NULL, error)
                   : NULL;

  return copy != NULL && mlattr_operation_move_after (copy, operation, error)
         && mlattr_ssa_value_replace_all_uses_except (
             value, mlattr_operation_get_results (copy, &(gsize){ 0 })[0], copy, error);
}

/* The operations were listed before the first edit, so some of them may be erased. */
static gboolean
edit (GRand *random, GPtrArray *operations, GError **error)
{
  MlattrOperation *operation = choose (random, operations->pdata, operations->len);
  MlattrOperation *other = choose (random, operations->pdata, operations->len);
  MlattrSsaValue *result = choose_result (random, operation);
  MlattrSsaValue *other_result = choose_result (random, other);
  MlattrBlock *block = mlattr_operation_get_block (operation);
  g_autoptr (MlattrAttribute) number = mlattr_attribute_parse ("7 : i32", NULL);
  g_autoptr (MlattrType) type = mlattr_type_parse ("tensor<3xf32>", NULL);

  switch (g_rand_int_range (random, 0, 9))
    {
    case 0:
      return mlattr_operation_move_before (operation, other, error);
    case 1:
      return mlattr_operation_set_attribute (operation, "fuzz.mark", number, error);
    case 2:
      return mlattr_operation_remove_attribute (operation, "value", error);
    case 3:
      return result == NULL || insert_copy (operation, result, error);
    case 4:
      return other_result == NULL
             || mlattr_operation_set_operand (operation, 0, other_result, error);
    case 5:
      return result == NULL || other_result == NULL
             || mlattr_ssa_value_replace_all_uses_with (result, other_result, error);
    case 6:
      return block == NULL || mlattr_block_add_argument (block, type, NULL, error) != NULL;
    case 7:
      return block == NULL || mlattr_block_erase_argument (block, 0, error);
    default:
      return mlattr_operation_erase (operation, error);
    }
}

/* Gives a line for each operation, with the places where its operands are defined. */
static char *
describe (MlattrOperation *root)
{
  g_autoptr (GPtrArray) operations = mlattr_operation_walk (root);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  GString *text = g_string_new (NULL);

  /* A text that is left with one module no longer implies another around it. */
  while (operations->len > 0
         && g_str_equal (mlattr_operation_get_name (operations->pdata[0]), "builtin.module"))
    g_ptr_array_remove_index (operations, 0);

  for (guint i = 0; i < operations->len; i++)
    g_hash_table_insert (numbers, operations->pdata[i], GUINT_TO_POINTER (i));
  for (guint i = 0; i < operations->len; i++)
    {
      gsize n_operands;
      MlattrSsaValue **operands = mlattr_operation_get_operands (operations->pdata[i], &n_operands);

      g_string_append (text, mlattr_operation_get_name (operations->pdata[i]));
      for (gsize j = 0; j < n_operands; j++)
        g_string_append_printf (text, " %u",
                                GPOINTER_TO_UINT (g_hash_table_lookup (
                                    numbers, mlattr_ssa_value_get_operation (operands[j]))));
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}

static void
edit_and_save (MlattrOperation *frozen, gboolean is_understood, GRand *random)
{
  GError *error = NULL;
  g_autoptr (MlattrOperation) root = fuzz_outcome (mlattr_operation_clone (frozen, &error), &error);
  g_autoptr (GPtrArray) operations = root != NULL ? mlattr_operation_walk (root) : NULL;

  if (root == NULL || operations->len > MAX_OPERATIONS)
    return;

  for (guint n_left = g_rand_int_range (random, 1, 5); n_left > 0; n_left--)
    fuzz_outcome (GINT_TO_POINTER (edit (random, operations, &error)), &error);

  g_autoptr (MlattrDocument) saved =
      fuzz_outcome (mlattr_document_new_from_operation (root, &error), &error);
  if (saved == NULL)
    return;

  g_autoptr (MlattrOperation) reopened = mlattr_document_get_root (saved, &error);
  g_assert_no_error (error);

  g_autofree char *expected = describe (root), *found = describe (reopened);
  if (is_understood)
    g_assert_cmpstr (found, ==, expected);
  fuzz_read_constants (saved);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  GError *error = NULL;
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_bytes_hash (bytes));
  g_autoptr (MlattrDocument) document =
      fuzz_outcome (mlattr_document_new_from_bytes (bytes, &error), &error);
  g_autoptr (MlattrOperation) root =
      document != NULL ? fuzz_outcome (mlattr_document_get_root (document, &error), &error) : NULL;

  if (root == NULL)
    return 0;

  /* Custom syntax that no compiler would take has no one reading that a save could keep. */
  g_autofree char *generic = mlattr_document_to_text (document, TRUE, MAX_EXPANDED, NULL);
  gboolean is_understood =
      generic != NULL || mlattr_document_get_format (document) != MLATTR_FILE_FORMAT_TEXT;

  for (guint round = 0; round < 4; round++)
    edit_and_save (root, is_understood, random);
  return 0;
}
