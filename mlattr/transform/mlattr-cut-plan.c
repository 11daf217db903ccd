/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/transform/mlattr-cut-private.h>

#include <mlattr/ir/mlattr-program-edit-private.h>
#include <mlattr/transform/mlattr-selector-private.h>
#include <mlattr/transform/mlattr-signatures-private.h>

/* This file decides what a cut keeps. It edits nothing. */

/* Returns the step that defines a value, or MLATTR_NO_INDEX for an argument and for a value that is
 * not defined directly in the body. */
static guint
find_definition (const MlattrCutter *self, guint value)
{
  guint operation = mlattr_program_get_value (self->program, value)->operation;

  if (operation == MLATTR_NO_INDEX
      || mlattr_program_get_operation (self->program, operation)->block != self->body)
    return MLATTR_NO_INDEX;
  return self->positions[operation];
}

static gboolean
is_value_variable (const MlattrCutter *self, guint value)
{
  guint definition = find_definition (self, value);

  if (definition >= self->steps->len)
    return mlattr_program_get_value (self->program, value)->block == self->body;
  return mlattr_cutter_get_step (self, definition)->is_variable;
}

static void
add_step (MlattrCutter *self, guint operation)
{
  const MlattrProgram *program = self->program;
  MlattrCutStep step = { .operation = operation };

  for (MlattrWalk walk = mlattr_walk_new (program, operation); mlattr_walk_next_operation (&walk);)
    {
      self->positions[walk.operation] = self->steps->len;
      step.effects |= self->effects.effects[walk.operation];
      for (guint i = 0; i < mlattr_program_get_operation (program, walk.operation)->n_operands; i++)
        step.is_variable |=
            is_value_variable (self, mlattr_program_get_operand (program, walk.operation, i));
    }

  step.is_variable |= (step.effects & (MLATTR_EFFECT_RANDOM | MLATTR_EFFECT_WRITES))
                      || ((step.effects & MLATTR_EFFECT_READS) && self->writers->len > 0);
  if (step.effects & MLATTR_EFFECT_WRITES)
    g_array_append_val (self->writers, self->steps->len);
  g_array_append_val (self->steps, step);
}

static gboolean
refuse (const MlattrProgram *program, guint operation, const char *reason, GError **error)
{
  (void) mlattr_fail (error, UNSUPPORTED, "%s", reason);
  return mlattr_program_prefix_error (program, operation, error);
}

gboolean
mlattr_check_only_in_modules (const MlattrProgram *program, guint function, GError **error)
{
  for (guint outer = mlattr_program_get_parent (program, function); outer != MLATTR_NO_INDEX;
       outer = mlattr_program_get_parent (program, outer))
    if (!mlattr_program_is_named (program, outer, "builtin.module"))
      return refuse (program, outer, "a function inside it cannot be cut", error);
  return TRUE;
}

gboolean
mlattr_cutter_init (MlattrCutter *self,
                    const MlattrProgram *program,
                    guint function,
                    GError **error)
{
  guint body = mlattr_program_get_body (program, function);

  *self = (MlattrCutter){ .program = program, .function = function, .body = body };
  if (!mlattr_check_only_in_modules (program, function, error))
    return FALSE;
  if (body == MLATTR_NO_INDEX)
    return refuse (program, function, "it has no body to cut", error);
  if (mlattr_program_get_block (program, body)->next != MLATTR_NO_INDEX)
    return refuse (program, function, "a function of several blocks cannot be cut", error);

  guint last = mlattr_program_get_block (program, body)->last_operation;
  if (last == MLATTR_NO_INDEX || !mlattr_program_has_trait (program, last, MLATTR_TRAIT_RETURN))
    return refuse (program, function, "it cannot be cut, as it does not end in a return", error);

  mlattr_effects_init (&self->effects, program, function);
  self->steps = g_array_sized_new (FALSE, FALSE, sizeof (MlattrCutStep),
                                   mlattr_program_get_block (program, body)->n_operations);
  self->writers = g_array_new (FALSE, FALSE, sizeof (guint));
  self->positions = g_new (guint, program->operations->len);
  memset (self->positions, 0xff, program->operations->len * sizeof (guint));
  MLATTR_FOR_EACH_OPERATION (operation, program, body)
    if (operation != last)
      add_step (self, operation);
  return TRUE;
}

void
mlattr_cutter_clear (MlattrCutter *self)
{
  mlattr_effects_clear (&self->effects);
  g_clear_pointer (&self->steps, g_array_unref);
  g_clear_pointer (&self->writers, g_array_unref);
  g_clear_pointer (&self->positions, g_free);
}

MlattrCutPlan
mlattr_cut_plan_new (void)
{
  return (MlattrCutPlan){ g_array_new (FALSE, FALSE, sizeof (guint)),
                          g_array_new (FALSE, FALSE, sizeof (guint)),
                          g_array_new (FALSE, FALSE, sizeof (guint)) };
}

