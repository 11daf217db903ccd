/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-real-private.h>

/* These functions define conversion, one number at a time. All faster paths must agree with
 * them. */

MlattrReal mlattr_load_part (const MlattrEncoding *from, const guint8 *source);
gboolean mlattr_convert_part (const MlattrEncoding *from,
                              const guint8 *source,
                              const MlattrEncoding *to,
                              guint8 *target,
                              GError **error);
gboolean mlattr_convert_element (const MlattrEncoding *from,
                                 const guint8 *source,
                                 const MlattrEncoding *to,
                                 guint8 *target,
                                 GError **error);
