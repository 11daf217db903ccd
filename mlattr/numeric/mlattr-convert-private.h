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

/* Gives the nearest doubles, and the magnitudes of complex numbers. It may lose precision silently,
 * so use mlattr_convert() for data that is stored. */
void
mlattr_approximate (const MlattrEncoding *from, const guint8 *source, double *target, gsize count);
