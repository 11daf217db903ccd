/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_replace (MlattrDocument *self,
                                  const char *name,
                                  MlattrElementsAttr *value,
                                  GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_replace_from_view (MlattrDocument *self,
                                            const char *name,
                                            MlattrView *view,
                                            GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean
mlattr_document_strip (MlattrDocument *self, const char *name, gboolean to_zeros, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_repack (MlattrDocument *self,
                                 const char *name,
                                 MlattrStorage storage,
                                 GError **error);
MLATTR_AVAILABLE_IN_ALL
char **mlattr_document_list_leftovers (MlattrDocument *self);

MLATTR_AVAILABLE_IN_0_2
void mlattr_document_set_max_undo_levels (MlattrDocument *self, guint max_undo_levels);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_undo (MlattrDocument *self);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_redo (MlattrDocument *self);

G_END_DECLS
