/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

/* Converts values. A float rounds to the nearest even float; any other change is an INEXACT error
 * that gives the value and the cause, and sets @failed_index to the first such element. */
gboolean mlattr_convert (const MlattrEncoding *from,
                         const guint8 *source,
                         const MlattrEncoding *to,
                         guint8 *target,
                         gsize count,
                         gsize *failed_index,
                         GError **error);

/* The nearest doubles, and magnitudes for complex numbers. For summaries, not for storage. */
void
mlattr_approximate (const MlattrEncoding *from, const guint8 *source, double *target, gsize count);
