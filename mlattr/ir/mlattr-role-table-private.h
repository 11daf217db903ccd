/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-roles-private.h>

/* Each table ends with a row of zeros. Lists of names have spaces between them. */

typedef struct
{
  const char *dialect;
  /* There is a letter of MlattrRole for each operand, and `*` repeats the last. A row says nothing
   * of an operation that has more operands. */
  const char *roles;
  const char *operations;
} MlattrOperandRow;

/* A row gives a role either to all attributes of some operations, or to some attributes of any
 * operation. No name is in two rows. If a row of each kind applies, the earlier one counts. */
typedef struct
{
  MlattrRole role;
  const char *operations; /* NULL in a row of attributes */
  const char *attributes; /* NULL in a row of operations */
  const char *condition;  /* an attribute that those operations must have, or NULL */
} MlattrAttributeRow;

extern const MlattrOperandRow mlattr_operand_rows[];
extern const MlattrAttributeRow mlattr_attribute_rows[];
