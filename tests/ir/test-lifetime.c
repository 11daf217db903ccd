/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A reference to any handle keeps the whole program, and the last one frees it. */

#include "../helpers.h"

#define PROGRAM                                                                                    \
  "func.func @f(%x: i8) -> i8 {\n"                                                                 \
  "  %a, %b = \"x.pair\"(%x, %x) ({ ^bb0(%y: i8): \"x.use\"(%y, %x) : (i8, i8) -> () }, {})\n"     \
  "    : (i8, i8) -> (i8, i8)\n"                                                                   \
  "  return %a : i8\n"                                                                             \
  "}\n"                                                                                            \
  "func.func private @g()\n"

static void
add_all (GPtrArray *nodes, gconstpointer items, gsize count)
{
  for (gsize i = 0; i < count; i++)
    g_ptr_array_add (nodes, ((const gpointer *) items)[i]);
}

/* Borrowed, with the root first. */
static GPtrArray *
list_nodes (MlattrOperation *root)
{
  GPtrArray *nodes = g_ptr_array_new ();
  gconstpointer items;
  gsize count;

  g_ptr_array_add (nodes, root);
  for (guint i = 0; i < nodes->len; i++)
    {
      gpointer node = nodes->pdata[i];

      if (MLATTR_IS_OPERATION (node))
        {
          items = mlattr_operation_get_results (node, &count);
          add_all (nodes, items, count);
          items = mlattr_operation_get_regions (node, &count);
          add_all (nodes, items, count);
        }
      else if (MLATTR_IS_REGION (node))
        {
          items = mlattr_region_get_blocks (node, &count);
          add_all (nodes, items, count);
        }
      else if (MLATTR_IS_BLOCK (node))
        {
          items = mlattr_block_get_arguments (node, &count);
          add_all (nodes, items, count);
          items = mlattr_block_get_operations (node, &count);
          add_all (nodes, items, count);
        }
    }
  return nodes;
}

static void
count_death (gpointer counter, GObject *gone)
{
  g_atomic_int_inc ((gint *) counter);
}

static void
watch (GPtrArray *nodes, gint *n_dead)
{
  for (guint i = 0; i < nodes->len; i++)
    g_object_weak_ref (nodes->pdata[i], count_death, n_dead);
}

static void
test_any_order (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (guint round = 0; round < 500; round++)
    {
      MlattrOperation *root = mlattr_operation_parse (PROGRAM, NULL);
      g_autoptr (GPtrArray) nodes = list_nodes (root);
      g_autoptr (GPtrArray) held = g_ptr_array_new_with_free_func (g_object_unref);
      gint n_dead = 0;

      watch (nodes, &n_dead);
      g_ptr_array_add (held, root);
      for (guint step = 0; held->len > 0; step++)
        {
          g_assert_cmpint (n_dead, ==, 0);
          if (step < 40 && (step < 2 || g_rand_boolean (rand)))
            g_ptr_array_add (held,
                             g_object_ref (nodes->pdata[g_rand_int_range (rand, 0, nodes->len)]));
          else
            g_ptr_array_remove_index (held, g_rand_int_range (rand, 0, held->len));
        }
      g_assert_cmpint (n_dead, ==, nodes->len);
    }
}

static void
test_joined_trees (void)
{
  MlattrOperation *outer = mlattr_operation_parse ("", NULL);
  MlattrOperation *inner = mlattr_operation_parse (PROGRAM, NULL);
  g_autoptr (GPtrArray) outer_nodes = list_nodes (outer);
  g_autoptr (GPtrArray) inner_nodes = list_nodes (inner);
  MlattrBlock *block = g_object_ref (outer_nodes->pdata[outer_nodes->len - 1]);
  gpointer leaf = g_object_ref (inner_nodes->pdata[inner_nodes->len - 1]);
  gint n_dead = 0;

  watch (outer_nodes, &n_dead);
  watch (inner_nodes, &n_dead);
  g_object_unref (outer);
  g_object_unref (inner);
  g_assert_true (mlattr_block_append (block, inner, NULL));

  g_object_unref (block);
  g_assert_cmpint (n_dead, ==, 0);
  g_object_unref (leaf);
  g_assert_cmpint (n_dead, ==, outer_nodes->len + inner_nodes->len);
}

static void
test_read_root_stands_alone (void)
{
  g_autoptr (MlattrOperation) parsed = mlattr_operation_parse ("module {}", NULL);
  g_autoptr (GBytes) bytecode = mlattr_operation_to_bytecode (parsed, 6, NULL);
  g_autoptr (MlattrDocument) document = open_bytes (bytecode);
  g_autoptr (MlattrOperation) read = mlattr_document_get_root (document, NULL);

  g_assert_null (mlattr_operation_get_block (parsed));
  g_assert_null (mlattr_operation_get_block (read));
}

/* The parser drops the region in which a declaration named its arguments. */
static void
test_dropped_region (void)
{
  g_autoptr (MlattrOperation) root = mlattr_operation_parse ("func.func private @g(%x: i8)", NULL);
  g_autoptr (GPtrArray) nodes = list_nodes (root);
  gint n_dead = 0;

  watch (nodes, &n_dead);
  g_clear_object (&root);
  g_assert_cmpint (n_dead, ==, nodes->len);
  assert_refused (mlattr_operation_parse (
                      "module { func.func private @g() func.func @f() { return ^a; } }", &error),
                  "'^a' is used but not defined");
}

static gpointer
release_all (gpointer nodes)
{
  g_ptr_array_unref (nodes);
  return NULL;
}

static void
test_threads_let_go (void)
{
  for (guint round = 0; round < 100; round++)
    {
      MlattrOperation *root = mlattr_operation_parse (PROGRAM, NULL);
      g_autoptr (GPtrArray) nodes = list_nodes (root);
      GThread *threads[3];
      gint n_dead = 0;

      watch (nodes, &n_dead);
      for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
        {
          GPtrArray *held = g_ptr_array_copy (nodes, (GCopyFunc) (GCallback) g_object_ref, NULL);

          g_ptr_array_set_free_func (held, g_object_unref);
          threads[i] = g_thread_new (NULL, release_all, held);
        }
      g_object_unref (root);
      for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
        g_thread_join (threads[i]);
      g_assert_cmpint (n_dead, ==, nodes->len);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lifetime/any-order", test_any_order);
  g_test_add_func ("/lifetime/joined-trees", test_joined_trees);
  g_test_add_func ("/lifetime/read-root-stands-alone", test_read_root_stands_alone);
  g_test_add_func ("/lifetime/threads-let-go", test_threads_let_go);
  g_test_add_func ("/lifetime/dropped-region", test_dropped_region);
  return g_test_run ();
}
