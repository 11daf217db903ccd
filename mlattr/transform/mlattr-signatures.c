/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-signatures-private.h>

#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/transform/mlattr-selector-private.h>

MlattrProgram *
mlattr_document_copy_program (MlattrDocument *self, GError **error)
{
  if (mlattr_source_get_weights (self->source) != NULL)
    {
      mlattr_refuse_to_change_weights (error);
      return NULL;
    }

  g_autoptr (MlattrOperation) root = mlattr_document_get_root (self, error);
  return root != NULL ? mlattr_program_copy (mlattr_handle_resolve (root)->program) : NULL;
}

MlattrDocument *
mlattr_document_new_from_program (MlattrProgram *program, GError **error)
{
  return mlattr_document_new_from_operation (
      mlattr_program_get_handle (program, MLATTR_PART_OPERATION, program->root), error);
}

GHashTable *
mlattr_index_symbol_users (const MlattrProgram *program)
{
  GHashTable *index =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  g_autoptr (GPtrArray) symbols = g_ptr_array_new_with_free_func (g_free);

  for (MlattrWalk walk = mlattr_walk_new (program, program->root);
       mlattr_walk_next_operation (&walk);)
    {
      /* This one only says where to start, and fits any signature. */
      if (!mlattr_program_is_named (program, walk.operation, "onnx.EntryPoint"))
        mlattr_program_list_symbol_uses (program, walk.operation, symbols);

      while (symbols->len > 0)
        {
          g_autofree char *symbol = g_ptr_array_steal_index (symbols, symbols->len - 1);
          GArray *users = g_hash_table_lookup (index, symbol);

          if (users == NULL)
            g_hash_table_insert (index, g_strdup (symbol),
                                 users = g_array_new (FALSE, FALSE, sizeof (guint)));
          g_array_append_val (users, walk.operation);
        }
    }
  return index;
}

GArray *
mlattr_find_callers (GHashTable *symbol_users, const MlattrProgram *program, guint function)
{
  const char *symbol = mlattr_program_get_operation (program, function)->symbol;

  return symbol != NULL ? g_hash_table_lookup (symbol_users, symbol) : NULL;
}

gboolean
mlattr_check_no_callers (GHashTable *symbol_users,
                         const MlattrProgram *program,
                         guint function,
                         GError **error)
{
  GArray *callers = mlattr_find_callers (symbol_users, program, function);

  if (callers == NULL)
    return TRUE;

  g_autofree char *name =
      mlattr_quote (mlattr_program_get_operation (program, function)->symbol, -1);
  return mlattr_refuse_operation (
      program, g_array_index (callers, guint, 0), error,
      "it calls %s, whose type would change: cut that function out first", name);
}
