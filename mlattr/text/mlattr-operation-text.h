/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_operation_parse (const char *text, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_operation_print (MlattrOperation *self,
                                 GOutputStream *stream,
                                 gboolean generic,
                                 GCancellable *cancellable,
                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
char *mlattr_operation_to_text (MlattrOperation *self, gboolean generic, GError **error);

G_END_DECLS
