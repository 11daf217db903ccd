/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_2
char *mlattr_constant_find_location (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_2
char *mlattr_constant_guess_layer (MlattrConstant *self);
MLATTR_AVAILABLE_IN_0_3
gboolean mlattr_document_has_layers (MlattrDocument *self);

G_END_DECLS
