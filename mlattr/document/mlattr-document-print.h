/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MLATTR_ELIDE_NOTHING:
 *
 * In place of a number of elements: print every constant in full.
 *
 * Since: 0.2
 */
#define MLATTR_ELIDE_NOTHING (-1)

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_print (MlattrDocument *self,
                                GOutputStream *stream,
                                gboolean generic,
                                gint64 elide,
                                GCancellable *cancellable,
                                GError **error);
MLATTR_AVAILABLE_IN_0_2
char *
mlattr_document_to_text (MlattrDocument *self, gboolean generic, gint64 elide, GError **error);

G_END_DECLS
