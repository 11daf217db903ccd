/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-signatures-private.h>

#include <mlattr/bytecode/mlattr-opaque-references-private.h>
#include <mlattr/bytecode/program/mlattr-bytecode-file-private.h>
#include <mlattr/document/mlattr-document-io.h>
#include <mlattr/document/mlattr-document-private.h>
#include <mlattr/formats/mlattr-weights-source-private.h>
#include <mlattr/ir/mlattr-handle-private.h>
#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>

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

MlattrOperation *
mlattr_program_dup_root (MlattrProgram *program)
{
  return g_object_ref (mlattr_program_get_handle (program, MLATTR_PART_OPERATION, program->root));
}

static void
add_user (GHashTable *index, const char *symbol, guint user)
{
  GArray *users = g_hash_table_lookup (index, symbol);

  if (users == NULL)
    g_hash_table_insert (index, g_strdup (symbol),
                         users = g_array_new (FALSE, FALSE, sizeof (guint)));
  g_array_append_val (users, user);
}

/* `onnx.EntryPoint` only says which function to start at, so it is valid with any signature. */
static gboolean
counts_as_user (const MlattrProgram *program, guint operation)
{
  return !mlattr_program_is_named (program, operation, "onnx.EntryPoint");
}

gboolean
mlattr_has_unreadable_properties (const MlattrProgram *program, guint operation)
{
  guint entry = mlattr_program_get_operation (program, operation)->properties;

  return !program->file->klass->is_text && mlattr_program_is_file_entry (program, entry)
         && mlattr_bytecode_file_get_readability (mlattr_program_get_bytecode_file (program), entry)
                == MLATTR_READABILITY_NONE;
}

/* Adds the symbols that unreadable properties may refer to. The first operation with such
 * properties is recorded as the user of them all. */
static void
add_possible_users (GHashTable *index, const MlattrProgram *program)
{
  g_autoptr (GArray) opaque = g_array_new (FALSE, FALSE, sizeof (MlattrOpaqueOperation));
  guint first = MLATTR_NO_INDEX;

  for (guint id = 0; id < program->operations->len; id++)
    if (mlattr_has_unreadable_properties (program, id) && counts_as_user (program, id))
      {
        const MlattrPropertiesEntry *entry = mlattr_bytecode_file_get_properties (
            mlattr_program_get_bytecode_file (program),
            mlattr_program_get_operation (program, id)->properties);

        g_array_append_val (opaque, ((MlattrOpaqueOperation){ entry->name, entry->blob }));
        first = MIN (first, id);
      }
  if (first == MLATTR_NO_INDEX)
    return;

  const MlattrContainer *container = &mlattr_program_get_bytecode_file (program)->container;
  g_autofree guint8 *is_used = g_malloc0 (container->attributes->len);
  mlattr_mark_opaque_references (container, opaque, is_used);
  for (guint entry = 0; entry < container->attributes->len; entry++)
    {
      gpointer value =
          is_used[entry] ? mlattr_program_read (program, entry, MLATTR_TYPE_ATTRIBUTE, NULL) : NULL;

      for (gsize i = 0; MLATTR_IS_SYMBOL_REF_ATTR (value) && i < mlattr_fields (value)->n_parts;
           i++)
        {
          g_autofree char *symbol = mlattr_escape_text (
              mlattr_string_attr_get_value (mlattr_part (value, i), NULL) ?: "");

          add_user (index, symbol, first);
        }
    }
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
      if (counts_as_user (program, walk.operation))
        mlattr_program_list_symbol_uses (program, walk.operation, symbols);
      for (guint i = 0; i < symbols->len; i++)
        add_user (index, symbols->pdata[i], walk.operation);
      g_ptr_array_set_size (symbols, 0);
    }
  add_possible_users (index, program);
  return index;
}

gboolean
mlattr_refuse_symbol_user (const MlattrProgram *program,
                           guint user,
                           guint definition,
                           const char *consequence,
                           GError **error)
{
  g_autofree char *name =
      mlattr_quote (mlattr_program_get_operation (program, definition)->symbol, -1);

  if (mlattr_has_unreadable_properties (program, user))
    return mlattr_refuse_operation (program, user, error,
                                    "bytecode does not name its properties, and such an operation "
                                    "may name %s, %s; give its layout with --layouts",
                                    name, consequence);
  return mlattr_refuse_operation (
      program, user, error, "it %s %s, %s",
      mlattr_program_has_trait (program, user, MLATTR_TRAIT_CALL) ? "calls" : "names", name,
      consequence);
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

  return callers == NULL
         || mlattr_refuse_symbol_user (program, g_array_index (callers, guint, 0), function,
                                       "whose type would change", error);
}

/* An artifact has a cast on each side of another dialect's operations. The one behind them gives
 * VHLO's types again. */
static gboolean
is_cast_to_vhlo (const MlattrProgram *program, guint operation)
{
  if (!mlattr_program_is_named (program, operation, "builtin.unrealized_conversion_cast")
      || mlattr_program_get_operation (program, operation)->n_operands != 1)
    return FALSE;

  guint operand = mlattr_program_get_operand (program, operation, 0);
  guint definition = mlattr_program_get_value (program, operand)->operation;
  return definition != MLATTR_NO_INDEX
         && !mlattr_program_has_trait (program, definition, MLATTR_TRAIT_VHLO)
         && !mlattr_program_is_named (program, definition, "builtin.unrealized_conversion_cast");
}

gboolean
mlattr_has_types_of_function (const MlattrProgram *program, guint operation, guint function)
{
  gboolean is_vhlo = mlattr_program_has_trait (program, operation, MLATTR_TRAIT_VHLO);

  if (!mlattr_program_has_trait (program, function, MLATTR_TRAIT_VHLO))
    return !is_vhlo;
  return is_vhlo || is_cast_to_vhlo (program, operation);
}
