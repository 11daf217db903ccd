/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
test_flaws (void)
{
  static const struct
  {
    const char *value;
    MlattrFlaws flaws;
  } cases[] = {
    { "dense<[1., 0.]> : tensor<2xf16>", MLATTR_FLAWS_NONE },
    { "dense<[1., 0x7E00]> : tensor<2xf16>", MLATTR_FLAWS_NAN },
    { "dense<[0xFC00, 0x7E00]> : tensor<2xf16>", MLATTR_FLAWS_NAN | MLATTR_FLAWS_INFINITY },
    { "sparse<[[5]], [0x7C00]> : tensor<1000000000000xf16>", MLATTR_FLAWS_INFINITY },
    { "dense<[0., -0.]> : tensor<2xf16>", MLATTR_FLAWS_ALL_ZERO },
    { "dense<0> : tensor<17xi8>", MLATTR_FLAWS_ALL_ZERO },
    { "dense<0> : tensor<16xi64>", MLATTR_FLAWS_NONE },
    { "dense<0x7E00> : tensor<f16>", MLATTR_FLAWS_NAN },
    { "dense<0xFC00> : tensor<f16>", MLATTR_FLAWS_NONE },
    { "dense<0.> : tensor<1xf16>", MLATTR_FLAWS_NONE },
    { "dense<> : tensor<0xf16>", MLATTR_FLAWS_NONE },
    { "dense<\"\"> : tensor<99x!tf.string>", MLATTR_FLAWS_NONE },
    { "dense_resource<gone> : tensor<2xf16>", MLATTR_FLAWS_NONE },
  };
  MlattrFlaws flaws;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat ("#a = ", cases[i].value, NULL);
      g_autoptr (MlattrDocument) document = open_text (text);
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, 0, NULL);

      g_test_message ("%s", text);
      g_assert_true (mlattr_constant_find_flaws (constant, &flaws, NULL, NULL));
      g_assert_cmpint (flaws, ==, cases[i].flaws);
    }

  g_autoptr (MlattrDocument) damaged = open_text ("#a = dense<[1, 2, 3]> : tensor<2xi8>");
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (damaged, 0, NULL);
  assert_refused (mlattr_constant_find_flaws (constant, &flaws, NULL, &error), "'a'");
}

static void
test_flaws_are_of_real_values (void)
{
  g_autoptr (MlattrDocument) document =
      open_text ("%0 = \"tfl.pseudo_qconst\"() {value = dense<5> : tensor<20xi8>}"
                 " : () -> tensor<20x!quant.uniform<i8:f32, 0.5:5>>");
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, 0, NULL);
  MlattrFlaws flaws;

  g_assert_true (mlattr_constant_find_flaws (constant, &flaws, NULL, NULL));
  g_assert_cmpint (flaws, ==, MLATTR_FLAWS_ALL_ZERO);
}

static void
assert_layer (const char *text, const char *expected)
{
  g_autoptr (MlattrDocument) document = open_text (text);
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, 0, NULL);
  g_autofree char *layer = mlattr_constant_guess_layer (constant);

  g_assert_cmpstr (layer, ==, expected);
}

static void
test_layers (void)
{
  static const char *const by_name[][2] = {
    { "model.h.11.attn.c_proj.weight", "model.h.11" },
    { "layer4.0.conv1.weight", "layer4" },
    { "dense_1/kernel:0", "dense_1" },
    { "head.fc.bias", "head.fc" },
    { "embedding", NULL },
    { ".bias", NULL },
    { "__auto.constant_512_512_3_3_torch.float32$1", NULL },
    { "torch_tensor_64_torch.float32_7", NULL },
    { "my_torch.fc.bias", "my_torch.fc" },
  };
  static const char *const by_location[][2] = {
    { "\"net/Dense_1/dot_general\"", "net/Dense_1" },
    { "\"lib/python3/net.py\":7:2", NULL },
    { "unknown", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (by_name); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("memref.global @\"%s\" : memref<2xi8> = dense<[1, 2]>", by_name[i][0]);

      assert_layer (text, by_name[i][1]);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (by_location); i++)
    {
      g_autofree char *text = g_strdup_printf ("%%0 = arith.constant dense<[1, 2]> : tensor<2xi8>\n"
                                               "\"a.first\"(%%0) : (tensor<2xi8>) -> ()\n"
                                               "\"a.second\"(%%0) : (tensor<2xi8>) -> () loc(%s)",
                                               by_location[i][0]);

      assert_layer (text, by_location[i][1]);
    }

  assert_layer ("%0 = arith.constant dense<[1, 2]> : tensor<2xi8>\n"
                "%1 = tensor.cast %0 : tensor<2xi8> to tensor<?xi8> loc(\"net/cast\")\n"
                "\"a.use\"(%1) : (tensor<?xi8>) -> () loc(\"net/Dense_1/dot\")",
                "net/Dense_1");
}

/* The result is `first own: line|line`. */
static char *
quote (MlattrDocument *document, guint index, guint n_around)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MlattrProgramText) text = mlattr_program_text_new (document, NULL, NULL);
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, index, NULL);
  guint64 first, own;
  g_auto (GStrv) lines = mlattr_program_text_quote (text, constant, n_around, &first, &own, &error);

  g_assert_no_error (error);

  g_autofree char *joined = g_strjoinv ("|", lines);
  return g_strdup_printf ("%d %d: %s", (int) first, (int) own, joined);
}

