/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/ir/mlattr-program-private.h>

/* A step is one way to make a program smaller. It lists items, such as weights or operations, and
 * makes the candidate that lacks some of them. */
typedef struct
{
  /* Appends an id for each item. */
  void (*list) (MlattrDocument *document, const MlattrProgram *program, GArray *items);

  /* Returns the root of the candidate, or NULL if that would not be valid. Both lists are in the
   * order of the items. */
  MlattrOperation *(*remove) (MlattrDocument *document,
                              MlattrProgram *program,
                              const GArray *removed,
                              const GArray *kept);

  gboolean repeats; /* a removal uncovers new items */
} MlattrReduceStep;

/* Weights become splats of zero. */
extern const MlattrReduceStep mlattr_reduce_weights;

/* Functions that nothing refers to are erased, and the ones that only they called become public. */
extern const MlattrReduceStep mlattr_reduce_functions;

/* Other symbols that nothing refers to are erased. */
extern const MlattrReduceStep mlattr_reduce_globals;

/* The entry function is cut down to some of its operations. */
extern const MlattrReduceStep mlattr_reduce_by_cut;

/* Operations are erased at any depth. Their users get existing values, so that no signature
 * changes. */
extern const MlattrReduceStep mlattr_reduce_by_reuse;

/* Operations are erased, and their users get new arguments of the entry function. */
extern const MlattrReduceStep mlattr_reduce_by_arguments;

/* Loops and branches are replaced by the operations in them. */
extern const MlattrReduceStep mlattr_reduce_regions;

/* The entry function returns only the values that it computes and does not use itself. */
extern const MlattrReduceStep mlattr_reduce_passed_values;

/* The entry function loses its unused arguments, and all results but one. */
extern const MlattrReduceStep mlattr_reduce_arguments, mlattr_reduce_results;

/* Returns the entry function, which is the one that nothing calls, or MLATTR_NO_INDEX unless there
 * is exactly one. */
guint mlattr_reduce_find_entry (const MlattrProgram *program);

/* Cuts the entry function with all its operations selected, if it can be cut. The function then
 * returns the values that have lost their users. */
gboolean mlattr_reduce_cut_to_all (MlattrProgram *program, guint entry);

/* Returns the root of an edited program, whose save will drop all that is unused. */
MlattrOperation *mlattr_reduce_finish (MlattrProgram *program);
