/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-progress.h>
#include <mlattr/document/mlattr-constant.h>
#include <mlattr/ir/mlattr-layouts.h>
#include <mlattr/ir/mlattr-operation.h>
#include <mlattr/weights/mlattr-weights.h>

G_BEGIN_DECLS

/**
 * MlattrDocument:
 *
 * An MLIR file, as a #GListModel of #MlattrConstant.
 */
#define MLATTR_TYPE_DOCUMENT (mlattr_document_get_type ())
MLATTR_AVAILABLE_IN_ALL
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrDocument, mlattr_document, MLATTR, DOCUMENT, GObject)

MLATTR_AVAILABLE_IN_ALL
MlattrDocument *mlattr_document_new_from_bytes (GBytes *bytes, GError **error);
MLATTR_AVAILABLE_IN_0_2
MlattrDocument *mlattr_document_new_from_weights (MlattrWeights *weights);
MLATTR_AVAILABLE_IN_0_2
MlattrDocument *mlattr_document_new_with_layouts (GBytes *bytes,
                                                  MlattrLayouts *layouts,
                                                  GCancellable *cancellable,
                                                  GError **error);

MLATTR_AVAILABLE_IN_0_2
MlattrDocument *mlattr_document_copy (MlattrDocument *self, GError **error);

MLATTR_AVAILABLE_IN_ALL
MlattrFileFormat mlattr_document_get_format (MlattrDocument *self);
MLATTR_AVAILABLE_IN_ALL
guint mlattr_document_get_n_constants (MlattrDocument *self);
MLATTR_AVAILABLE_IN_ALL
MlattrConstant *mlattr_document_get_constant (MlattrDocument *self, guint64 index, GError **error);
MLATTR_AVAILABLE_IN_ALL
MlattrConstant *mlattr_document_lookup (MlattrDocument *self, const char *name, GError **error);
MLATTR_AVAILABLE_IN_ALL
gboolean mlattr_document_contains (MlattrDocument *self, const char *name);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_document_list_names (MlattrDocument *self);
MLATTR_AVAILABLE_IN_0_2
MlattrElementsAttr *
mlattr_document_get_value (MlattrDocument *self, const char *name, GError **error);

MLATTR_AVAILABLE_IN_0_2
GPtrArray *
mlattr_document_select (MlattrDocument *self, const char *const *patterns, GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_document_get_modified (MlattrDocument *self);

MLATTR_AVAILABLE_IN_ALL
MlattrOperation *mlattr_document_get_root (MlattrDocument *self, GError **error);

G_END_DECLS
