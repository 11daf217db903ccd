/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Traits are what mlattr knows of an operation besides the layout of its properties. The functions
 * here take an operation's full name, which needs no NUL. */

typedef enum
{
  /* Its custom syntax is `@name : type = literal`, where the literal has no type of its own. */
  MLATTR_TRAIT_TYPE_BEFORE_VALUE = 1 << 0,
  /* Its result is the value of the global whose address is its first operand. */
  MLATTR_TRAIT_LOADS_THROUGH_OPERAND = 1 << 1,
  /* Its `value` or `initial_value` may be a reference to an IREE parameter. */
  MLATTR_TRAIT_TAKES_PARAMETER = 1 << 2,
  /* It is a function, as `func.func`, `llvm.func` and `vhlo.func_v1` are. */
  MLATTR_TRAIT_FUNCTION = 1 << 3,
  /* Its regions use no value from outside. */
  MLATTR_TRAIT_ISOLATED = 1 << 4,
  /* It ends its block. So does any operation that has successors. */
  MLATTR_TRAIT_TERMINATOR = 1 << 5,
  /* Directly in a function, its operands are that function's results. */
  MLATTR_TRAIT_RETURN = 1 << 6,
  /* Its operands and results are those of the function that it names. */
  MLATTR_TRAIT_CALL = 1 << 7,
  /* It is of VHLO, whose types and attributes are read as the builtin ones. */
  MLATTR_TRAIT_VHLO = 1 << 8,
  /* It stands for the operator that its attribute `name` has, such as `onnx.MatMul`. */
  MLATTR_TRAIT_NAMES_OPERATOR = 1 << 9,
  /* Its one result has the type of its attribute `value`, unless the result is quantized. */
  MLATTR_TRAIT_TYPED_BY_VALUE = 1 << 10,
  /* Its operands are a condition, if it has two successors, and then the arguments of each. */
  MLATTR_TRAIT_BRANCH = 1 << 11,
} MlattrTraits;

MlattrTraits mlattr_get_operation_traits (const char *name, gsize length);

/* VHLO has no references to symbols, and names them by the strings in these attributes. */
extern const char *const mlattr_vhlo_symbol_attributes[];

/* Gives the dialect whose prefix custom syntax may omit directly inside the operation, or NULL. */
const char *mlattr_get_default_dialect (const char *name, gsize length);

/* Tells whether the built-in table has the operation. It has each one with properties, and all
 * those of a dialect that is some operation's default. */
gboolean mlattr_is_known_operation (const char *name, gsize length);
