/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/transform/mlattr-effects-private.h>
#include <mlattr/transform/mlattr-symbols-private.h>

/* This says what a cut keeps of a function. Each array has ids of operations, or is NULL. A nested
 * operation selects the operation of the function's body that contains it. Operations outside the
 * function are ignored. */
typedef struct
{
  const GArray *selected;
  const GArray *from;
  const GArray *to;

  /* The result need only be valid, and may compute something else for lack of a dropped write. */
  gboolean ignores_effects;
} MlattrCut;

/* Cuts a program that is not frozen down to @function, made public, with what @cut keeps of its
 * body. If all arrays of @cut are NULL, the whole body stays. A failure leaves the program
 * unusable. */
gboolean
mlattr_program_cut (MlattrProgram *self, guint function, const MlattrCut *cut, GError **error);

/* Fails for a damaged file, whose graph may lack uses that a cut must know. */
static inline gboolean
mlattr_program_check_undamaged (const MlattrProgram *self, GError **error)
{
  return self->file->damage == NULL || mlattr_pass_error (g_error_copy (self->file->damage), error);
}

/* Fails unless all ancestors of @function are modules. Any other, such as an executable, may depend
 * on its signature. */
gboolean
mlattr_check_only_in_modules (const MlattrProgram *program, guint function, GError **error);

/* A cutter analyzes a function once, so that many cuts can be made of it. A step is an operation
 * directly in the function's body, and is identified by its position there. */

typedef struct
{
  guint operation;
  MlattrEffect effects; /* includes those of the nested operations */
  gboolean is_variable; /* it depends on something other than constants */
  guint kept_by_plan;   /* the number of the last plan that kept it */
  guint starts_plan;    /* the number of the last plan that had it in `from` */
} MlattrCutStep;

typedef struct
{
  const MlattrProgram *program;
  guint function;
  guint body;
  MlattrEffects effects;
  GArray *steps;    /* without the return */
  guint *positions; /* for each operation: the step that is or holds it, or MLATTR_NO_INDEX */
  GArray *writers;  /* the steps that may write memory */
  guint n_plans;
} MlattrCutter;

typedef struct
{
  GArray *kept;      /* steps, in any order and perhaps repeated */
  GArray *arguments; /* the values that become new arguments, likewise */
  GArray *results;
} MlattrCutPlan;

/* Fails for a function that cannot be cut at all. @self must be cleared even then. */
gboolean mlattr_cutter_init (MlattrCutter *self,
                             const MlattrProgram *program,
                             guint function,
                             GError **error);
void mlattr_cutter_clear (MlattrCutter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrCutter, mlattr_cutter_clear)

MlattrCutPlan mlattr_cut_plan_new (void);
void mlattr_cut_plan_clear (MlattrCutPlan *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrCutPlan, mlattr_cut_plan_clear)

/* Fills an empty plan, in a time that depends only on what is kept. */
gboolean
mlattr_cutter_plan (MlattrCutter *self, const MlattrCut *cut, MlattrCutPlan *plan, GError **error);

/* @program is the cutter's own, or a copy of it. */
gboolean mlattr_cutter_apply (const MlattrCutter *self,
                              const MlattrCutPlan *plan,
                              MlattrProgram *program,
                              GError **error);

static inline MlattrCutStep *
mlattr_cutter_get_step (const MlattrCutter *self, guint position)
{
  return &g_array_index (self->steps, MlattrCutStep, position);
}
