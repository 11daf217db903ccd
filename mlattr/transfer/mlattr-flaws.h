/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-constant.h>

G_BEGIN_DECLS

/**
 * MlattrFlaws:
 * @MLATTR_FLAWS_NONE: nothing stands out
 * @MLATTR_FLAWS_NAN: an element is a NaN
 * @MLATTR_FLAWS_INFINITY: an element is infinite
 * @MLATTR_FLAWS_ALL_ZERO: every element is zero
 *
 * What often means that training or an export went wrong.
 *
 * Since: 0.2
 */
typedef enum /*< flags >*/
{
  MLATTR_FLAWS_NONE = 0,
  MLATTR_FLAWS_NAN = 1 << 0,
  MLATTR_FLAWS_INFINITY = 1 << 1,
  MLATTR_FLAWS_ALL_ZERO = 1 << 2,
} MlattrFlaws;

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_constant_find_flaws (MlattrConstant *self,
                                     MlattrFlaws *flaws,
                                     GCancellable *cancellable,
                                     GError **error);

G_END_DECLS
