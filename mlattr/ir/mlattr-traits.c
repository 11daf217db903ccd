/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/ir/mlattr-traits-private.h>

#include <string.h>

#define NAME(text) .name = text, .length = sizeof text - 1

/* No dialect declares these traits, so they are written by hand and not generated like
 * operations.layouts. */
static const struct
{
  char name[31];
  guint8 length;
  MlattrTraits traits;
} by_name[] = {
  { NAME ("arith.constant"), MLATTR_TRAIT_TYPED_BY_VALUE },
  { NAME ("builtin.module"), MLATTR_TRAIT_ISOLATED },
  { NAME ("cf.br"), MLATTR_TRAIT_BRANCH },
  { NAME ("cf.cond_br"), MLATTR_TRAIT_BRANCH },
  { NAME ("emitc.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("emitc.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("flow.dispatch.workgroups"), MLATTR_TRAIT_ISOLATED },
  { NAME ("flow.tensor.constant"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("func.call"), MLATTR_TRAIT_CALL },
  { NAME ("llvm.br"), MLATTR_TRAIT_BRANCH },
  { NAME ("llvm.cond_br"), MLATTR_TRAIT_BRANCH },
  { NAME ("llvm.load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("llvm.unreachable"), MLATTR_TRAIT_TERMINATOR },
  { NAME ("memref.global"), MLATTR_TRAIT_TYPE_BEFORE_VALUE },
  { NAME ("scf.condition"), MLATTR_TRAIT_TERMINATOR },
  { NAME ("scf.forall.in_parallel"), MLATTR_TRAIT_TERMINATOR },
  { NAME ("scf.reduce"), MLATTR_TRAIT_TERMINATOR },
  { NAME ("sdy.manual_computation"), MLATTR_TRAIT_ISOLATED },
  { NAME ("sdy.named_computation"), MLATTR_TRAIT_ISOLATED },
  { NAME ("spirv.Load"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("stablehlo.constant"), MLATTR_TRAIT_TYPED_BY_VALUE },
  { NAME ("stream.tensor.constant"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("torch.operator"), MLATTR_TRAIT_NAMES_OPERATOR },
  { NAME ("util.call"), MLATTR_TRAIT_CALL },
  { NAME ("util.global"), MLATTR_TRAIT_TAKES_PARAMETER },
  { NAME ("util.global.load.indirect"), MLATTR_TRAIT_LOADS_THROUGH_OPERAND },
  { NAME ("vhlo.call_v1"), MLATTR_TRAIT_CALL },
  { NAME ("vhlo.constant_v1"), MLATTR_TRAIT_TYPED_BY_VALUE },
};

/* An operation of any dialect has these traits if this word follows the last dot of its name. */
static const struct
{
  char name[11];
  guint8 length;
  MlattrTraits traits;
} by_last_word[] = {
  { NAME ("func"), MLATTR_TRAIT_FUNCTION | MLATTR_TRAIT_ISOLATED },
  { NAME ("func_v1"), MLATTR_TRAIT_FUNCTION | MLATTR_TRAIT_ISOLATED },
  { NAME ("return"), MLATTR_TRAIT_RETURN | MLATTR_TRAIT_TERMINATOR },
  { NAME ("return_v1"), MLATTR_TRAIT_RETURN | MLATTR_TRAIT_TERMINATOR },
  { NAME ("terminator"), MLATTR_TRAIT_TERMINATOR },
  { NAME ("yield"), MLATTR_TRAIT_TERMINATOR },
};

const char *const mlattr_vhlo_symbol_attributes[] = {
  "callee", "called_computation", "called_computations", "decomposition", NULL,
};

MlattrTraits
mlattr_get_operation_traits (const char *name, gsize length)
{
  const char *dot = memrchr (name, '.', length);
  MlattrTraits traits = 0;

  if (dot == NULL)
    return traits;

  for (gsize i = 0; i < G_N_ELEMENTS (by_name); i++)
    if (by_name[i].length == length && memcmp (by_name[i].name, name, length) == 0)
      traits |= by_name[i].traits;
  for (gsize i = 0; i < G_N_ELEMENTS (by_last_word); i++)
    if (by_last_word[i].length == name + length - dot - 1
        && memcmp (by_last_word[i].name, dot + 1, by_last_word[i].length) == 0)
      traits |= by_last_word[i].traits;
  if (dot - name == strlen ("vhlo") && memcmp (name, "vhlo", dot - name) == 0)
    traits |= MLATTR_TRAIT_VHLO;
  return traits;
}