void
mlattr_cut_plan_clear (MlattrCutPlan *self)
{
  g_array_unref (self->kept);
  g_array_unref (self->arguments);
  g_array_unref (self->results);
}

typedef struct
{
  MlattrCutter *cutter;
  MlattrCutPlan *plan;
  guint plan_number;
  gboolean follows_operands; /* back to the arguments, or to the results of `from` */
  guint n_followed;          /* of the kept steps */
  guint after_from;          /* the step after the last of `from`, or 0 */
  guint last_access;         /* the last kept step that reads or writes memory, or 0 */
} Planner;

static gboolean
is_kept (const Planner *self, guint position)
{
  return mlattr_cutter_get_step (self->cutter, position)->kept_by_plan == self->plan_number;
}

static void
keep (Planner *self, guint position)
{
  MlattrCutStep *step = mlattr_cutter_get_step (self->cutter, position);

  if (step->kept_by_plan == self->plan_number)
    return;

  step->kept_by_plan = self->plan_number;
  g_array_append_val (self->plan->kept, position);
  if (step->effects & (MLATTR_EFFECT_READS | MLATTR_EFFECT_WRITES))
    self->last_access = MAX (self->last_access, position);
}

/* A value whose type is not settled counts too, so that check_types() refuses it. */
static gboolean
can_be_argument (MlattrCutter *self, guint value)
{
  guint definition = mlattr_program_get_value (self->program, value)->operation;

  return mlattr_has_types_of_function (self->program, definition, self->function)
         && (mlattr_effects_classify (&self->effects, value) == MLATTR_VALUE_DATA
             || mlattr_program_read_type (self->program, value, NULL) == NULL);
}

/* Makes a value available to the cut: either it becomes an argument, or its definition is kept. */
static void
need_value (Planner *self, guint value)
{
  guint position = find_definition (self->cutter, value);

  if (position == MLATTR_NO_INDEX || is_kept (self, position))
    return;

  const MlattrCutStep *step = mlattr_cutter_get_step (self->cutter, position);
  if (step->is_variable && (!self->follows_operands || step->starts_plan == self->plan_number)
      && can_be_argument (self->cutter, value))
    g_array_append_val (self->plan->arguments, value);
  else
    keep (self, position);
}

static void
follow_operands (Planner *self)
{
  const MlattrProgram *program = self->cutter->program;

  for (; self->n_followed < self->plan->kept->len; self->n_followed++)
    {
      guint position = g_array_index (self->plan->kept, guint, self->n_followed);

      for (MlattrWalk walk = mlattr_walk_new (
               program, mlattr_cutter_get_step (self->cutter, position)->operation);
           mlattr_walk_next_operation (&walk);)
        for (guint i = 0; i < mlattr_program_get_operation (program, walk.operation)->n_operands;
             i++)
          need_value (self, mlattr_program_get_operand (program, walk.operation, i));
    }
}

/* Keeps the writes after `from` that precede a kept access, or all of them. */
static void
follow_writes (Planner *self, gboolean wants_all)
{
  const GArray *writers = self->cutter->writers;

  for (guint i = writers->len; i-- > 0 && g_array_index (writers, guint, i) >= self->after_from;)
    if (wants_all || g_array_index (writers, guint, i) < self->last_access)
      {
        keep (self, g_array_index (writers, guint, i));
        follow_operands (self);
      }
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return (*(const guint *) a > *(const guint *) b) - (*(const guint *) a < *(const guint *) b);
}

/* Returns the steps of some operations in order, each once. */
static GArray *
list_steps (const MlattrCutter *self, const GArray *operations, GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_distinct = 0;

  for (guint i = 0; operations != NULL && i < operations->len; i++)
    if (self->positions[g_array_index (operations, guint, i)] != MLATTR_NO_INDEX)
      g_array_append_val (steps, self->positions[g_array_index (operations, guint, i)]);
  if (operations != NULL && operations->len > 0 && steps->len == 0)
    {
      refuse (self->program, g_array_index (operations, guint, 0),
              "it is not among the operations before the return of the function that is cut",
              error);
      return NULL;
    }

  g_array_sort (steps, compare_ids);
  for (guint i = 0; i < steps->len; i++)
    if (i == 0 || g_array_index (steps, guint, i) != g_array_index (steps, guint, n_distinct - 1))
      g_array_index (steps, guint, n_distinct++) = g_array_index (steps, guint, i);
  return g_array_set_size (g_steal_pointer (&steps), n_distinct);
}

/* Tells whether a kept operation uses the value. A user without results or writes, such as an
 * assertion, does not count. */
static gboolean
is_used (const Planner *self, guint value)
{
  const MlattrProgram *program = self->cutter->program;

  MLATTR_FOR_EACH_USE (use, program, value)
    {
      guint position = self->cutter->positions[mlattr_program_get_use (program, use)->operation];

      if (position == MLATTR_NO_INDEX || !is_kept (self, position))
        continue;

      const MlattrCutStep *user = mlattr_cutter_get_step (self->cutter, position);
      if (mlattr_program_get_operation (program, user->operation)->n_results > 0
          || (user->effects & MLATTR_EFFECT_WRITES))
        return TRUE;
    }
  return FALSE;
}

