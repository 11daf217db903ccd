/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/source/mlattr-symbol-users-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

/* Real programs have only one or two symbol tables around an operation. */
#define MAX_SCOPES 16

/* A symbol is unique only among the operations of one block and one chunk. */
typedef struct
{
  const char *symbol;
  guint block;
  guint chunk;
} SymbolKey;

static SymbolKey
make_key (const MlattrProgram *program, const char *symbol, guint beside)
{
  SymbolKey key = { symbol, mlattr_program_get_operation (program, beside)->block };

  if (program->file->klass->is_text && mlattr_program_is_from_file (program, beside))
    key.chunk =
        mlattr_text_file_get_operation (mlattr_program_get_text_file (program), beside)->chunk;
  return key;
}

static guint
hash_key (gconstpointer data)
{
  const SymbolKey *self = data;

  return g_str_hash (self->symbol) + 31 * (self->block + self->chunk);
}

static gboolean
equal_keys (gconstpointer a, gconstpointer b)
{
  const SymbolKey *x = a, *y = b;

  return x->block == y->block && x->chunk == y->chunk && g_str_equal (x->symbol, y->symbol);
}

static gboolean
is_global_or_function (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  if (data->symbol == NULL || data->n_results > 0)
    return FALSE;

  guint body = mlattr_program_get_body (program, operation);
  return body == MLATTR_NO_INDEX || mlattr_program_get_block (program, body)->n_operations == 0
         || mlattr_program_has_trait (program, operation, MLATTR_TRAIT_FUNCTION);
}

/* The definition is in the block of the operation, or in that of a symbol which encloses it. */
static void
add_use (const MlattrProgram *program, GHashTable *definitions, MlattrSymbolUse use, GArray *pairs)
{
  guint inner = use.operation;

  for (guint n = 0; inner != MLATTR_NO_INDEX && n < MAX_SCOPES; n++)
    {
      SymbolKey key = make_key (program, use.symbol, inner);
      gpointer found;

      if (g_hash_table_lookup_extended (definitions, &key, NULL, &found))
        {
          g_array_append_val (pairs,
                              ((MlattrKeyedItem){ GPOINTER_TO_UINT (found), use.operation }));
          return;
        }
      inner = mlattr_program_get_enclosing_symbol (program, inner);
    }
}

/* VHLO names a callee by a string, so the reader of bytecode does not record it. */
static void
add_vhlo_calls (const MlattrProgram *program, GHashTable *definitions, GArray *pairs)
{
  for (guint i = 0; i < program->file->n_operations; i++)
    {
      if (!mlattr_program_has_trait (program, i, MLATTR_TRAIT_CALL)
          || !mlattr_program_has_trait (program, i, MLATTR_TRAIT_VHLO))
        continue;

      g_autoptr (GPtrArray) symbols = g_ptr_array_new_with_free_func (g_free);
      mlattr_program_list_symbol_uses (program, i, symbols);
      if (symbols->len > 0)
        add_use (program, definitions, (MlattrSymbolUse){ i, symbols->pdata[0] }, pairs);
    }
}

MlattrBuckets
mlattr_list_symbol_users (const MlattrProgram *program)
{
  g_autoptr (GHashTable) definitions = g_hash_table_new_full (hash_key, equal_keys, g_free, NULL);
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (MlattrKeyedItem));
  GArray *uses = program->file->symbol_uses;

  for (guint i = 0; i < program->file->n_operations; i++)
    if (is_global_or_function (program, i))
      {
        SymbolKey key = make_key (program, mlattr_program_get_operation (program, i)->symbol, i);

        g_hash_table_insert (definitions, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (i));
      }

  for (guint i = 0; i < uses->len; i++)
    add_use (program, definitions, g_array_index (uses, MlattrSymbolUse, i), pairs);
  if (!program->file->klass->is_text)
    add_vhlo_calls (program, definitions, pairs);
  return mlattr_buckets_new (pairs, program->operations->len);
}
