/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/ir/mlattr-operation.h>

G_BEGIN_DECLS

/**
 * MlattrCutFlags:
 * @MLATTR_CUT_DEFAULT: none of these
 * @MLATTR_CUT_ALLOW_LEFTOVERS: go on even if a dropped tensor or layer name must stay in bytecode,
 *   since an operation whose layout is unknown may refer to it
 *
 * How to cut.
 *
 * Since: 0.3
 */
typedef enum /*< flags >*/
{
  MLATTR_CUT_DEFAULT = 0,
  MLATTR_CUT_ALLOW_LEFTOVERS = 1 << 0,
} MlattrCutFlags;

MLATTR_AVAILABLE_IN_0_3
MlattrDocument *mlattr_document_cut (MlattrDocument *self,
                                     const char *const *selectors,
                                     const char *const *starts,
                                     const char *const *ends,
                                     const char *function,
                                     MlattrCutFlags flags,
                                     GError **error);
MLATTR_AVAILABLE_IN_0_3
MlattrOperation *mlattr_document_cut_root (MlattrDocument *self,
                                           const char *const *selectors,
                                           const char *const *starts,
                                           const char *const *ends,
                                           const char *function,
                                           MlattrCutFlags flags,
                                           GError **error);
MLATTR_AVAILABLE_IN_0_3
char **mlattr_document_cut_each (MlattrDocument *self,
                                 const char *const *selectors,
                                 const char *function,
                                 MlattrCutFlags flags,
                                 GFile *folder,
                                 char ***refusals,
                                 GCancellable *cancellable,
                                 GError **error);

G_END_DECLS
