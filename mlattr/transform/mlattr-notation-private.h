/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* An operation counts as notation if it computes nothing, and only writes down a constant, a list
 * or a cast. */

typedef enum
{
  MLATTR_NOTATION_NONE,
  MLATTR_NOTATION_LITERAL, /* its result is a number or a tensor that it holds */
  MLATTR_NOTATION_GLOBAL,  /* it holds a constant, and is only ever loaded from */
  MLATTR_NOTATION_ADDRESS, /* it takes the address of such a global */
  MLATTR_NOTATION_LOAD,    /* it loads from such a global */
  MLATTR_NOTATION_CAST,    /* its result is its operand, under another type */
  MLATTR_NOTATION_LIST,    /* it makes a list of its operands, none of which is a list */
} MlattrNotationKind;

typedef struct
{
  MlattrNotationKind kind;
  guint record; /* the constant that it holds or loads, or MLATTR_NO_INDEX */
  guint uncast; /* for a cast, the value before all casts */
} MlattrNotation;

/* Returns a new array with an item for each operation. The program must not have been edited. */
MlattrNotation *mlattr_find_notation (const MlattrProgram *program);

/* Returns the notation of the operation that defines @value. For an argument, the kind is
 * MLATTR_NOTATION_NONE. */
static inline MlattrNotation
mlattr_notation_of_value (const MlattrNotation *all, const MlattrProgram *program, guint value)
{
  guint operation = mlattr_program_get_value (program, value)->operation;

  if (operation == MLATTR_NO_INDEX)
    return (MlattrNotation){ MLATTR_NOTATION_NONE, MLATTR_NO_INDEX };
  return all[operation];
}

static inline guint
mlattr_notation_skip_casts (const MlattrNotation *all, const MlattrProgram *program, guint value)
{
  MlattrNotation notation = mlattr_notation_of_value (all, program, value);

  return notation.kind == MLATTR_NOTATION_CAST ? notation.uncast : value;
}
