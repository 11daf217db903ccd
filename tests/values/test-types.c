/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
test_constructors (void)
{
  g_autoptr (MlattrType) f32 = parse_type ("f32"), ui7 = parse_type ("ui7");
  g_autoptr (MlattrAttribute) space = parse_attribute ("3"), zero = parse_attribute ("0 : i8"),
                              identity = parse_attribute ("affine_map<(i) -> (i)>");
  MlattrType *both[] = { f32, ui7 };

  assert_new (mlattr_integer_type_new (7, MLATTR_SIGNEDNESS_SIGNED, NULL), "si7");
  assert_new (mlattr_float_type_new (MLATTR_FLOAT_FORMAT_F8E4M3B11FNUZ), "f8E4M3B11FNUZ");
  assert_new (mlattr_complex_type_new (ui7, NULL), "complex<ui7>");
  assert_new (mlattr_tuple_type_new (both, 2, NULL), "tuple<f32, ui7>");
  assert_new (mlattr_function_type_new (both, 2, both, 1, NULL), "(f32, ui7) -> f32");
  assert_new (mlattr_vector_type_new (LIST (2, 4), f32, (gboolean[]){ FALSE, TRUE }, 2, NULL),
              "vector<2x[4]xf32>");
  assert_new (mlattr_ranked_tensor_type_new (LIST (MLATTR_DYNAMIC, 0), f32, space, NULL),
              "tensor<?x0xf32, 3 : i64>");
  assert_new (mlattr_unranked_tensor_type_new (f32, NULL), "tensor<*xf32>");
  assert_new (mlattr_memref_type_new (LIST (2), f32, identity, zero, NULL), "memref<2xf32>");
  assert_new (mlattr_unranked_memref_type_new (f32, space, NULL), "memref<*xf32, 3>");
}

static void
test_getters (void)
{
  g_autoptr (MlattrTupleType) tuple = parse_type ("tuple<complex<f16>, !x.y<1>, vector<[2]x3xi1>>");
  gsize count;
  gpointer *types = (gpointer *) mlattr_tuple_type_get_types (tuple, &count);

  g_assert_cmpuint (mlattr_tuple_type_get_n_types (tuple), ==, 3);
  assert_text (mlattr_tuple_type_get_nth_type (tuple, 1, NULL), "!x.y<1>");
  assert_refused (mlattr_tuple_type_get_nth_type (tuple, 3, &error), "index 3 is out of range");
  assert_text (mlattr_complex_type_get_element_type (types[0]), "f16");
  g_assert_cmpuint (mlattr_type_get_element_size (types[0]), ==, 4);
  g_assert_cmpstr (mlattr_opaque_type_get_dialect (types[1]), ==, "x");
  g_assert_true (bytes_contain (mlattr_opaque_type_get_body (types[1]), "y<1>", 4));
  g_assert_true (mlattr_vector_type_is_dimension_scalable (types[2], 0));
  g_assert_false (mlattr_vector_type_is_dimension_scalable (types[2], 1));
  g_assert_cmpint (mlattr_shaped_type_get_n_elements (types[2], NULL), ==, 6);
}

static void
test_refusals (void)
{
  g_autoptr (MlattrType) index = parse_type ("index"), tuple = parse_type ("tuple<>");
  g_autoptr (MlattrShapedType) huge = parse_type ("tensor<4294967296x4294967296xi8>"),
                               unknown = parse_type ("tensor<?xi8>");
  g_autoptr (MlattrAttribute) layout = parse_attribute ("strided<[1]>");

  assert_refused (mlattr_complex_type_new (index, &error),
                  "index is neither an integer nor a float type");
  assert_refused (
      mlattr_integer_type_new (MLATTR_MAX_INTEGER_WIDTH + 1, MLATTR_SIGNEDNESS_SIGNLESS, &error),
      "16777215");
  assert_refused (mlattr_ranked_tensor_type_new (LIST (-2), index, NULL, &error), "-2");
  assert_refused (mlattr_ranked_tensor_type_new (LIST (2), tuple, NULL, &error), "tuple<>");
  assert_refused (mlattr_vector_type_new (LIST (0), index, NULL, 0, &error), "positive");
  assert_refused (mlattr_memref_type_new (LIST (2, 2), index, layout, NULL, &error),
                  "the memref has 2");
  assert_refused (mlattr_tuple_type_new ((MlattrType *[]){ NULL }, 1, &error), "item 0");
  assert_refused (mlattr_shaped_type_get_n_elements (huge, &error) >= 0, "overflow");
  assert_refused (mlattr_shaped_type_get_n_elements (unknown, &error) >= 0, "static");
}

/* More types than the cache has slots, so that many meet in one. */
static void
test_cached_types_stay_apart (void)
{
  static const char *const forms[] = { "tensor<Nxi1>", "tensor<1xiN>", "tensor<*xiN>",
                                       "vector<iN>" };

  for (guint n = 1; n < 10000; n++)
    for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
      {
        g_autoptr (GString) text = g_string_new (forms[i]);
        g_autofree char *number = g_strdup_printf ("%u", n);

        g_string_replace (text, "N", number, 1);

        g_autoptr (MlattrType) type = parse_type (text->str);
        g_autofree char *printed = mlattr_type_to_string (type);
        g_assert_cmpstr (printed, ==, text->str);
      }
}

static gboolean
outlives_its_user (const char *text)
{
  GObject *type = parse_type (text);
  GWeakRef weak;

  g_weak_ref_init (&weak, type);
  g_object_unref (type);

  g_autoptr (GObject) left = g_weak_ref_get (&weak);
  g_weak_ref_clear (&weak);
  return left != NULL;
}

static void
test_the_cache_holds_no_data (void)
{
  g_assert_true (outlives_its_user ("tensor<2x3xf32>"));
  g_assert_false (outlives_its_user ("tensor<2x3xf32, [dense<[1, 2]> : tensor<2xi8>]>"));
}

static void
test_cached_types_are_no_repeats (void)
{
  g_autoptr (MlattrType) type = parse_type ("memref<1x1x1x1x1x1x1x1xvector<1x1x1x1x1x1x1x1xf32>>");
  gsize count = MLATTR_MAX_EXPANSION / 64;
  g_autofree MlattrType **members = g_new (MlattrType *, count);

  for (gsize i = 0; i < count; i++)
    members[i] = type;

  g_autoptr (MlattrTupleType) tuple = mlattr_tuple_type_new (members, count, NULL);
  g_assert_nonnull (tuple);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/types/constructors", test_constructors);
  g_test_add_func ("/types/getters", test_getters);
  g_test_add_func ("/types/refusals", test_refusals);
  g_test_add_func ("/types/cache/apart", test_cached_types_stay_apart);
  g_test_add_func ("/types/cache/no-data", test_the_cache_holds_no_data);
  g_test_add_func ("/types/cache/no-repeats", test_cached_types_are_no_repeats);
  return g_test_run ();
}
