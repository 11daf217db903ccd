/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-notation-private.h>

#include <mlattr/ir/mlattr-program-attributes-private.h>

/* A row that ends in a dot stands for all operators that start with it. */
static const struct
{
  char name[35];
  guint8 kind;
} rows[] = {
  { "arith.constant", MLATTR_NOTATION_LITERAL },
  { "builtin.unrealized_conversion_cast", MLATTR_NOTATION_CAST },
  { "chlo.constant", MLATTR_NOTATION_LITERAL },
  { "flow.tensor.constant", MLATTR_NOTATION_LITERAL },
  { "index.constant", MLATTR_NOTATION_LITERAL },
  { "llvm.mlir.constant", MLATTR_NOTATION_LITERAL },
  { "mhlo.constant", MLATTR_NOTATION_LITERAL },
  { "ml_program.global", MLATTR_NOTATION_GLOBAL },
  { "ml_program.global_load", MLATTR_NOTATION_LOAD },
  { "ml_program.global_load_const", MLATTR_NOTATION_LOAD },
  { "onnx.Constant", MLATTR_NOTATION_LITERAL },
  { "sdy.constant", MLATTR_NOTATION_LITERAL },
  { "stablehlo.constant", MLATTR_NOTATION_LITERAL },
  { "tensor.cast", MLATTR_NOTATION_CAST },
  { "tf.Const", MLATTR_NOTATION_LITERAL },
  { "tfl.pseudo_const", MLATTR_NOTATION_LITERAL },
  { "tfl.pseudo_qconst", MLATTR_NOTATION_LITERAL },
  { "torch.constant.", MLATTR_NOTATION_LITERAL },
  { "torch.derefine", MLATTR_NOTATION_CAST },
  { "torch.prim.ListConstruct", MLATTR_NOTATION_LIST },
  { "torch.tensor_static_info_cast", MLATTR_NOTATION_CAST },
  { "torch.vtensor.literal", MLATTR_NOTATION_LITERAL },
  { "torch_c.", MLATTR_NOTATION_CAST },
  { "tosa.const", MLATTR_NOTATION_LITERAL },
  { "tosa.const_shape", MLATTR_NOTATION_LITERAL },
  { "util.global", MLATTR_NOTATION_GLOBAL },
  { "util.global.address", MLATTR_NOTATION_ADDRESS },
  { "util.global.load", MLATTR_NOTATION_LOAD },
  { "vhlo.constant_v1", MLATTR_NOTATION_LITERAL },
};

static MlattrNotationKind
find_kind (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (g_str_has_suffix (rows[i].name, ".") ? g_str_has_prefix (name, rows[i].name)
                                             : g_str_equal (name, rows[i].name))
      return rows[i].kind;
  return MLATTR_NOTATION_NONE;
}

/* Looks up each operation in the table. One that lacks the operands or results which its kind
 * requires is not notation. */
static MlattrNotation *
look_up_all (const MlattrProgram *program)
{
  MlattrNotation *all = g_new (MlattrNotation, program->operations->len);
  g_autoptr (GHashTable) kinds = g_hash_table_new (NULL, NULL);

  for (guint id = 0; id < program->operations->len; id++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (program, id);
      const char *name = mlattr_program_get_operator (program, id);
      gpointer known;

      if (!g_hash_table_lookup_extended (kinds, name, NULL, &known))
        g_hash_table_insert (kinds, (gpointer) name, known = GUINT_TO_POINTER (find_kind (name)));

      MlattrNotationKind kind = GPOINTER_TO_UINT (known);
      gboolean is_well_formed =
          data->first_region == MLATTR_NO_INDEX
          && data->n_results == (kind != MLATTR_NOTATION_GLOBAL)
          && (kind == MLATTR_NOTATION_LIST || data->n_operands == (kind == MLATTR_NOTATION_CAST));
      all[id] = (MlattrNotation){ is_well_formed ? kind : MLATTR_NOTATION_NONE, MLATTR_NO_INDEX };
    }
  return all;
}

static void
find_records (const MlattrProgram *program, MlattrNotation *all)
{
  for (guint id = 0; id < program->file->n_operations; id++)
    {
      if (all[id].kind != MLATTR_NOTATION_LITERAL && all[id].kind != MLATTR_NOTATION_GLOBAL)
        continue;

      guint count;
      const MlattrConstantReference *constants =
          mlattr_program_file_list_constants (program->file, id, &count);
      if (count == 1)
        all[id].record = constants->record;
      else if (count > 1 || all[id].kind == MLATTR_NOTATION_GLOBAL)
        all[id].kind = MLATTR_NOTATION_NONE;
    }
}

/* Globals */

static gboolean
loads_through_operand (const MlattrProgram *program, guint operation)
{
  const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

  return mlattr_program_has_trait (program, operation, MLATTR_TRAIT_LOADS_THROUGH_OPERAND)
         && data->n_operands == 1 && data->n_results == 1;
}

