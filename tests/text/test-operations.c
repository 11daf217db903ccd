/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static void
assert_reprinted (const char *text, gboolean generic, const char *expected)
{
  GError *error = NULL;
  g_autoptr (MlattrOperation) module = mlattr_operation_parse (text, &error);

  g_assert_no_error (error);

  g_autofree char *printed = mlattr_operation_to_text (module, generic, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (printed, ==, expected);
}

static void
test_forms (void)
{
  static const char custom[] = "module {\n"
                               "  func.func @f(%arg0: i1) -> i8 {\n"
                               "    %c7_i8 = arith.constant 7 : i8\n"
                               "    %c7_i8_0 = arith.constant 7 : i8\n"
                               "    return %c7_i8_0 : i8\n"
                               "  }\n"
                               "}\n";
  static const char generic[] =
      "\"builtin.module\"() ({\n"
      "  \"func.func\"() <{function_type = (i1) -> i8, sym_name = \"f\"}> ({\n"
      "  ^bb0(%arg0: i1):\n"
      "    %0 = \"arith.constant\"() <{value = 7 : i8}> : () -> i8\n"
      "    %1 = \"arith.constant\"() <{value = 7 : i8}> : () -> i8\n"
      "    \"func.return\"(%1) : (i8) -> ()\n"
      "  }) : () -> ()\n"
      "}) : () -> ()\n";

  assert_reprinted (custom, TRUE, generic);
  assert_reprinted (generic, FALSE, custom);
}

static void
test_odd_operations_stay_generic (void)
{
  static const char text[] =
      "module {\n"
      "  %cst = \"arith.constant\"() <{value = 1.000000e+00 : f32}> : () -> i8\n"
      "  \"memref.global\"() <{sym_name = \"g\", type = i8}> : () -> ()\n"
      "  \"func.return\"() : () -> ()\n"
      "}\n";

  assert_reprinted (text, FALSE, text);
}

static void
test_aliases_and_resources (void)
{
  assert_reprinted (
      "#a = affine_map<(i) -> (i)>\n!t = tensor<1xi8>\n"
      "\"x.op\"() {m = #x.in<#a, \"#a\">, n = #a, r = dense_resource<k> : !t} : () -> () "
      "loc(#late)\n"
      "#late = loc(\"f\":1:2)\n{-# dialect_resources: {builtin: {k: \"0x0800000005\"}} #-}",
      FALSE,
      "#map = affine_map<(d0) -> (d0)>\n"
      "#loc = loc(\"f\":1:2)\n"
      "module {\n"
      "  \"x.op\"() {m = #x.in<affine_map<(d0) -> (d0)>, \"#a\">, n = #map, r = dense_resource<k> "
      ": tensor<1xi8>} : () -> () loc(#loc)\n"
      "} loc(unknown)\n\n"
      "{-#\n  dialect_resources: {\n    builtin: {\n      k: \"0x0800000005\"\n    }\n  }\n#-}\n");
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "module {\n  %0 = arith.addi %a, %b : i8\n}", "line 2, column 8: operation 'arith.addi'" },
    { "x.op", "mlir-opt --mlir-print-op-generic" },
    { "\"x.op\"(%a) : (i8) -> ()", "column 8: '%a' is used but not defined" },
    { "%a = \"x.op\"() : () -> i8\n%a = \"x.op\"() : () -> i8",
      "line 2, column 1: '%a' is defined twice" },
    { "%a = \"x.op\"() : () -> i8\n\"x.op\"(%a) : (f32) -> ()",
      "has the type f32 here and i8 where it is defined" },
    { "%a:2 = \"x.op\"() : () -> i8", "1 results, and names for 2" },
    { "\"x.op\"() : (i8) -> ()", "0 operands" },
    { "\"x.op\"() : i8", "function type" },
    { "\"x.op\"() ({ \"x.br\"()[^b] : () -> () }) : () -> ()", "'^b' is used but not defined" },
    { "\"x.op\"() ({ ^b: ^b: }) : () -> ()", "defined twice" },
    { "#a = 1\n#a = 2\n", "defined twice" },
    { "memref.global @g : i8", "memref type" },
    { "module {", "expected '}'" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (mlattr_operation_parse (cases[i][0], &error), cases[i][1]);
}

static MlattrOperation *
parse_with_blob (const char *hex)
{
  g_autofree char *text =
      g_strconcat ("module attributes {x.a = dense_resource<k> : tensor<i8>} {}\n"
                   "{-# dialect_resources: {builtin: {k: \"0x01000000",
                   hex, "\"}} #-}", NULL);

  return mlattr_operation_parse (text, NULL);
}

static void
test_two_blobs_of_one_key (void)
{
  g_autoptr (MlattrOperation) outer = parse_with_blob ("01"), inner = parse_with_blob ("02");
  MlattrRegion *region = mlattr_operation_get_regions (outer, &(gsize){ 0 })[0];

  g_assert_true (
      mlattr_block_append (mlattr_region_get_blocks (region, &(gsize){ 0 })[0], inner, NULL));
  assert_refused (mlattr_operation_to_text (outer, FALSE, &error), "two resources");
  assert_refused (mlattr_operation_to_bytecode (outer, MLATTR_BYTECODE_VERSION, &error),
                  "two resources");
}

static void
test_unfaithful_output (void)
{
  static const char *const cases[][2] = {
    { "\"x.op\"() {a = #x.in<dense_resource<k> : tensor<i8>>} : () -> ()", "lose its identity" },
    { "module {}\n{-# external_resources: {tool: {flag: true}} #-}",
      "resources of a dialect or tool" },
    { "module {}\n// -----\nmodule {}", "several chunks" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (MlattrOperation) module = mlattr_operation_parse (cases[i][0], NULL);

      assert_refused (mlattr_operation_to_text (module, FALSE, &error), cases[i][1]);
      assert_refused (mlattr_operation_to_bytecode (module, MLATTR_BYTECODE_VERSION, &error),
                      cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/operations/forms", test_forms);
  g_test_add_func ("/operations/odd-operations-stay-generic", test_odd_operations_stay_generic);
  g_test_add_func ("/operations/aliases-and-resources", test_aliases_and_resources);
  g_test_add_func ("/operations/errors", test_errors);
  g_test_add_func ("/operations/unfaithful-output", test_unfaithful_output);
  g_test_add_func ("/operations/two-blobs-of-one-key", test_two_blobs_of_one_key);
  return g_test_run ();
}
