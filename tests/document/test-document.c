/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static const char *const samples[] = { "constants.mlir", "constants.mlirbc",
                                       "constants.v0.mlirbc" };

static char *
list_constants (MlattrDocument *document, gboolean with_storage)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (document)); i++)
    {
      g_autoptr (MlattrConstant) constant = g_list_model_get_item (G_LIST_MODEL (document), i);

      g_string_append_printf (
          list, "%s%s", i > 0 ? "," : "",
          with_storage ? mlattr_storage_to_string (mlattr_constant_get_storage (constant))
                       : mlattr_constant_get_name (constant));
    }
  return g_string_free (list, FALSE);
}

static void
assert_names (MlattrDocument *document, const char *expected)
{
  g_autofree char *names = list_constants (document, FALSE);

  g_assert_cmpstr (names, ==, expected);
}

static gboolean
replace (MlattrDocument *document, const char *name, const char *text, GError **error)
{
  g_autoptr (MlattrElementsAttr) value = parse_attribute (text);

  return mlattr_document_replace (document, name, value, error);
}

static void
test_listing (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autoptr (MlattrDocument) document = open_sample (samples[i]);
      g_autofree char *names = list_constants (document, FALSE),
                      *storages = list_constants (document, TRUE);

      g_assert_nonnull (strstr (names, ",weight,twin,other_twin,gewicht ü,state,ones,mask,few,blob,"
                                       "absent,waves,nibbles,words,"));
      g_assert_true (g_str_has_suffix (names, i == 0 ? ",const_14" : ",op15.value"));
      g_assert_cmpstr (storages, ==,
                       "inline,inline,inline,inline,inline,inline,splat,inline,sparse,resource,no "
                       "data,inline,inline,inline,inline");
      assert_new (
          get_value (document, "mask"),
          "dense<[true, false, true, true, false, false, true, false, true]> : tensor<9xi1>");
      assert_refused (mlattr_document_lookup (document, "wieght", &error),
                      "the nearest name is 'weight'");
    }
}

static void
test_names_in_text (void)
{
  g_autoptr (MlattrDocument) document =
      open_text ("%w = x.c dense<1> : tensor<i8>\n%w = x.c dense<2> : tensor<i8>\n%cst_3 = x.c "
                 "dense<3> : tensor<i8>\n"
                 "%0 = x.c dense_resource<__elided__> : tensor<i8>\n%1 = x.c "
                 "dense_resource<__elided__> : tensor<i8> loc(#l)\n"
                 "\"x.g\"() {sym_name = \"\\1B[m\", v = #x.in<dense<4> : tensor<i8>>} : () -> "
                 "()\n#l = loc(\"place\")");

  assert_names (document, "w,w#2,const_2,const_3,place,\\1B[m");
}

static void
test_bodies_of_dialect_attributes (void)
{
  g_autoptr (MlattrDocument) document = open_text (
      "x.op {a = #x.url<https://example/{a}>, b = dense<1> : tensor<i8>}\n"
      "x.op {a = #x.in<#x.dense<1>, // dense<2> : tensor<i8>\n dense<3> : tensor<i8>>}\n");

  assert_names (document, "const_0,const_1");
  assert_new (get_value (document, "const_1"), "dense<3> : tensor<i8>");
}

static void
test_one_bad_constant (void)
{
  g_autoptr (MlattrDocument) document =
      open_text ("%a = x.c dense<[1, 2> : tensor<2xi8>\n%b = x.c dense<3> : what\n%c = x.c "
                 "dense<4> : tensor<i8>");
  g_autoptr (MlattrConstant) a = mlattr_document_lookup (document, "a", NULL),
                             b = mlattr_document_lookup (document, "b", NULL);

  assert_refused (mlattr_constant_get_value (a, &error), "constant 'a': line 1, column 21");
  assert_refused (mlattr_constant_check (b, &error), "constant 'b': line 2");
  assert_new (get_value (document, "c"), "dense<4> : tensor<i8>");
}

static void
test_zero_scale_reads_as_in_mlir (void)
{
  g_autoptr (MlattrDocument) document =
      open_text ("%a = x.c dense<[0.0, 1.0]> : tensor<2xf8E8M0FNU>");

  assert_new (get_value (document, "a"),
              "dense<[5.877470e-39, 1.000000e+00]> : tensor<2xf8E8M0FNU>");
}

static void
count_change (GListModel *model, guint position, guint removed, guint added, gpointer sum)
{
  *(guint *) sum += position;
}

