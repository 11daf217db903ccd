/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

typedef struct
{
  char name[31];
  guint8 length;
  MlattrTraits traits;
  char default_dialect[12];
} Facts;

#define NAME(text) .name = text, .length = sizeof text - 1

static const Facts facts[] = {
  { NAME ("async.func"), .default_dialect = "async" },
  { NAME ("builtin.module"), .default_dialect = "builtin" },
  { NAME ("emitc.file"), .default_dialect = "emitc" },
  { NAME ("emitc.for"), .default_dialect = "emitc" },
  { NAME ("emitc.func"), .default_dialect = "emitc" },
  { NAME ("emitc.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("emitc.if"), .default_dialect = "emitc" },
  { NAME ("emitc.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("func.func"), .default_dialect = "func" },
  { NAME ("llvm.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("memref.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("spirv.Load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("util.global.load.indirect"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
};

static const Facts *
find (const char *name, gsize length)
{
  static const Facts none;

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    if (facts[i].length == length && memcmp (facts[i].name, name, length) == 0)
      return &facts[i];
  return &none;
}

MlattrTraits
mlattr_get_operation_traits (const char *name, gsize length)
{
  return find (name, length)->traits;
}

const char *
mlattr_get_default_dialect (const char *name, gsize length)
{
  const char *dialect = find (name, length)->default_dialect;

  return *dialect != '\0' ? dialect : NULL;
}
