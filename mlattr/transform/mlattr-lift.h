/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_document_lift (MlattrDocument *self,
                                      const char *const *patterns,
                                      char ***names,
                                      GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrOperation *mlattr_document_lift_root (MlattrDocument *self,
                                            const char *const *patterns,
                                            char ***names,
                                            GError **error);

G_END_DECLS
