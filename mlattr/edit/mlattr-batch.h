/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>
#include <mlattr/weights/mlattr-name-map.h>
#include <mlattr/weights/mlattr-weights.h>

G_BEGIN_DECLS

/**
 * MlattrBatch:
 *
 * Edits to a document that are made all at once, or not at all.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_BATCH (mlattr_batch_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrBatch, mlattr_batch, MLATTR, BATCH, GObject)

/**
 * MlattrImportFlags:
 * @MLATTR_IMPORT_DEFAULT: none of these
 * @MLATTR_IMPORT_BY_NAME: go by names alone, even for weights that came from another model
 * @MLATTR_IMPORT_IGNORE_EXTRA: pass over tensors that the model has no constant for
 *
 * How mlattr_batch_import_weights() pairs tensors with constants.
 *
 * Since: 0.2
 */
typedef enum /*< flags >*/
{
  MLATTR_IMPORT_DEFAULT = 0,
  MLATTR_IMPORT_BY_NAME = 1 << 0,
  MLATTR_IMPORT_IGNORE_EXTRA = 1 << 1,
} MlattrImportFlags;

/**
 * MlattrStripFlags:
 * @MLATTR_STRIP_DEFAULT: inline data becomes a splat of zero, and a resource loses its blob
 * @MLATTR_STRIP_ZEROS: resources become splats of zero too, for compilers that need data
 * @MLATTR_STRIP_RANDOM: each weight gets random values within its own range, unless it is a mask
 * @MLATTR_STRIP_ANONYMOUS: drop locations and comments too, replace names and round floats
 * @MLATTR_STRIP_ALLOW_LEFTOVERS: do not fail if something that may be data remains
 * @MLATTR_STRIP_KEEP_PARAMETERS: a fill leaves IREE's parameters in an archive, which
 *   mlattr_document_save_with_archive() writes. Since: 0.3
 *
 * What mlattr_batch_strip_weights() leaves.
 *
 * Since: 0.2
 */
typedef enum /*< flags >*/
{
  MLATTR_STRIP_DEFAULT = 0,
  MLATTR_STRIP_ZEROS = 1 << 0,
  MLATTR_STRIP_RANDOM = 1 << 1,
  MLATTR_STRIP_ANONYMOUS = 1 << 2,
  MLATTR_STRIP_ALLOW_LEFTOVERS = 1 << 3,
  MLATTR_STRIP_KEEP_PARAMETERS = 1 << 4,
} MlattrStripFlags;

MLATTR_AVAILABLE_IN_0_2
MlattrBatch *mlattr_batch_new (MlattrDocument *document);

MLATTR_AVAILABLE_IN_0_2
void mlattr_batch_set_all_users (MlattrBatch *self, gboolean all_users);
MLATTR_AVAILABLE_IN_0_2
void mlattr_batch_set_name_map (MlattrBatch *self, MlattrNameMap *map);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_set_scope (MlattrBatch *self, const char *scope, GError **error);

MLATTR_AVAILABLE_IN_0_2
void mlattr_batch_set_quantize (MlattrBatch *self, gboolean quantize);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_replace (MlattrBatch *self,
                               const char *name,
                               MlattrElementsAttr *value,
                               GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_replace_from_view (MlattrBatch *self,
                                         const char *name,
                                         MlattrView *view,
                                         GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean
mlattr_batch_strip (MlattrBatch *self, const char *name, gboolean to_zeros, GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean
mlattr_batch_repack (MlattrBatch *self, const char *name, MlattrStorage storage, GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_import_weights (MlattrBatch *self,
                                      MlattrWeights *weights,
                                      MlattrImportFlags flags,
                                      GCancellable *cancellable,
                                      GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_strip_weights (MlattrBatch *self,
                                     MlattrStripFlags flags,
                                     guint64 min_size,
                                     guint64 seed,
                                     const char *const *keep,
                                     GCancellable *cancellable,
                                     GError **error);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_repack_weights (MlattrBatch *self,
                                      MlattrStorage storage,
                                      guint64 min_size,
                                      GCancellable *cancellable,
                                      GError **error);

MLATTR_AVAILABLE_IN_0_2
void mlattr_batch_count (MlattrBatch *self, guint *n_reached, guint *n_weights, guint *n_others);

MLATTR_AVAILABLE_IN_0_2
void mlattr_batch_count_quantized (MlattrBatch *self, guint64 *n_values, guint64 *n_clamped);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_require_all_weights (MlattrBatch *self, GError **error);

MLATTR_AVAILABLE_IN_0_2
char **mlattr_batch_list_notes (MlattrBatch *self);

MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_batch_commit (MlattrBatch *self, GError **error);

G_END_DECLS
