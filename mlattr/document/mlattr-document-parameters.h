/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/weights/mlattr-weights.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_bind_parameters (MlattrDocument *self,
                                          const char *scope,
                                          MlattrWeights *weights,
                                          GError **error);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_needs_archive (MlattrDocument *self);

MLATTR_AVAILABLE_IN_0_2
char *mlattr_constant_dup_scope (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_2
char *mlattr_constant_dup_key (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_constant_has_data (MlattrConstant *self);

G_END_DECLS
