/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/transform/mlattr-facts-private.h>

/* Effects are what operations do besides computing results from operands. All buffers and globals
 * count as one memory, so that no alias can be missed. */

typedef enum
{
  MLATTR_EFFECT_READS = 1 << 0, /* it takes something that some operation may write */
  MLATTR_EFFECT_WRITES = 1 << 1,
  MLATTR_EFFECT_RANDOM = 1 << 2,
} MlattrEffect;

typedef struct
{
  const MlattrProgram *program;
  guint8 *effects;           /* for each operation, with those of what it calls */
  guint8 *kinds;             /* for each entry: 1 + its MlattrValueKind, once that is known */
  GHashTable *written_types; /* those that some operation may write */
  gboolean writes_any_type;  /* some operation may write a value whose type is not settled */
} MlattrEffects;

/* Finds the effects of all operations in @function and in the modules around it. */
void mlattr_effects_init (MlattrEffects *self, const MlattrProgram *program, guint function);
void mlattr_effects_clear (MlattrEffects *self);

MlattrValueKind mlattr_effects_classify (MlattrEffects *self, guint value);

/* Tells whether some operation may change what the value holds. */
gboolean mlattr_effects_is_mutable (MlattrEffects *self, guint value);