static void
test_replace (void)
{
  static const gint32 old_blob[] = { 10, 20, 30 };

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autoptr (MlattrDocument) document = open_sample (samples[i]);
      g_autofree char *names = list_constants (document, FALSE);
      guint positions = 0;

      g_signal_connect (document, "items-changed", G_CALLBACK (count_change), &positions);
      g_assert_true (
          replace (document, "twin", "dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf64>", NULL));
      g_assert_true (replace (document, "blob", "dense<5> : tensor<3xi8>", NULL));
      g_assert_true (replace (document, "few", "sparse<[[1, 1]], [8]> : tensor<3x3xi64>", NULL));
      assert_refused (replace (document, "twin", "dense<1> : tensor<5xi32>", &error),
                      "tensor<4xi32>");
      assert_refused (replace (document, "twin", "dense<0.5> : tensor<4xf32>", &error),
                      "constant 'twin'");
      g_assert_cmpuint (positions, ==, 2 + 9 + 8);

      g_autoptr (GBytes) bytes = save_to_bytes (document);
      g_autoptr (MlattrDocument) saved = open_bytes (bytes);
      g_autoptr (MlattrElementsAttr) blob = get_value (saved, "blob");

      assert_names (saved, names);
      assert_new (get_value (saved, "twin"), "dense<[1, 2, 3, 4]> : tensor<4xi32>");
      assert_new (get_value (saved, "other_twin"),
                  "dense<[7001, 7002, 7003, 7004]> : tensor<4xi32>");
      assert_new (get_value (saved, "few"), "sparse<1, 8> : tensor<3x3xi64>");
      assert_text (blob, "dense_resource<blob> : tensor<3xi32>");
      assert_new (mlattr_elements_attr_get_element (blob, 2, NULL), "5 : i32");
      g_assert_false (bytes_contain (bytes, old_blob, sizeof old_blob)
                      || bytes_contain (bytes, "1E000000", 8));
    }
}

static void
test_strip_and_repack (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    {
      g_autoptr (MlattrDocument) document = open_sample (samples[i]);
      const char *last = i == 0 ? "const_14" : "op15.value";

      g_assert_true (mlattr_document_strip (document, "weight", FALSE, NULL)
                     && mlattr_document_strip (document, "blob", FALSE, NULL)
                     && mlattr_document_strip (document, "absent", TRUE, NULL));
      g_assert_true (mlattr_document_repack (document, last, MLATTR_STORAGE_RESOURCE, NULL));
      assert_refused (mlattr_document_repack (document, "blob", MLATTR_STORAGE_INLINE, &error),
                      "no data");

      g_autoptr (GBytes) bytes = save_to_bytes (document);
      g_autoptr (MlattrDocument) saved = open_bytes (bytes);
      g_autoptr (MlattrConstant) blob = mlattr_document_lookup (saved, "blob", NULL);

      assert_new (get_value (saved, "weight"), "dense<0.000000e+00> : tensor<2x3xf32>");
      assert_new (get_value (saved, last), i == 0 ? "dense_resource<const_14> : vector<2xi8>"
                                                  : "dense_resource<op15.value> : vector<2xi8>");
      g_assert_cmpint (mlattr_constant_get_storage (blob), ==, MLATTR_STORAGE_NO_DATA);
    }
}

static void
test_strip_of_a_repacked_twin (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("constants.mlirbc");

  g_assert_true (mlattr_document_repack (document, "other_twin", MLATTR_STORAGE_RESOURCE, NULL)
                 && mlattr_document_strip (document, "twin", FALSE, NULL));

  g_autoptr (GBytes) bytes = save_to_bytes (document);
  g_autoptr (MlattrDocument) saved = open_bytes (bytes);

  assert_new (get_value (saved, "twin"), "dense<0> : tensor<4xi32>");
  assert_new (get_value (saved, "other_twin"), "dense_resource<other_twin> : tensor<4xi32>");
}

static void
test_root_has_edits (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("program.mlir");
  g_autoptr (MlattrOperation) before = mlattr_document_get_root (document, NULL);

  g_assert_true (replace (document, "table", "dense<[8, 9]> : tensor<2xi32>", NULL));

  g_autoptr (MlattrOperation) after = mlattr_document_get_root (document, NULL);
  g_autoptr (GPtrArray) earlier = mlattr_operation_walk (before),
                        later = mlattr_operation_walk (after);

  assert_text (mlattr_operation_get_attribute (earlier->pdata[1], "initial_value"),
               "dense<[1, 2]> : tensor<2xi32>");
  assert_text (mlattr_operation_get_attribute (later->pdata[1], "initial_value"),
               "dense<[8, 9]> : tensor<2xi32>");
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
keep_progress (guint64 done, guint64 total, gpointer slot)
{
  *(guint64 *) slot = done;
}

static void
wait_for (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_async (void)
{
  g_autoptr (GFile) source =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "samples/constants.mlirbc", NULL));
  g_autoptr (Scratch) scratch = scratch_new ();
  g_autoptr (GFile) target = g_file_new_build_filename (scratch, "saved.mlirbc", NULL);
  g_autoptr (GAsyncResult) loaded = NULL, saved = NULL, cancelled = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  guint64 done = 0;

  mlattr_document_load_async (source, NULL, keep_progress, &done, NULL, keep_result, &loaded);
  wait_for (&loaded);
  g_assert_cmpuint (done, >, 1000);

  g_autoptr (MlattrDocument) document = mlattr_document_load_finish (loaded, NULL);
  replace (document, "twin", "dense<1> : tensor<4xi32>", NULL);
  mlattr_document_save_async (document, target, NULL, NULL, NULL, NULL, keep_result, &saved);
  replace (document, "twin", "dense<2> : tensor<4xi32>", NULL);
  wait_for (&saved);
  g_assert_true (mlattr_document_save_finish (document, saved, NULL));

  g_cancellable_cancel (cancellable);
  mlattr_document_save_async (document, target, cancellable, NULL, NULL, NULL, keep_result,
                              &cancelled);
  wait_for (&cancelled);
  assert_refused (mlattr_document_save_finish (document, cancelled, &error), "cancelled");

  g_autoptr (MlattrDocument) again = mlattr_document_new_from_file (target, NULL, NULL);
  assert_new (get_value (again, "twin"), "dense<1> : tensor<4xi32>");
}

