/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
test_nesting (void)
{
  static const char *const shapes[][3] = { { "[", "", "]" },
                                           { "{a = ", "1", "}" },
                                           { "tuple<", "", ">" },
                                           { "() -> (", "i1", ")" },
                                           { "distinct[0]<", "", ">" } };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autofree char *text = nest (shapes[i][0], shapes[i][1], shapes[i][2], 50000);
      assert_refused (mlattr_attribute_parse (text, &error), "limit of 256");
    }

  g_autofree char *allowed = nest ("[", "", "]", MLATTR_MAX_NESTING),
                  *sum = nest ("(", "d0", ")", 50000),
                  *chain = nest ("", "d0", " mod 7 + d1", 50000);
  assert_new (parse_attribute (allowed), allowed);
  assert_refused (mlattr_affine_expr_parse (sum, &error), "limit of 256");
  assert_refused (mlattr_affine_expr_parse (chain, &error), "limit of 256");
}

static void
test_rank_and_width (void)
{
  g_autofree char *sizes = nest ("1x", "i8", "", MLATTR_MAX_RANK + 1),
                  *tensor = g_strconcat ("tensor<", sizes, ">", NULL);
  g_autofree char *list = nest ("[", "1", "]", 50000),
                  *literal = g_strconcat ("dense<", list, "> : tensor<1xi8>", NULL);

  assert_refused (mlattr_type_parse (tensor, &error), "64");
  assert_refused (mlattr_attribute_parse (literal, &error), "line 1");
  assert_refused (mlattr_type_parse ("i16777216", &error), "16777215");
  assert_refused (mlattr_attribute_parse ("dense<1> : tensor<2xi4097>", &error), "4096");
}

static void
test_alias_expansion (void)
{
  static const char *const openings[] = { "[", "#x.y<[" }, *const closings[] = { "]", "]>" };

  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    {
      g_autoptr (GString) text = g_string_new ("#a0 = 1\n");

      for (int level = 0; level < 60; level++)
        g_string_append_printf (text, "#a%d = %s#a%d, #a%d%s\n", level + 1, openings[i], level,
                                level, closings[i]);
      g_string_append (text, "\"x.op\"() {a = #a60} : () -> ()");
      assert_refused (mlattr_operation_parse (text->str, &error), "67108864");
    }
}

static void
test_shared_values_print_once (void)
{
  g_autofree char *items = nest ("1, ", "1", "", 5000),
                  *users = nest ("\"x.op\"() {a = #a} : () -> ()\n", "", "", 5000);
  g_autofree char *text = g_strconcat ("#a = [", items, "]\n", users, NULL);
  g_autoptr (MlattrOperation) module = mlattr_operation_parse (text, NULL);
  g_autofree char *printed = mlattr_operation_to_text (module, TRUE, NULL);

  g_assert_cmpuint (strlen (printed), <, 2 * strlen (text));
}

static void
test_literals_nested_in_types (void)
{
  g_autofree char *text = nest ("dense<1> : tensor<1x!x.y<", "", ">>", 50000);
  g_autoptr (MlattrDocument) document = open_text (text);
  g_autoptr (MlattrConstant) late = mlattr_document_get_constant (document, 100, NULL);

  assert_refused (mlattr_constant_check (late, &error), "limit of 16");
}

static void
test_a_long_name_is_read_once (void)
{
  g_autofree char *name = nest ("n", "", "", 1000000),
                  *literals = nest ("dense<1> : tensor<i8>, ", "", "", 20000);
  g_autofree char *text = g_strconcat ("x.op @", name, " [", literals, "]", NULL);
  g_autoptr (MlattrDocument) document = open_text (text);
  g_autoptr (MlattrConstant) last = mlattr_document_get_constant (document, 19999, NULL);

  g_assert_cmpstr (mlattr_constant_get_name (last) + 1023, ==, "n#20000");
}

static gsize
get_resident_pages (void)
{
  g_autofree char *numbers = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &numbers, NULL, NULL));
  return g_ascii_strtoull (strchr (numbers, ' '), NULL, 10);
}

static void
test_memory_comes_back (void)
{
  gint32 *numbers = g_new0 (gint32, 1 << 20);
  g_autoptr (GBytes) bytes = g_bytes_new_take (numbers, 4 << 20);
  g_autoptr (MlattrType) i32 = parse_type ("i32");
  g_autoptr (MlattrView) source = mlattr_view_new_contiguous (bytes, i32, LIST (1024, 1024), NULL);
  g_autoptr (MlattrView) flipped =
      mlattr_view_subview (source, LIST (1023, 0), LIST (1024, 1024), LIST (-1, 1), NULL);
  gsize before = get_resident_pages ();

  for (int i = 0; i < 1000; i++)
    {
      numbers[(1 << 20) - 1] = 1 + i;

      g_autoptr (MlattrDenseElementsAttr) tensor =
          mlattr_dense_elements_attr_new_from_view (flipped, NULL, NULL);
      g_assert_cmpuint (g_bytes_get_size (mlattr_dense_elements_attr_get_raw_data (tensor)), ==,
                        4 << 20);
    }
  g_assert_cmpuint (get_resident_pages (), <, before + (32 << 20) / sysconf (_SC_PAGESIZE));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/limits/nesting", test_nesting);
  g_test_add_func ("/limits/rank-and-width", test_rank_and_width);
  g_test_add_func ("/limits/alias-expansion", test_alias_expansion);
  g_test_add_func ("/limits/shared-values-print-once", test_shared_values_print_once);
  g_test_add_func ("/limits/literals-nested-in-types", test_literals_nested_in_types);
  g_test_add_func ("/limits/a-long-name-is-read-once", test_a_long_name_is_read_once);
  g_test_add_func ("/limits/memory-comes-back", test_memory_comes_back);
  return g_test_run ();
}
