/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/transform/mlattr-effects-private.h>
#include <mlattr/transform/mlattr-symbols-private.h>

/* This says what a cut keeps of a function. Each array has ids of operations, or is NULL. An
 * operation in a region stands for the one of the function's body that holds it, and those outside
 * the function are ignored. */
typedef struct
{
  const GArray *selected;
  const GArray *from;
  const GArray *to;

  /* The result need only be valid, and may compute something else for lack of a dropped write. */
  gboolean ignores_effects;
} MlattrCut;

/* Makes @function the public one of a program that is not frozen, with what @cut keeps of its
 * body. If it has no array, the whole body stays. After a failure the program is of no use. */
gboolean
mlattr_program_cut (MlattrProgram *self, guint function, const MlattrCut *cut, GError **error);

/* In a damaged file, the graph may lack uses that a cut must know. */
static inline gboolean
mlattr_program_check_undamaged (const MlattrProgram *self, GError **error)
{
  return self->file->damage == NULL || mlattr_pass_error (g_error_copy (self->file->damage), error);
}

/* Any other operation around a function, such as an executable, may depend on its signature. */
gboolean
mlattr_check_only_in_modules (const MlattrProgram *program, guint function, GError **error);

/* These make a cut in steps, for many cuts of one function. A step is an operation of the body, and goes by
 * its position there. */

typedef struct
{
  guint operation;
  MlattrEffect effects; /* with those of the operations in it */
  gboolean varies;      /* it depends on an argument, or on something else than constants */
  guint kept_in;        /* the number of the last plan that kept it, as the next is */
  guint from_in;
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
  GArray *kept;      /* steps, in any order and perhaps repeated, as the next are */
  GArray *arguments; /* the values that become new arguments */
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
