/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"

static MlattrDocument *
open_document (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  GError *error = NULL;

  return fuzz_outcome (mlattr_document_new_from_bytes (bytes, &error), &error);
}

static MlattrComparison *
compare (MlattrDocument *a, MlattrDocument *b, gboolean constants_only)
{
  MlattrComparison *comparison =
      mlattr_comparison_new (a, b, 0, 0, constants_only, NULL, NULL, NULL, NULL);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (comparison)); i++)
    {
      g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (comparison), i);

      g_assert_true (g_utf8_validate (mlattr_change_get_subject (change), -1, NULL));
      g_assert_true (g_utf8_validate (mlattr_change_get_detail (change), -1, NULL));
    }
  return comparison;
}

/* Only damage, to a constant or to the program, may keep the verdict from being "same". */
static void
assert_same (MlattrDocument *a, MlattrDocument *b)
{
  g_autoptr (MlattrComparison) comparison = compare (a, b, FALSE);
  guint n_changes = g_list_model_get_n_items (G_LIST_MODEL (comparison));

  g_assert_cmpint (mlattr_comparison_get_verdict (comparison), ==,
                   n_changes == 0 ? MLATTR_VERDICT_SAME : MLATTR_VERDICT_UNKNOWN);
  for (guint i = 0; i < n_changes; i++)
    {
      g_autoptr (MlattrChange) change = g_list_model_get_item (G_LIST_MODEL (comparison), i);

      if (mlattr_change_get_before (change) == NULL)
        g_assert_cmpstr (mlattr_change_get_subject (change), ==, "the program");
    }
}

static void
assert_not_same (MlattrDocument *a, MlattrDocument *b)
{
  g_autoptr (MlattrComparison) comparison = compare (a, b, FALSE);

  g_assert_cmpint (mlattr_comparison_get_verdict (comparison), !=, MLATTR_VERDICT_SAME);
}

static MlattrDocument *
save_and_open (MlattrDocument *document)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  if (!mlattr_document_write (document, stream, NULL, NULL, NULL, NULL))
    return NULL;
  return open_document (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (stream)),
                        g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (stream)));
}

/* Gives the last operation in the first block of @operation, or else itself. */
static MlattrOperation *
find_last_child (MlattrOperation *operation)
{
  gsize count;
  MlattrRegion **regions = mlattr_operation_get_regions (operation, &count);
  MlattrBlock **blocks = count > 0 ? mlattr_region_get_blocks (regions[0], &count) : NULL;
  MlattrOperation **children = count > 0 ? mlattr_block_get_operations (blocks[0], &count) : NULL;

  return count > 0 ? children[count - 1] : operation;
}

static void
check_changed_program (MlattrDocument *document)
{
  g_autoptr (MlattrOperation) root = mlattr_document_get_root (document, NULL);
  g_autoptr (MlattrOperation) clone = root != NULL ? mlattr_operation_clone (root, NULL) : NULL;
  g_autoptr (MlattrAttribute) mark = MLATTR_ATTRIBUTE (mlattr_unit_attr_new ());
  MlattrOperation *target = clone != NULL ? find_last_child (clone) : NULL;

  if (target == NULL || mlattr_operation_get_attribute (target, "fuzz.mark") != NULL
      || !mlattr_operation_set_attribute (target, "fuzz.mark", mark, NULL))
    return;

  g_autoptr (MlattrDocument) changed = mlattr_document_new_from_operation (clone, NULL);
  if (changed != NULL)
    assert_not_same (document, changed);
}

/* @copy is another document of the same bytes. */
static void
check_changed_constant (MlattrDocument *document, MlattrDocument *copy, guint choice)
{
  guint count = mlattr_document_get_n_constants (copy);
  g_autoptr (MlattrConstant) constant =
      count > 0 ? mlattr_document_get_constant (copy, choice % count, NULL) : NULL;

  if (constant == NULL || !mlattr_constant_has_data (constant)
      || !mlattr_document_strip (copy, mlattr_constant_get_name (constant), FALSE, NULL))
    return;

  g_autoptr (MlattrConstant) stripped = mlattr_document_get_constant (copy, choice % count, NULL);
  if (!mlattr_constant_has_data (stripped))
    assert_not_same (document, copy);
}

/* A model equals itself and what it saves, and no change to it. It is also held against itself with a
 * bit flipped, and against its other form. */
int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (MlattrDocument) document = open_document (data, size);

  if (document == NULL)
    return 0;

  g_object_unref (mlattr_document_get_info (document));
  assert_same (document, document);

  g_autoptr (MlattrDocument) saved = save_and_open (document);
  if (saved != NULL)
    {
      assert_same (document, saved);
      check_changed_constant (document, saved, size);
    }
  if (mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_TEXT
      || mlattr_document_get_format (document) == MLATTR_FILE_FORMAT_BYTECODE)
    check_changed_program (document);

  g_autofree guint8 *flipped = g_memdup2 (data, size);
  if (size > 0)
    flipped[size / 2] ^= 2;

  g_autoptr (MlattrDocument) other = open_document (flipped, size);
  if (other != NULL)
    g_object_unref (compare (document, other, size % 4 == 0));

  g_autofree char *text = mlattr_document_to_text (document, size % 2, MAX_EXPANDED, NULL);
  g_autoptr (MlattrDocument) printed =
      text != NULL ? open_document ((const guint8 *) text, strlen (text)) : NULL;
  if (printed != NULL)
    g_object_unref (compare (document, printed, FALSE));
  return 0;
}