static void
test_quote_text (void)
{
  g_autoptr (MlattrDocument) document =
      open_text ("\xef\xbb\xbf// \x1b\xff\r\n\t#a = dense<1> : tensor<i8>\r\n\n// four\n"
                 "#b = dense<2> : tensor<i8>");
  g_autofree char *a = quote (document, 0, 2), *b = quote (document, 1, 1);

  g_assert_cmpstr (a, ==, "1 2: // \\1B\\FF| #a = dense<1> : tensor<i8>||// four");
  g_assert_cmpstr (b, ==, "4 5: // four|#b = dense<2> : tensor<i8>");
}

static void
test_quote_long_line (void)
{
  g_autofree char *text = nest ("é", "", "é", 100000);
  g_autofree char *line = g_strconcat ("#ab = dense<\"", text, "\"> : tensor<!a.string>", NULL);
  g_autoptr (MlattrDocument) document = open_text (line);
  g_autofree char *quoted = quote (document, 0, 0);

  g_assert_cmpuint (strlen (quoted), <, 260);
  g_assert_true (g_str_has_prefix (quoted, "1 1: #ab = dense<\"éé"));
  g_assert_nonnull (strstr (quoted, "é…é"));
  g_assert_true (g_str_has_suffix (quoted, "é\"> : tensor<!a.string>"));
}

static void
test_quote_bytecode (void)
{
  g_autoptr (MlattrOperation) module =
      mlattr_operation_parse ("\"a.outer\"() ({\n"
                              "  \"a.inner\"() {v = dense<[3, 4]> : tensor<2xi8>} : () -> ()\n"
                              "  \"a.inner\"() {v = dense<[5, 6]> : tensor<2xi8>} : () -> ()\n"
                              "}) {v = dense<[1, 2]> : tensor<2xi8>} : () -> ()",
                              NULL);
  g_autoptr (GBytes) bytes = mlattr_operation_to_bytecode (module, 6, NULL);
  g_autoptr (MlattrDocument) document = open_bytes (bytes);

  g_assert_cmpuint (mlattr_document_get_n_constants (document), ==, 3);
  for (guint i = 0; i < 3; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);
      g_autoptr (MlattrElementsAttr) value = mlattr_constant_get_value (constant, NULL);
      g_autofree char *literal = mlattr_attribute_to_string (MLATTR_ATTRIBUTE (value));

      g_assert_true (
          mlattr_document_strip (document, mlattr_constant_get_name (constant), TRUE, NULL));

      g_autofree char *quoted = quote (document, i, 0);
      g_assert_nonnull (strstr (quoted, literal));
    }
}

static void
test_quote_stranger (void)
{
  g_autoptr (MlattrDocument) one = open_text ("module {}");
  g_autoptr (MlattrDocument) other = open_text ("#a = dense<1> : tensor<i8>");
  g_autoptr (MlattrProgramText) text = mlattr_program_text_new (one, NULL, NULL);
  g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (other, 0, NULL);
  guint64 first, own;

  assert_refused (mlattr_program_text_quote (text, constant, 1, &first, &own, &error), "another");

  g_autoptr (MlattrDocument) weights = open_sample ("weights.safetensors");
  assert_refused (mlattr_program_text_new (weights, NULL, &error), "no program");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/explaining/flaws", test_flaws);
  g_test_add_func ("/explaining/flaws-are-of-real-values", test_flaws_are_of_real_values);
  g_test_add_func ("/explaining/layers", test_layers);
  g_test_add_func ("/explaining/quote-text", test_quote_text);
  g_test_add_func ("/explaining/quote-long-line", test_quote_long_line);
  g_test_add_func ("/explaining/quote-bytecode", test_quote_bytecode);
  g_test_add_func ("/explaining/quote-stranger", test_quote_stranger);
  return g_test_run ();
}
