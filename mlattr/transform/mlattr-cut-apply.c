/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-cut-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>

/* This file carries out the plan of a cut. A signature that does not change is not edited, so that
 * it keeps its text. */

static gboolean
returns_already (const MlattrProgram *program, guint operation, const GArray *values)
{
  gboolean is_same = mlattr_program_get_operation (program, operation)->n_operands == values->len;

  for (guint i = 0; is_same && i < values->len; i++)
    is_same =
        mlattr_program_get_operand (program, operation, i) == g_array_index (values, guint, i);
  return is_same;
}

static gboolean
set_results (const MlattrCutter *self, const GArray *values, MlattrProgram *program, GError **error)
{
  guint last = mlattr_program_get_block (program, self->body)->last_operation;

  if (returns_already (program, last, values))
    return TRUE;

  /* The old location may name the layer that ended the function. */
  mlattr_program_get_operation (program, last)->location = MLATTR_NO_INDEX;
  return mlattr_program_drop_signature_attributes (program, self->function, error)
         && mlattr_program_set_returned (program, last, (const guint *) values->data, values->len,
                                         error);
}

/* Erases the steps that are not kept, and returns the values that become arguments, in the order of
 * the file. */
static GArray *
erase_steps (const MlattrCutter *self, const MlattrCutPlan *plan, MlattrProgram *program)
{
  g_autofree guint8 *is_kept = g_malloc0 (self->steps->len);
  g_autofree guint8 *is_argument = g_malloc0 (program->values->len);
  GArray *arguments = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < plan->kept->len; i++)
    is_kept[g_array_index (plan->kept, guint, i)] = TRUE;
  for (guint i = 0; i < plan->arguments->len; i++)
    is_argument[g_array_index (plan->arguments, guint, i)] = TRUE;

  for (guint i = 0; i < self->steps->len; i++)
    {
      guint operation = mlattr_cutter_get_step (self, i)->operation;
      const MlattrOperationData *data = mlattr_program_get_operation (program, operation);

      for (guint value = data->first_result; value - data->first_result < data->n_results; value++)
        if (is_argument[value])
          g_array_append_val (arguments, value);
      if (!is_kept[i])
        mlattr_program_erase_unchecked (program, operation);
    }
  return arguments;
}

static gboolean
set_arguments (const MlattrCutter *self,
               const GArray *values,
               MlattrProgram *program,
               GError **error)
{
  g_autoptr (GByteArray) is_unused = g_byte_array_new ();
  g_autofree MlattrNewArgument *added = g_new0 (MlattrNewArgument, values->len);
  gboolean is_changed = values->len > 0;

  MLATTR_FOR_EACH_ARGUMENT (argument, program, self->body)
    {
      guint8 flag = mlattr_program_get_value (program, argument)->first_use == MLATTR_NO_INDEX;

      g_byte_array_append (is_unused, &flag, 1);
      is_changed |= flag;
    }
  if (!is_changed)
    return TRUE;

  for (guint i = 0; i < values->len; i++)
    added[i].type = mlattr_program_read_type (program, g_array_index (values, guint, i), NULL);
  if (!mlattr_program_drop_signature_attributes (program, self->function, error)
      || !mlattr_program_change_arguments (program, self->body, is_unused->data, added, values->len,
                                           error))
    return FALSE;

  for (guint i = 0, first = program->values->len - values->len; i < values->len; i++)
    if (!mlattr_program_replace_uses (program, g_array_index (values, guint, i), first + i,
                                      MLATTR_NO_INDEX, error))
      return FALSE;
  return TRUE;
}

static gboolean
isolate_function (MlattrProgram *program, guint function, GError **error)
{
  g_autoptr (MlattrStringAttr) public = mlattr_string_attr_new ("public");

  return (mlattr_program_is_public_function (program, function)
          || mlattr_program_get_body (program, function) == MLATTR_NO_INDEX
          || mlattr_program_set_attribute (program, function, "sym_visibility", public, error))
         && mlattr_program_drop_unreferenced_symbols (program, function, error);
}

static gboolean
check_not_called (const MlattrProgram *program, guint function, GError **error)
{
  g_auto (MlattrSymbolGraph) graph;

  mlattr_symbol_graph_init (&graph, program, function);
  MLATTR_FOR_EACH_REFERENCE (reference, &graph, 0, incoming)
    if (mlattr_program_has_trait (program, reference->user, MLATTR_TRAIT_CALL)
        || mlattr_program_is_named (program, reference->user, "func.constant"))
      return mlattr_refuse_operation (
          program, reference->user, error,
          "it would stay, but needs the whole of the function that is cut");
  return TRUE;
}

gboolean
mlattr_cutter_apply (const MlattrCutter *self,
                     const MlattrCutPlan *plan,
                     MlattrProgram *program,
                     GError **error)
{
  if (!set_results (self, plan->results, program, error))
    return FALSE;

  g_autoptr (GArray) arguments = erase_steps (self, plan, program);
  return set_arguments (self, arguments, program, error)
         && isolate_function (program, self->function, error)
         && check_not_called (program, self->function, error);
}

gboolean
mlattr_program_cut (MlattrProgram *self, guint function, const MlattrCut *cut, GError **error)
{
  if (cut->selected == NULL && cut->from == NULL && cut->to == NULL)
    return mlattr_check_only_in_modules (self, function, error)
           && isolate_function (self, function, error);

  g_auto (MlattrCutPlan) plan = mlattr_cut_plan_new ();
  g_auto (MlattrCutter) cutter;
  return mlattr_cutter_init (&cutter, self, function, error)
         && mlattr_cutter_plan (&cutter, cut, &plan, error)
         && mlattr_cutter_apply (&cutter, &plan, self, error);
}
