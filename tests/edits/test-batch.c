/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static const char model[] = "memref.global @a : memref<2xf32> = dense<[1.0, 2.0]> loc(\"here\")\n"
                            "memref.global @b : memref<2xf32> = dense<[3.0, 4.0]>\n"
                            "memref.global @shape : memref<2xi64> = dense<[5, 6]>\n";

static void
assert_saves_as (MlattrDocument *document, GBytes *expected)
{
  g_autoptr (GBytes) saved = save_to_bytes (document);

  g_assert_true (g_bytes_equal (saved, expected));
}

/* @expected has an `x` for each constant that is edited, and a `-` for each other. */
static void
assert_edited (MlattrDocument *document, const char *expected)
{
  for (guint i = 0; expected[i] != '\0'; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);

      g_assert_cmpint (mlattr_constant_is_edited (constant), ==, expected[i] == 'x');
    }
}

static void
strip (MlattrDocument *document, const char *name)
{
  g_assert_true (mlattr_document_strip (document, name, FALSE, NULL));
}

static void
test_commit (void)
{
  g_autoptr (MlattrDocument) document = open_text (model);
  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  g_autoptr (MlattrElementsAttr) value = parse_attribute ("dense<[7, 8]> : tensor<2xi8>");
  guint n_reached, n_weights, n_others;

  g_assert_true (mlattr_batch_replace (batch, "a", value, NULL));
  g_assert_true (mlattr_batch_repack (batch, "a", MLATTR_STORAGE_RESOURCE, NULL));
  g_assert_true (mlattr_batch_repack (batch, "a", MLATTR_STORAGE_INLINE, NULL));
  g_assert_true (mlattr_batch_replace (batch, "shape", value, NULL));
  mlattr_batch_count (batch, &n_reached, &n_weights, &n_others);
  g_assert_true (n_reached == 1 && n_weights == 2 && n_others == 1);
  assert_edited (document, "---");

  g_assert_true (mlattr_batch_commit (batch, NULL));
  assert_edited (document, "x-x");
  assert_new (get_value (document, "a"), "dense<[7.000000e+00, 8.000000e+00]> : tensor<2xf32>");

  /* It is empty again, and does not make its old edits a second time. */
  strip (document, "a");
  g_assert_true (mlattr_batch_commit (batch, NULL));
  assert_new (get_value (document, "a"), "dense<0.000000e+00> : tensor<2xf32>");
}

static void
test_a_failure_spoils_the_batch (void)
{
  g_autoptr (MlattrDocument) document = open_text (model);
  g_autoptr (MlattrBatch) misspelt = mlattr_batch_new (document);
  g_autoptr (MlattrBatch) partial = mlattr_batch_new (document);

  g_assert_true (mlattr_batch_strip (misspelt, "a", FALSE, NULL));
  assert_refused (mlattr_batch_strip (misspelt, "c", FALSE, &error), "no constant 'c'");
  g_assert_true (mlattr_batch_strip (misspelt, "b", FALSE, NULL));
  assert_refused (mlattr_batch_commit (misspelt, &error), "none is made");

  g_assert_true (mlattr_batch_strip (partial, "a", FALSE, NULL));
  assert_refused (mlattr_batch_require_all_weights (partial, &error), "such as 'b'");
  assert_refused (mlattr_batch_commit (partial, &error), "none is made");

  assert_edited (document, "---");
  g_assert_false (mlattr_document_get_modified (document));
}

static void
test_undo_and_redo (void)
{
  g_autoptr (MlattrDocument) document = open_text (model);
  g_autoptr (MlattrBatch) batch = mlattr_batch_new (document);
  g_autoptr (GBytes) original = save_to_bytes (document);

  mlattr_document_set_max_undo_levels (document, 10);
  g_assert_true (
      mlattr_batch_strip_weights (batch, MLATTR_STRIP_ANONYMOUS, 0, 0, NULL, NULL, NULL));
  g_assert_true (mlattr_batch_commit (batch, NULL));

  g_autoptr (GBytes) stripped = save_to_bytes (document);
  strip (document, "shape");

  g_autoptr (GBytes) bare = save_to_bytes (document);
  g_assert_false (bytes_contain (bare, "here", 4));

  g_assert_true (mlattr_document_undo (document));
  assert_saves_as (document, stripped);
  g_assert_true (mlattr_document_undo (document));
  assert_saves_as (document, original);
  g_assert_false (mlattr_document_undo (document));

  g_assert_true (mlattr_document_redo (document));
  assert_saves_as (document, stripped);
  g_assert_true (mlattr_document_undo (document));

  /* A new edit ends what could be redone, and brings nothing of it along. */
  strip (document, "b");
  g_assert_false (mlattr_document_redo (document));
  assert_edited (document, "-x-");

  g_autoptr (GBytes) other = save_to_bytes (document);
  g_assert_true (bytes_contain (other, "here", 4));
}

