/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-checked-private.h>

static gboolean
check_result (gboolean overflowed,
              gint64 result,
              gint64 a,
              char operation,
              gint64 b,
              GError **error)
{
  if (overflowed || result == G_MININT64)
    return mlattr_fail (error, LIMIT,
                        "%" G_GINT64_FORMAT " %c %" G_GINT64_FORMAT " overflows 64 bits", a,
                        operation, b);
  return mlattr_extent_from_file (result, &result, error);
}

gboolean
mlattr_extent_add (gint64 a, gint64 b, gint64 *sum, GError **error)
{
  *sum = MLATTR_DYNAMIC;
  if (a == MLATTR_DYNAMIC || b == MLATTR_DYNAMIC)
    return TRUE;

  gboolean overflowed = __builtin_add_overflow (a, b, sum);
  return check_result (overflowed, *sum, a, '+', b, error);
}

gboolean
mlattr_extent_multiply (gint64 a, gint64 b, gint64 *product, GError **error)
{
  *product = MLATTR_DYNAMIC;
  if (a != 0 && b != 0 && (a == MLATTR_DYNAMIC || b == MLATTR_DYNAMIC))
    return TRUE;

  gboolean overflowed = __builtin_mul_overflow (a, b, product);
  return check_result (overflowed, *product, a, '*', b, error);
}

gboolean
mlattr_check_alignment (guint64 alignment, GError **error)
{
  if (alignment == 0 || (alignment & (alignment - 1)) != 0 || alignment > MLATTR_MAX_ALIGNMENT)
    return mlattr_fail (error, INVALID,
                        "an alignment of %" G_GUINT64_FORMAT
                        " is not a power of two up to the limit of %d",
                        alignment, MLATTR_MAX_ALIGNMENT);
  return TRUE;
}

gboolean
mlattr_extent_from_file (gint64 stored, gint64 *extent, GError **error)
{
  *extent = stored == G_MININT64 ? MLATTR_DYNAMIC : stored;
  if (stored == MLATTR_DYNAMIC)
    return mlattr_fail (error, LIMIT,
                        "%" G_GINT64_FORMAT " cannot be a stride or an offset: it stands for '?'",
                        stored);
  return TRUE;
}
