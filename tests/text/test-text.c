/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
test_samples (void)
{
  g_auto (GStrv) lines = read_sample_lines ("values.txt");

  for (char **line = lines; *line != NULL; line++)
    assert_new (parse_attribute (*line), *line);
}

static void
test_other_spellings (void)
{
  static const char *const cases[][2] = {
    { "dense<\"0x0501\"> : tensor<9xi1>",
      "dense<[true, false, true, false, false, false, false, false, true]> : tensor<9xi1>" },
    { "dense<\"0x010001\"> : tensor<3xi1>", "dense<[true, false, true]> : tensor<3xi1>" },
    { "dense<\"0x00FC010000000200\"> : tensor<2xtf32>",
      "dense<[1.000000e+00, 2.000000e+00]> : tensor<2xtf32>" },
    { "dense<\"0x00FC01000002\"> : tensor<2xtf32>",
      "dense<[1.000000e+00, 2.000000e+00]> : tensor<2xtf32>" },
    { "dense<\"0xF30C\"> : tensor<2xi4>", "dense<[3, -4]> : tensor<2xi4>" },
    { "dense<\"0x3412FFFF\"> : tensor<2xi16>", "dense<[4660, -1]> : tensor<2xi16>" },
    { "dense<[255, 1]> : tensor<2xi8>", "dense<[-1, 1]> : tensor<2xi8>" },
    { "dense<[(false, true), (true, true)]> : tensor<2xcomplex<i1>>",
      "dense<[(false,true), (true,true)]> : tensor<2xcomplex<i1>>" },
    { "dense<[0x7FA00001, -0.0]> : tensor<2xf32>",
      "dense<[0x7FA00001, -0.000000e+00]> : tensor<2xf32>" },
    { "dense<[4, // four\r\n 4]> : tensor<2xi8>", "dense<4> : tensor<2xi8>" },
    { "dense<[[], []]> : tensor<2x0xcomplex<f32>>", "dense<> : tensor<2x0xcomplex<f32>>" },
    { "sparse<[[3], [3]], [1, 2]> : tensor<4xi8>", "sparse<[[3], [3]], [1, 2]> : tensor<4xi8>" },
    { "sparse<[[1]], [(2, 3)]> : tensor<4xcomplex<i8>>",
      "sparse<1, (2,3)> : tensor<4xcomplex<i8>>" },
    { "0.7 : f32", "0.699999988 : f32" },
    { "- 2. : f16", "-2.000000e+00 : f16" },
    { "1234567.0 : f32", "0x4996B438 : f32" },
    { "1.00000005960464477539062500001 : f32", "1.000000e+00 : f32" },
    { "0.1 : f80", "0.100000000000000005551 : f80" },
    { "1.0e+400 : f80", "0x452FDA763FC8CB9FF9E6 : f80" },
    { "1.0e-60 : f32", "0.000000e+00 : f32" },
    { "0x10000000000000000 : i72", "18446744073709551616 : i72" },
    { "\"\\n\\t\\\"\" : none", "\"\\0A\\09\\22\"" },
    { "{b = 1, a = unit}", "{a, b = 1 : i64}" },
    { "#x<y>", "#x.y" },
    { "memref<2xf32, strided<[0], offset: 0>, 0>", "memref<2xf32, strided<[0]>>" },
    { "affine_map<(i)[n] -> (-i + n * -3 + -4)>", "affine_map<(d0)[s0] -> (-d0 - s0 * 3 - 4)>" },
    { "loc(fused[unknown, \"a\", fused[\"a\", \"b\"(unknown)]])", "loc(fused[\"a\", \"b\"])" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_new (parse_attribute (cases[i][0]), cases[i][1]);
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "[1,\n  2 3]", "line 2, column 5: expected ',' or ']', found '3'" },
    { "tensor<2xf32> x", "column 15: expected the end" },
    { "\"open", "to close the string" },
    { "\"\\q\"", "escape" },
    { "#nowhere", "the alias '#nowhere' is not defined" },
    { "!x.y<(>", "brackets" },
    { "dense<[1, 128]> : tensor<2xsi8>", "column 11" },
    { "dense<[1]> : tensor<2xi8>", "column 9" },
    { "dense<5> : tensor<2xcomplex<i8>>", "'('" },
    { "dense<5> : tensor<2xvector<2xi8>>", "string" },
    { "dense<\"0x01020304\"> : tensor<3xi16>", "takes 6 bytes" },
    { "dense<\"0x0G\"> : tensor<i8>", "hex digits" },
    { "dense<> : tensor<8589934592x8589934592xi8>", "overflow" },
    { "dense<1> : tensor<?xi8>", "static" },
    { "sparse<[[0]], [1]> : tensor<2xf32>", "expected a float" },
    { "sparse<[[2]], [1]> : tensor<2xi8>", "outside" },
    { "array<i1: 1>", "true" },
    { "array<index: 1>", "index" },
    { "4.0e38 : f32", "f32" },
    { "465.0 : f8E4M3FN", "f8E4M3FN" },
    { "-1.0 : f8E8M0FNU", "f8E8M0FNU" },
    { "0.0 : f8E8M0FNU", "f8E8M0FNU" },
    { "0x1FF : f8E5M2", "do not fit" },
    { "strided<[-9007199254740991]>", "-9007199254740991" },
    { "strided<[-9223372036854775808]>", "too large" },
    { "affine_map<(i, j) -> (i * j)>", "dimension" },
    { "affine_map<(i) -> (k)>", "k" },
    { "[distinct[0]<1>, distinct[0]<2>]", "another attribute" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (mlattr_attribute_parse (cases[i][0], &error), cases[i][1]);
}

static gpointer
make_tensor (GRand *random)
{
  static const char *const elements[] = { "i1",        "ui1",         "i3",          "si16",
                                          "i64",       "ui130",       "index",       "f4E2M1FN",
                                          "f8E8M0FNU", "f8E5M2FNUZ",  "bf16",        "f16",
                                          "tf32",      "f32",         "f64",         "f80",
                                          "f128",      "complex<i1>", "complex<f16>" };
  g_autoptr (MlattrType) element =
      parse_type (elements[g_rand_int (random) % G_N_ELEMENTS (elements)]);
  gint64 shape[] = { g_rand_int_range (random, 0, 16), g_rand_int_range (random, 1, 12), 1 };
  g_autoptr (MlattrRankedTensorType) type =
      mlattr_ranked_tensor_type_new (shape, g_rand_int_range (random, 0, 4), element, NULL, NULL);
  gsize size = mlattr_shaped_type_get_n_elements (MLATTR_SHAPED_TYPE (type), NULL)
               * mlattr_type_get_element_size (element);
  guint8 *data = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    data[i] = g_rand_int (random);

  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  g_autoptr (MlattrElementsAttr) dense = MLATTR_ELEMENTS_ATTR (
      mlattr_dense_elements_attr_new (MLATTR_SHAPED_TYPE (type), bytes, NULL));
  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (dense, NULL);

  gboolean has_zero = !MLATTR_IS_FLOAT_TYPE (element)
                      || mlattr_float_type_get_format (MLATTR_FLOAT_TYPE (element))
                             != MLATTR_FLOAT_FORMAT_F8E8M0FNU;

  return has_zero && g_rand_int (random) % 4 == 0
             ? (gpointer) mlattr_sparse_elements_attr_new_from_view (view, NULL, NULL)
             : g_steal_pointer (&dense);
}

static gpointer
make_string (GRand *random)
{
  guint32 bytes = g_rand_int (random);

  return mlattr_string_attr_new_from_data ((guint8 *) &bytes, g_rand_int_range (random, 1, 5), NULL,
                                           NULL);
}

static gpointer
make_value (GRand *random, char **samples, int depth)
{
  int choice = g_rand_int_range (random, 0, depth > 0 ? 6 : 4);

  if (choice < 2)
    return make_tensor (random);
  if (choice < 4)
    return choice == 2 ? make_string (random)
                       : parse_attribute (samples[g_rand_int (random) % g_strv_length (samples)]);

  g_autoptr (MlattrAttribute) first = make_value (random, samples, depth - 1),
                              second = make_value (random, samples, depth - 1);
  g_autoptr (MlattrStringAttr) key = make_string (random);

  return choice == 4
             ? (gpointer) mlattr_array_attr_new ((MlattrAttribute *[]){ first, second }, 2, NULL)
             : mlattr_dictionary_attr_new (&key, 1, &first, 1, NULL);
}

static void
test_random_round_trips (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_auto (GStrv) samples = read_sample_lines ("values.txt");

  for (int i = 0; i < 2000; i++)
    {
      g_autoptr (MlattrAttribute) value = make_value (random, samples, 3);
      g_autofree char *text = mlattr_attribute_to_string (value);
      g_autoptr (MlattrAttribute) parsed = parse_attribute (text);
      g_autoptr (GBytes) bytes = mlattr_attribute_to_bytecode (value, NULL);

      if (!mlattr_immutable_equal (MLATTR_IMMUTABLE (parsed), MLATTR_IMMUTABLE (value)))
        g_error ("this parses to another value: %s", text);
      g_assert_cmpuint (mlattr_immutable_hash (MLATTR_IMMUTABLE (parsed)), ==,
                        mlattr_immutable_hash (MLATTR_IMMUTABLE (value)));
      assert_new (mlattr_attribute_from_bytecode (bytes, NULL), text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/text/samples", test_samples);
  g_test_add_func ("/text/other-spellings", test_other_spellings);
  g_test_add_func ("/text/errors", test_errors);
  g_test_add_func ("/text/random-round-trips", test_random_round_trips);
  return g_test_run ();
}
