/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <tests/helpers.h>

#include <pthread.h>

static MlattrOperation *
new_operation (const char *name, MlattrSsaValue *operand, MlattrType *result)
{
  return mlattr_operation_new (name, &operand, operand != NULL, &result, result != NULL, NULL, NULL,
                               NULL);
}

static MlattrBlock *
add_body (MlattrOperation *operation)
{
  return mlattr_region_add_block (mlattr_operation_add_region (operation, NULL), NULL);
}

static void
assert_survives (MlattrOperation *root, guint n_operations)
{
  g_autofree char *text = mlattr_operation_to_text (root, TRUE, NULL);
  g_autoptr (MlattrOperation) parsed = mlattr_operation_parse (text, NULL);
  g_autoptr (GBytes) bytes = mlattr_operation_to_bytecode (parsed, MLATTR_BYTECODE_VERSION, NULL);
  g_autoptr (MlattrDocument) document = open_bytes (bytes);
  g_autoptr (MlattrOperation) read = mlattr_document_get_root (document, NULL);
  g_autoptr (GPtrArray) operations = mlattr_operation_walk (read);

  g_assert_cmpuint (operations->len, ==, n_operations);
}

static gpointer
build_deep_and_long (gpointer unused)
{
  g_autoptr (MlattrOperation) module = new_operation ("builtin.module", NULL, NULL);
  g_autoptr (MlattrType) i8 = parse_type ("i8");
  MlattrBlock *block = add_body (module);
  MlattrSsaValue *value = NULL;

  for (int i = 0; i < 40000; i++)
    {
      g_autoptr (MlattrOperation) operation = new_operation ("x.op", value, i < 20000 ? NULL : i8);

      g_assert_true (mlattr_block_append (block, operation, NULL));
      if (i < 20000)
        block = add_body (operation);
      else
        value = mlattr_operation_get_results (operation, &(gsize){ 0 })[0];
    }
  assert_survives (module, 40001);
  return NULL;
}

static void
test_deep_and_long_on_a_small_stack (void)
{
  pthread_attr_t attributes;
  pthread_t thread;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 256 << 10);
  g_assert_cmpint (pthread_create (&thread, &attributes, build_deep_and_long, NULL), ==, 0);
  pthread_join (thread, NULL);
}

static void
test_navigation (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("program.mlirbc");
  g_autoptr (MlattrOperation) root = mlattr_document_get_root (document, NULL);
  g_autoptr (GPtrArray) all = mlattr_operation_walk (root);
  MlattrOperation *three = all->pdata[9], *use = all->pdata[10], *branch = all->pdata[12];
  gsize count;
  MlattrSsaValue **operands = mlattr_operation_get_operands (use, &count);

  g_assert_cmpstr (mlattr_operation_get_name (use), ==, "x.use");
  g_assert_true (mlattr_ssa_value_get_operation (operands[0]) == all->pdata[11]);
  g_assert_true (mlattr_ssa_value_get_block (operands[1]) == mlattr_operation_get_block (use));
  assert_text (mlattr_ssa_value_get_location (operands[2]), "loc(\"a.py\":1:2)");
  g_assert_true (
      mlattr_region_get_operation (mlattr_block_get_region (mlattr_operation_get_block (use)))
      == three);
  assert_text (mlattr_ssa_value_get_value_type (mlattr_block_get_arguments (
                   mlattr_operation_get_successors (branch, &count)[0], &count)[0]),
               "index");
  assert_refused (mlattr_operation_add_region (three, &error), "frozen");
}

static void
test_opaque_operations (void)
{
  g_autoptr (MlattrDocument) document = open_sample ("affine.vhlo.mlirbc");
  g_autoptr (MlattrOperation) root = mlattr_document_get_root (document, NULL);
  g_autoptr (GPtrArray) all = mlattr_operation_walk (root);

  g_assert_false (mlattr_operation_is_opaque (root));
  g_assert_true (mlattr_operation_is_opaque (all->pdata[1]));
  assert_text (mlattr_operation_get_attribute (all->pdata[1], "sym_name"), "\"main\"");
  assert_refused (mlattr_operation_to_bytecode (all->pdata[1], 6, &error), "op1 'vhlo.func_v1'");

  g_autofree char *text = mlattr_operation_to_text (root, TRUE, NULL);
  g_assert_nonnull (strstr (text, "sym_name = #vhlo.string_v1<\"main\">"));
}

static void
test_wrong_trees (void)
{
  g_autoptr (MlattrType) i8 = parse_type ("i8");
  g_autoptr (MlattrOperation) outer = new_operation ("x.outer", NULL, NULL),
                              stray = new_operation ("x.stray", NULL, i8);
  g_autoptr (MlattrOperation) inner =
      new_operation ("x.inner", mlattr_operation_get_results (stray, &(gsize){ 0 })[0], NULL);
  MlattrBlock *body = add_body (outer);

  g_assert_true (mlattr_block_append (body, inner, NULL));
  assert_refused (mlattr_block_append (body, inner, &error), "in a block already");
  assert_refused (mlattr_block_append (add_body (inner), outer, &error), "contain itself");
  assert_refused (mlattr_operation_add_successor (inner, add_body (stray), &error), "successor");
  assert_refused (mlattr_operation_to_text (outer, TRUE, &error), "operation 'x.inner'");
  assert_refused (mlattr_operation_to_bytecode (stray, 6, &error), "results");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tree/deep-and-long-on-a-small-stack", test_deep_and_long_on_a_small_stack);
  g_test_add_func ("/tree/navigation", test_navigation);
  g_test_add_func ("/tree/opaque-operations", test_opaque_operations);
  g_test_add_func ("/tree/wrong-trees", test_wrong_trees);
  return g_test_run ();
}
