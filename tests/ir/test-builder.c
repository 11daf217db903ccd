/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

static MlattrSsaValue *
add_constant (MlattrBuilder *builder, const char *text, GError **error)
{
  g_autoptr (MlattrAttribute) value = parse_attribute (text);

  return mlattr_builder_add_constant (builder, value, error);
}

static MlattrSsaValue *
add_alloc (MlattrBuilder *builder, const char *text, GError **error)
{
  g_autoptr (MlattrMemRefType) type = parse_type (text);

  return mlattr_builder_add_alloc (builder, type, NULL, 0, error);
}

static MlattrSsaValue **
begin_function (MlattrBuilder *builder, const char *name, const char *text, GError **error)
{
  g_autoptr (MlattrFunctionType) type = parse_type (text);
  MlattrBlock *block = mlattr_builder_begin_function (builder, name, type, error);

  return block != NULL ? mlattr_block_get_arguments (block, &(gsize){ 0 }) : NULL;
}

static void
test_subviews (void)
{
  g_autoptr (MlattrBuilder) builder = mlattr_builder_new (NULL, NULL);
  MlattrSsaValue *n = begin_function (builder, "f", "(index) -> ()", NULL)[0],
                 *memory = add_alloc (builder, "memref<10x10xi32>", NULL);
  g_autoptr (MlattrMemRefType) row = parse_type ("memref<?xi32, strided<[1], offset: 20>>");

  mlattr_builder_add_subview (builder, memory, LIST (1, 1), LIST (3, 3), LIST (1, 1), NULL, 0, NULL,
                              NULL);
  mlattr_builder_add_subview (
      builder, memory, LIST (MLATTR_DYNAMIC, 0), LIST (1, MLATTR_DYNAMIC), LIST (1, 1),
      (MlattrSsaValue *[]){ add_constant (builder, "2 : i32", NULL), n }, 2, row, NULL);
  g_assert_true (mlattr_builder_end_function (builder, NULL, 0, NULL));

  g_autofree char *text =
      mlattr_operation_to_text (mlattr_builder_get_module (builder), FALSE, NULL);
  g_assert_cmpstr (text, ==,
                   "module {\n"
                   "  func.func @f(%arg0: index) {\n"
                   "    %alloc = memref.alloc() : memref<10x10xi32>\n"
                   "    %subview = memref.subview %alloc[1, 1] [3, 3] [1, 1] : memref<10x10xi32> "
                   "to memref<3x3xi32, strided<[10, 1], offset: 11>>\n"
                   "    %c2_i32 = arith.constant 2 : i32\n"
                   "    %subview_0 = memref.subview %alloc[2, 0] [1, %arg0] [1, 1] : "
                   "memref<10x10xi32> to memref<?xi32, strided<[1], offset: 20>>\n"
                   "    return\n"
                   "  }\n"
                   "}\n");
}

static void
test_refusals (void)
{
  g_autoptr (MlattrBuilder) builder = mlattr_builder_new ("m", NULL);
  MlattrSsaValue *outside = add_alloc (builder, "memref<4xi8>", NULL);
  MlattrSsaValue *number = begin_function (builder, "f", "(i32) -> f32", NULL)[0],
                 *memory = add_alloc (builder, "memref<4xi8>", NULL);
  g_autoptr (MlattrMemRefType) plain = parse_type ("memref<2xi8>");
  g_autoptr (MlattrElementsAttr) three = parse_attribute ("dense<1> : tensor<3xi8>");

  assert_refused (begin_function (builder, "g", "() -> ()", &error), "still open");
  assert_refused (add_constant (builder, "1 : ui8", &error), "signless");
  assert_refused (add_constant (builder, "\"text\"", &error), "not an integer");
  assert_refused (add_alloc (builder, "memref<?xi8, strided<[?]>>", &error),
                  "expected 2 dynamic values");
  assert_refused (mlattr_builder_add_global (builder, "f", plain, NULL, FALSE, &error),
                  "symbol of the module already");
  assert_refused (mlattr_builder_add_global (builder, "g", plain, three, FALSE, &error),
                  "tensor<2xi8>, found tensor<3xi8>");
  assert_refused (mlattr_builder_add_get_global (builder, "f", &error), "no global 'f'");
  assert_refused (mlattr_builder_add_subview (builder, outside, LIST (0), LIST (2), LIST (1), NULL,
                                              0, NULL, &error),
                  "outside the function");
  assert_refused (mlattr_builder_add_subview (builder, memory, LIST (MLATTR_DYNAMIC), LIST (2),
                                              LIST (1), &number, 1, NULL, &error),
                  "must be an index");
  assert_refused (mlattr_builder_add_subview (builder, memory, LIST (1), LIST (2), LIST (1), NULL,
                                              0, plain, &error),
                  "offset: 1");
  assert_refused (mlattr_builder_add_subview (builder, memory, LIST (4), LIST (0), LIST (1), NULL,
                                              0, NULL, &error),
                  "empty slice");
  assert_refused (mlattr_builder_end_function (builder, &number, 1, &error), "do not match");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/builder/subviews", test_subviews);
  g_test_add_func ("/builder/refusals", test_refusals);
  return g_test_run ();
}
