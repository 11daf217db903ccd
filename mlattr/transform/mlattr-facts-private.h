/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-program-private.h>

/* These are the facts that the transforms know about dialects. For an operation without any, they
 * assume the worst that its operands and results allow. */

typedef enum
{
  /* It writes nothing, although it takes a buffer or has no result. */
  MLATTR_FACT_ONLY_READS = 1 << 0,
  /* It changes an operand or a global, although it has a result. */
  MLATTR_FACT_WRITES = 1 << 1,
  /* It gives different results each time, so it is not a constant even without operands. */
  MLATTR_FACT_RANDOM = 1 << 2,
  /* The operations inside it write nothing but the results of a dispatch. */
  MLATTR_FACT_PURE_REGIONS = 1 << 3,
} MlattrFacts;

MlattrFacts mlattr_program_get_facts (const MlattrProgram *self, guint operation);

typedef enum
{
  MLATTR_VALUE_DATA,      /* a tensor, or any builtin type but a memref */
  MLATTR_VALUE_IMMUTABLE, /* of a dialect's type that no operation can change */
  MLATTR_VALUE_BUFFER,    /* any operation that takes it may change it */
  MLATTR_VALUE_OTHER,
} MlattrValueKind;

/* @type may be NULL, for one that is not settled. */
MlattrValueKind mlattr_classify_type (MlattrType *type);

/* Removes the attributes that describe a function's arguments or results by their position, and so
 * are wrong once those change. */
gboolean
mlattr_program_drop_signature_attributes (MlattrProgram *self, guint function, GError **error);
