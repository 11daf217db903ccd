/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/document/mlattr-document.h>

G_BEGIN_DECLS

/**
 * MlattrExtraction:
 *
 * Constants of a document that are chosen to be written to a file of their own.
 *
 * Since: 0.2
 */
#define MLATTR_TYPE_EXTRACTION (mlattr_extraction_get_type ())
MLATTR_AVAILABLE_IN_0_2
MLATTR_G_DECLARE_INTERNAL_TYPE (MlattrExtraction, mlattr_extraction, MLATTR, EXTRACTION, GObject)

/**
 * MlattrExtractFlags:
 * @MLATTR_EXTRACT_DEFAULT: none of these
 * @MLATTR_EXTRACT_WEIGHTS_ONLY: pass over constants that are no weights
 * @MLATTR_EXTRACT_DEQUANTIZE: take the real values of quantized constants, which go back with
 *   mlattr_batch_set_quantize()
 *
 * What an extraction takes.
 *
 * Since: 0.2
 */
typedef enum /*< flags >*/
{
  MLATTR_EXTRACT_DEFAULT = 0,
  MLATTR_EXTRACT_WEIGHTS_ONLY = 1 << 0,
  MLATTR_EXTRACT_DEQUANTIZE = 1 << 1,
} MlattrExtractFlags;

/**
 * MlattrExtractFormat:
 * @MLATTR_EXTRACT_FORMAT_SAFETENSORS: safetensors
 * @MLATTR_EXTRACT_FORMAT_IRPA: an IREE parameter archive, with the types that iree-turbine reads
 * @MLATTR_EXTRACT_FORMAT_NPY: a NumPy array, which holds one constant
 *
 * What an extraction is written as.
 *
 * Since: 0.2
 */
typedef enum
{
  MLATTR_EXTRACT_FORMAT_SAFETENSORS,
  MLATTR_EXTRACT_FORMAT_IRPA,
  MLATTR_EXTRACT_FORMAT_NPY,
} MlattrExtractFormat;

MLATTR_AVAILABLE_IN_0_2
MlattrExtraction *mlattr_extraction_new (MlattrDocument *document,
                                         const char *const *patterns,
                                         MlattrExtractFlags flags,
                                         GError **error);
MLATTR_AVAILABLE_IN_0_2
void mlattr_extraction_set_force (MlattrExtraction *self, gboolean force);
MLATTR_AVAILABLE_IN_0_2
gboolean mlattr_extraction_write (MlattrExtraction *self,
                                  MlattrExtractFormat format,
                                  GOutputStream *stream,
                                  GCancellable *cancellable,
                                  MlattrProgressFunc progress,
                                  gpointer progress_data,
                                  GError **error);

MLATTR_AVAILABLE_IN_0_2
char **mlattr_extraction_list_names (MlattrExtraction *self);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_extraction_list_skipped (MlattrExtraction *self);
MLATTR_AVAILABLE_IN_0_2
char **mlattr_extraction_list_damaged (MlattrExtraction *self);

G_END_DECLS