static gboolean
only_reads (const MlattrProgram *program, const MlattrNotation *all, guint operation)
{
  if (all[operation].kind != MLATTR_NOTATION_ADDRESS)
    return all[operation].kind == MLATTR_NOTATION_LOAD;

  MLATTR_FOR_EACH_USE (use, program,
                       mlattr_program_get_operation (program, operation)->first_result)
    if (!loads_through_operand (program, mlattr_program_get_use (program, use)->operation))
      return FALSE;
  return TRUE;
}

/* A global stops being notation if anything else names it, or if its name is defined twice. */
static void
connect_globals (const MlattrProgram *program, MlattrNotation *all)
{
  g_autoptr (GHashTable) definitions = g_hash_table_new (g_str_hash, g_str_equal);
  const MlattrSymbolUse *uses = (const MlattrSymbolUse *) program->file->symbol_uses->data;
  guint n_uses = program->file->symbol_uses->len;

  for (guint id = 0; id < program->file->n_operations; id++)
    {
      const char *symbol = mlattr_program_get_operation (program, id)->symbol;

      if (symbol == NULL || all[id].kind != MLATTR_NOTATION_GLOBAL)
        continue;

      MlattrNotation *earlier = g_hash_table_lookup (definitions, symbol);
      if (earlier != NULL)
        earlier->kind = all[id].kind = MLATTR_NOTATION_NONE;
      else
        g_hash_table_insert (definitions, (gpointer) symbol, &all[id]);
    }

  for (guint i = 0; i < n_uses; i++)
    {
      MlattrNotation *global = g_hash_table_lookup (definitions, uses[i].symbol);

      if (global != NULL && !only_reads (program, all, uses[i].operation))
        global->kind = MLATTR_NOTATION_NONE;
    }

  for (guint i = 0; i < n_uses; i++)
    {
      MlattrNotation *global = g_hash_table_lookup (definitions, uses[i].symbol);

      if (global != NULL && global->kind == MLATTR_NOTATION_GLOBAL)
        all[uses[i].operation].record = global->record;
    }
}

/* Operands */

/* Only operations whose operands are defined earlier can be notation, which rules out a cycle of
 * casts. */
static gboolean
has_earlier_operands (const MlattrProgram *program, guint operation)
{
  for (guint i = 0; i < mlattr_program_get_operation (program, operation)->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (program, operation, i);
      guint definition = mlattr_program_get_value (program, value)->operation;

      if (definition != MLATTR_NO_INDEX && definition >= operation)
        return FALSE;
    }
  return TRUE;
}

static gboolean
has_list_operand (const MlattrProgram *program, const MlattrNotation *all, guint operation)
{
  for (guint i = 0; i < mlattr_program_get_operation (program, operation)->n_operands; i++)
    {
      guint value = mlattr_notation_skip_casts (all, program,
                                                mlattr_program_get_operand (program, operation, i));

      if (mlattr_notation_of_value (all, program, value).kind == MLATTR_NOTATION_LIST)
        return TRUE;
    }
  return FALSE;
}

/* Returns the final notation of an operation. The operations before it must have theirs already. */
static MlattrNotation
resolve (const MlattrProgram *program, const MlattrNotation *all, guint operation)
{
  const MlattrNotation none = { MLATTR_NOTATION_NONE, MLATTR_NO_INDEX };
  MlattrNotation self = all[operation];

  if (loads_through_operand (program, operation) && has_earlier_operands (program, operation))
    {
      MlattrNotation address = mlattr_notation_of_value (
          all, program, mlattr_program_get_operand (program, operation, 0));

      if (address.kind == MLATTR_NOTATION_ADDRESS)
        return (MlattrNotation){ MLATTR_NOTATION_LOAD, address.record };
    }

  if (self.kind == MLATTR_NOTATION_NONE || !has_earlier_operands (program, operation))
    return none;
  if (self.kind == MLATTR_NOTATION_LOAD || self.kind == MLATTR_NOTATION_ADDRESS)
    return self.record != MLATTR_NO_INDEX ? self : none;
  if (self.kind == MLATTR_NOTATION_LIST)
    return has_list_operand (program, all, operation) ? none : self;
  if (self.kind == MLATTR_NOTATION_CAST)
    self.uncast = mlattr_notation_skip_casts (all, program,
                                              mlattr_program_get_operand (program, operation, 0));
  return self;
}

MlattrNotation *
mlattr_find_notation (const MlattrProgram *program)
{
  MlattrNotation *all = look_up_all (program);

  find_records (program, all);
  connect_globals (program, all);
  for (guint id = 0; id < program->operations->len; id++)
    all[id] = resolve (program, all, id);
  return all;
}
