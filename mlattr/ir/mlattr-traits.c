/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

#define NAME(text) .name = text, .length = sizeof text - 1

/* No dialect declares these, so they are not generated as the rest of the table is. */
static const struct
{
  char name[31];
  guint8 length;
  MlattrTraits traits;
} facts[] = {
  { NAME ("emitc.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("emitc.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("flow.tensor.constant"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("llvm.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("memref.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("spirv.Load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("stream.tensor.constant"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("util.global"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("util.global.load.indirect"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
};

MlattrTraits
mlattr_get_operation_traits (const char *name, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    if (facts[i].length == length && memcmp (facts[i].name, name, length) == 0)
      return facts[i].traits;
  return 0;
}

gboolean
mlattr_is_function_name (const char *name)
{
  const char *dot = strrchr (name, '.');

  return dot != NULL && g_str_has_prefix (dot + 1, "func");
}
