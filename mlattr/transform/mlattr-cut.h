/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_document_cut (MlattrDocument *self,
                                     const char *const *selectors,
                                     const char *const *starts,
                                     const char *const *ends,
                                     const char *function,
                                     GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrOperation *mlattr_document_cut_root (MlattrDocument *self,
                                           const char *const *selectors,
                                           const char *const *starts,
                                           const char *const *ends,
                                           const char *function,
                                           GError **error);
MLATTR_AVAILABLE_IN_0_3
char **mlattr_document_cut_each (MlattrDocument *self,
                                 const char *const *selectors,
                                 const char *function,
                                 GFile *folder,
                                 char ***refusals,
                                 GCancellable *cancellable,
                                 GError **error);

G_END_DECLS
