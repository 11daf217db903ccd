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

  /* Gives the root of the candidate, or NULL if that would not be valid. Both lists are in the order
   * of the items. */
  MlattrOperation *(*remove) (MlattrDocument *document,
                              MlattrProgram *program,
                              const GArray *removed,
                              const GArray *kept);

  gboolean repeats; /* a removal uncovers new items */
} MlattrReduceStep;

/* Weights become splats of zero. */
extern const MlattrReduceStep mlattr_reduce_weights;

/* Functions that nothing names go, and those that only they named become public. */
extern const MlattrReduceStep mlattr_reduce_functions;

/* Other symbols that nothing names go. */
extern const MlattrReduceStep mlattr_reduce_globals;

/* The entry is cut down to some of its operations. */
extern const MlattrReduceStep mlattr_reduce_by_cut;

/* Operations go wherever they are. Their users take other values, so that no signature changes. */
extern const MlattrReduceStep mlattr_reduce_by_reuse;

/* The same, but their users take new arguments of the entry. */
extern const MlattrReduceStep mlattr_reduce_by_arguments;

/* Loops and branches give way to the operations in them. */
extern const MlattrReduceStep mlattr_reduce_regions;

/* The entry returns only what it computes and does not use. */
extern const MlattrReduceStep mlattr_reduce_passed_values;

/* The entry loses its unused arguments, and all results but one. */
extern const MlattrReduceStep mlattr_reduce_arguments, mlattr_reduce_results;

/* The entry is the one function that nothing calls. Without exactly one, this is MLATTR_NO_INDEX. */
guint mlattr_reduce_find_entry (const MlattrProgram *program);

/* Cuts the entry to all its operations, if it can be cut. It then returns what has lost its users. */
gboolean mlattr_reduce_cut_to_all (MlattrProgram *program, guint entry);

/* Gives the root of an edited program, whose save will drop all that is unused. */
MlattrOperation *mlattr_reduce_finish (MlattrProgram *program);
