/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* A role is what an operand or an attribute is to its operation. Each value is the letter that the
 * table of roles has for it. */
typedef enum
{
  MLATTR_ROLE_UNKNOWN = '-',
  /* Structure is shapes, axes, sizes, pads, the scales of a resize, shifts and case values. */
  MLATTR_ROLE_STRUCTURE = 's',
  /* Data is kernels, biases and what they are applied to. */
  MLATTR_ROLE_DATA = 'd',
  /* The attribute is a compiled executable. */
  MLATTR_ROLE_EXECUTABLE = 'x',

  /* With the remaining roles, what an operand is for depends on how other values are used. */

  /* The result is this operand after a cast, load, reshape, transpose or broadcast. An operation
   * without a result stores the operand in the global that it names. */
  MLATTR_ROLE_PASSED = 'p',
  /* The result is computed from the operand in a way that serves shapes as well as data, as a sum
   * is. */
  MLATTR_ROLE_ARITHMETIC = 'a',
  /* The operand picks elements of the first operand. */
  MLATTR_ROLE_INDEX = 'i',
  /* The body takes the operand's elements as its argument of the same number. */
  MLATTR_ROLE_ELEMENTS = 'e',
} MlattrRole;

/* Gives an operation's row of the table, which is "" if it has none. The row depends on nothing but
 * the operator. */
const char *mlattr_program_get_roles (const MlattrProgram *self, guint operation);
MlattrRole mlattr_roles_get (const char *roles, guint index, guint n_operands);

MlattrRole
mlattr_program_get_operand_role (const MlattrProgram *self, guint operation, guint index);

/* Tells whether the operation merely passes its first operand on. No other operand is ever passed. A
 * load that names its global has no operand, and is not among these. */
gboolean mlattr_program_passes_value_on (const MlattrProgram *self, guint operation);

/* Gives STRUCTURE, EXECUTABLE or UNKNOWN; or PASSED for the attribute that is the value of a
 * constant or a global. @attribute is NULL where custom syntax does not name it. */
MlattrRole mlattr_program_get_attribute_role (const MlattrProgram *self,
                                              guint operation,
                                              const char *attribute);
