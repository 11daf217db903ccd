/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/source/mlattr-source-private.h>

/* Sets the flag in @marks of each constant that a pattern matches, by the rules of
 * mlattr_document_select(). Fails if a pattern matches none. @patterns may be NULL. */
gboolean mlattr_mark_matches (MlattrSource *source,
                              const char *const *patterns,
                              guint8 *marks,
                              GError **error);
