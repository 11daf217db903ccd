/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/numeric/mlattr-encoding-private.h>

/* A stored integer has at most this many bits. */
#define MLATTR_MAX_STORED_WIDTH 64

/* A quantizer converts between stored integers and the real values `(stored - zero_point) * scale`.
 * The tensor is cut into blocks, and the blocks, in row-major order, each have a scale and a zero
 * point. */
typedef struct
{
  MlattrEncoding stored;
  gint64 min; /* what quantizing clamps to */
  gint64 max;
  gboolean is_double; /* the real values and the scales are f64, not f32 */

  const gint64 *shape;
  const gint64 *block_sizes;
  gsize rank;

  const double *scales;
  const gint64 *zero_points;
  gsize n_scales;
} MlattrQuantizerSetup;

typedef struct _MlattrQuantizer MlattrQuantizer;

/* The tensor must have elements. */
MlattrQuantizer *mlattr_quantizer_new (const MlattrQuantizerSetup *setup);
void mlattr_quantizer_free (MlattrQuantizer *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MlattrQuantizer, mlattr_quantizer_free)

/* Both convert the @count elements that start with the tensor's element @first. */
void mlattr_quantizer_dequantize (const MlattrQuantizer *self,
                                  guint64 first,
                                  gsize count,
                                  const guint8 *stored,
                                  guint8 *reals);

/* Divides by the scale, rounds to nearest even, adds the zero point and clamps. Adds to @n_clamped.
 * Stored floats are rounded last. @from is a float. Returns FALSE if a value is NaN. */
gboolean mlattr_quantizer_quantize (const MlattrQuantizer *self,
                                    guint64 first,
                                    gsize count,
                                    const MlattrEncoding *from,
                                    const guint8 *reals,
                                    guint8 *stored,
                                    guint64 *n_clamped);