static void
test_undo_levels (void)
{
  g_autoptr (MlattrDocument) document = open_text (model);

  strip (document, "a");
  g_assert_false (mlattr_document_undo (document));

  mlattr_document_set_max_undo_levels (document, 1);
  strip (document, "b");
  strip (document, "shape");
  g_assert_true (mlattr_document_undo (document));
  g_assert_false (mlattr_document_undo (document));
  assert_edited (document, "xx-");

  mlattr_document_set_max_undo_levels (document, 0);
  g_assert_false (mlattr_document_redo (document));
}

static void
test_modified (void)
{
  g_autoptr (MlattrDocument) document = open_text (model);
  g_autoptr (Scratch) folder = scratch_new ();
  g_autoptr (GFile) file = g_file_new_build_filename (folder, "model.mlir", NULL);

  mlattr_document_set_max_undo_levels (document, 10);
  strip (document, "a");
  g_bytes_unref (save_to_bytes (document));
  g_assert_true (mlattr_document_get_modified (document));

  g_assert_true (mlattr_document_save (document, file, NULL, NULL));
  g_assert_false (mlattr_document_get_modified (document));
  mlattr_document_undo (document);
  g_assert_true (mlattr_document_get_modified (document));
  mlattr_document_redo (document);
  g_assert_false (mlattr_document_get_modified (document));

  /* As many edits as the file has, but others. */
  mlattr_document_undo (document);
  strip (document, "b");
  g_assert_true (mlattr_document_get_modified (document));
}

static void
on_notify (GObject *object, GParamSpec *pspec, GString *log)
{
  g_string_append_printf (log, "%s ", pspec->name);
}

static void
on_items_changed (GListModel *list, guint position, guint removed, guint added, GString *log)
{
  g_string_append_printf (log, "%u-%u+%u ", position, removed, added);
}

static void
assert_log (GString *log, const char *expected)
{
  g_assert_cmpstr (log->str, ==, expected);
  g_string_truncate (log, 0);
}

static void
test_notifications (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  g_autoptr (MlattrDocument) document = open_text (model);
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, "b", NULL);
  g_autoptr (Scratch) folder = scratch_new ();
  g_autoptr (GFile) file = g_file_new_build_filename (folder, "model.mlir", NULL);

  mlattr_document_set_max_undo_levels (document, 10);
  g_signal_connect (document, "items-changed", G_CALLBACK (on_items_changed), log);
  g_signal_connect (document, "notify::modified", G_CALLBACK (on_notify), log);
  g_signal_connect (document, "notify::can-redo", G_CALLBACK (on_notify), log);
  g_signal_connect (constant, "notify::storage", G_CALLBACK (on_notify), log);

  strip (document, "b");
  assert_log (log, "can-redo storage 1-1+1 modified ");
  strip (document, "a");
  assert_log (log, "can-redo 0-1+1 ");
  g_assert_true (mlattr_document_save (document, file, NULL, NULL));
  assert_log (log, "modified ");
  mlattr_document_undo (document);
  assert_log (log, "can-redo 0-1+1 modified ");
  g_assert_false (mlattr_document_strip (document, "c", FALSE, NULL));
  assert_log (log, "");

  g_autoptr (MlattrConstant) same = g_list_model_get_item (G_LIST_MODEL (document), 1);
  g_assert_true (same == constant);
}

static void
test_root_follows_undo (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("constants.mlirbc");
  g_autoptr (MlattrOperation) before = mlattr_document_get_root (document, NULL);

  mlattr_document_set_max_undo_levels (document, 1);
  strip (document, "twin");

  g_autoptr (MlattrOperation) edited = mlattr_document_get_root (document, NULL);
  mlattr_document_undo (document);

  g_autoptr (MlattrOperation) after = mlattr_document_get_root (document, NULL);
  g_autofree char *before_text = mlattr_operation_to_text (before, TRUE, NULL);
  g_autofree char *edited_text = mlattr_operation_to_text (edited, TRUE, NULL);
  g_autofree char *after_text = mlattr_operation_to_text (after, TRUE, NULL);

  g_assert_cmpstr (edited_text, !=, before_text);
  g_assert_cmpstr (after_text, ==, before_text);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/batch/commit", test_commit);
  g_test_add_func ("/batch/a-failure-spoils-the-batch", test_a_failure_spoils_the_batch);
  g_test_add_func ("/batch/undo-and-redo", test_undo_and_redo);
  g_test_add_func ("/batch/undo-levels", test_undo_levels);
  g_test_add_func ("/batch/modified", test_modified);
  g_test_add_func ("/batch/notifications", test_notifications);
  g_test_add_func ("/batch/root-follows-undo", test_root_follows_undo);
  return g_test_run ();
}
