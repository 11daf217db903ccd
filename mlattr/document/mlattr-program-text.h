/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrProgramText:
 *
 * The text of a document as it was opened, for quoting the lines around its constants.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_PROGRAM_TEXT (mlattr_program_text_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrProgramText,
                                mlattr_program_text,
                                MLATTR,
                                PROGRAM_TEXT,
                                GObject)

MLATTR_AVAILABLE_IN_0_2
MlattrProgramText *
mlattr_program_text_new (MlattrDocument *document, GCancellable *cancellable, GError **error);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_program_text_quote (MlattrProgramText *self,
                                  MlattrConstant *constant,
                                  guint n_around,
                                  guint64 *first_line,
                                  guint64 *own_line,
                                  GError **error);

G_END_DECLS