static void
test_weights_are_all_or_nothing (void)
{
  g_autoptr (MlattrDocument) document = open_text (
      "%twin = x.c dense<9> : tensor<4xi32>\n%weight = x.c dense<9.0> : tensor<2x3xf32>\n");
  g_autoptr (MlattrDocument) complete = open_sample ("constants.mlir");
  g_autoptr (GBytes) bytes = read_sample ("weights.safetensors");
  g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_safetensors (bytes, NULL);

  assert_refused (mlattr_document_import_weights (document, weights, NULL, &error),
                  "no constant 'mask'");
  assert_new (get_value (document, "twin"), "dense<9> : tensor<4xi32>");
  g_assert_true (mlattr_document_import_weights (complete, weights, NULL, NULL));
  assert_new (get_value (complete, "twin"), "dense<[0, 1, 2, 3]> : tensor<4xi32>");
}

static void
test_export (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("constants.mlirbc");
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  assert_refused (mlattr_document_export_safetensors (document, (const char *[]){ "absent", NULL },
                                                      stream, NULL, NULL, NULL, &error),
                  "no data");
  g_assert_true (
      mlattr_document_export_safetensors (document, NULL, stream, NULL, NULL, NULL, NULL));

  g_autoptr (GBytes) bytes = finish_stream (stream);
  g_autoptr (MlattrWeights) weights = mlattr_weights_new_from_safetensors (bytes, NULL);
  g_auto (GStrv) names = mlattr_weights_list_names (weights);
  g_autoptr (MlattrView) nibbles = mlattr_weights_get_view (weights, "nibbles", NULL);

  g_assert_cmpuint (g_strv_length (names), ==, 13);
  assert_new (mlattr_dense_elements_attr_new_from_view (nibbles, NULL, NULL),
              "dense<[-8, 7, 0]> : tensor<3xi4>");
  assert_refused (mlattr_weights_get_view (weights, "words", &error), "no tensor 'words'");
}

/* The document reuses constants that were let go, which must never show. */
static void
test_constants_start_afresh (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("values.mlirbc");
  g_auto (GStrv) names = mlattr_document_list_names (document);

  g_assert_cmpuint (g_strv_length (names), >, 4);
  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (MlattrElementsAttr) by_name = mlattr_document_get_value (document, names[i], NULL);
      g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);

      g_assert_cmpstr (mlattr_constant_get_name (constant), ==, names[i]);
      g_assert_true (mlattr_immutable_equal (value, by_name));
      g_assert_null (g_object_get_data (G_OBJECT (constant), "mark"));
      g_assert_cmpuint (g_signal_handlers_block_by_func (constant, abort, NULL), ==, 0);

      if (i % 3 == 1)
        g_object_set_data (G_OBJECT (constant), "mark", constant);
      if (i % 3 == 2)
        g_signal_connect (constant, "notify::size", abort, NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/document/listing", test_listing);
  g_test_add_func ("/document/names-in-text", test_names_in_text);
  g_test_add_func ("/document/bodies-of-dialect-attributes", test_bodies_of_dialect_attributes);
  g_test_add_func ("/document/one-bad-constant", test_one_bad_constant);
  g_test_add_func ("/document/zero-scale-reads-as-in-mlir", test_zero_scale_reads_as_in_mlir);
  g_test_add_func ("/document/replace", test_replace);
  g_test_add_func ("/document/strip-and-repack", test_strip_and_repack);
  g_test_add_func ("/document/strip-of-a-repacked-twin", test_strip_of_a_repacked_twin);
  g_test_add_func ("/document/root-has-edits", test_root_has_edits);
  g_test_add_func ("/document/async", test_async);
  g_test_add_func ("/document/weights-are-all-or-nothing", test_weights_are_all_or_nothing);
  g_test_add_func ("/document/export", test_export);
  g_test_add_func ("/document/constants-start-afresh", test_constants_start_afresh);
  return g_test_run ();
}