static void
add_results (Planner *self, const GArray *steps, gboolean only_unused)
{
  for (guint i = 0; i < steps->len; i++)
    {
      const MlattrOperationData *data = mlattr_program_get_operation (
          self->cutter->program,
          mlattr_cutter_get_step (self->cutter, g_array_index (steps, guint, i))->operation);

      for (guint value = data->first_result; value - data->first_result < data->n_results; value++)
        if (!only_unused
            || (is_kept (self, g_array_index (steps, guint, i)) && !is_used (self, value)))
          g_array_append_val (self->plan->results, value);
    }
}

static void
add_old_results (Planner *self)
{
  const MlattrProgram *program = self->cutter->program;
  guint last = mlattr_program_get_block (program, self->cutter->body)->last_operation;

  for (guint i = 0; i < mlattr_program_get_operation (program, last)->n_operands; i++)
    {
      guint value = mlattr_program_get_operand (program, last, i);

      g_array_append_val (self->plan->results, value);
      need_value (self, value);
    }
}

/* If an operation was kept for one of its results, its other results need not be arguments. */
static void
remove_kept_arguments (Planner *self)
{
  GArray *arguments = self->plan->arguments;

  for (guint i = arguments->len; i-- > 0;)
    if (is_kept (self, find_definition (self->cutter, g_array_index (arguments, guint, i))))
      g_array_remove_index_fast (arguments, i);
}

static gboolean
check_types (const MlattrProgram *program, const GArray *values, GError **error)
{
  for (guint i = 0; i < values->len; i++)
    if (mlattr_program_read_type (program, g_array_index (values, guint, i), error) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
check_no_write_is_lost (Planner *self, GError **error)
{
  MlattrCutter *cutter = self->cutter;
  guint end = self->last_access;

  /* A caller that gets a buffer as a result sees all writes to it. */
  for (guint i = 0; i < self->plan->results->len; i++)
    if (mlattr_effects_is_mutable (&cutter->effects, g_array_index (self->plan->results, guint, i)))
      end = cutter->steps->len;

  for (guint i = 0; i < cutter->writers->len && g_array_index (cutter->writers, guint, i) < end;
       i++)
    if (!is_kept (self, g_array_index (cutter->writers, guint, i)))
      return refuse (
          cutter->program,
          mlattr_cutter_get_step (cutter, g_array_index (cutter->writers, guint, i))->operation,
          "it would be dropped, but may write a buffer or a global that the cut uses; select it "
          "too",
          error);
  return TRUE;
}

gboolean
mlattr_cutter_plan (MlattrCutter *self, const MlattrCut *cut, MlattrCutPlan *plan, GError **error)
{
  g_autoptr (GArray) selected = list_steps (self, cut->selected, error);
  g_autoptr (GArray) from = selected != NULL ? list_steps (self, cut->from, error) : NULL;
  g_autoptr (GArray) to = from != NULL ? list_steps (self, cut->to, error) : NULL;

  if (to == NULL)
    return FALSE;
  if (from->len > 0 && to->len > 0
      && g_array_index (from, guint, 0) > g_array_index (to, guint, to->len - 1))
    return refuse (self->program,
                   mlattr_cutter_get_step (self, g_array_index (from, guint, 0))->operation,
                   "the cut would start there, which is after its end", error);

  gboolean goes_to_end = selected->len == 0 && to->len == 0;
  Planner planner = { .cutter = self,
                      .plan = plan,
                      .plan_number = ++self->n_plans,
                      .follows_operands = goes_to_end || to->len > 0 };
  for (guint i = 0; i < from->len; i++)
    {
      mlattr_cutter_get_step (self, g_array_index (from, guint, i))->starts_plan =
          planner.plan_number;
      planner.after_from = g_array_index (from, guint, i) + 1;
    }

  for (guint i = 0; i < selected->len + to->len; i++)
    {
      guint position = i < selected->len ? g_array_index (selected, guint, i)
                                         : g_array_index (to, guint, i - selected->len);

      if (mlattr_cutter_get_step (self, position)->starts_plan != planner.plan_number)
        keep (&planner, position);
    }
  add_results (&planner, to, FALSE);
  for (guint i = 0; i < plan->results->len; i++)
    need_value (&planner, g_array_index (plan->results, guint, i));
  if (goes_to_end)
    add_old_results (&planner);

  follow_operands (&planner);
  if (planner.follows_operands && !cut->ignores_effects)
    follow_writes (&planner, goes_to_end);
  if (!planner.follows_operands)
    add_results (&planner, selected, TRUE);
  remove_kept_arguments (&planner);

  return check_types (self->program, plan->arguments, error)
         && check_types (self->program, plan->results, error)
         && (cut->ignores_effects || check_no_write_is_lost (&planner, error));
}
