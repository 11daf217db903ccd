/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* These functions work on many bytes, with the best kernels for the machine and on several threads
 * where that pays. No pointer needs to be aligned. */

/* Each thread gets this many bytes of output: a huge page, so that no two fault in the same one. */
#define MLATTR_BULK_GRAIN ((gsize) 2 << 20)

/* Reads 2 × @size digits of either case. Returns how many bytes precede the first bad digit. */
gsize mlattr_hex_decode (const char *digits, guint8 *bytes, gsize size);

/* Writes 2 × @size capital digits. */
void mlattr_hex_encode (const guint8 *bytes, char *digits, gsize size);

/* These convert between bytes of 0 or 1 and bits, lowest bit first. Spare bits are written as
 * zero. */
void mlattr_bits_pack (const guint8 *bytes, guint8 *bits, gsize count);
void mlattr_bits_unpack (const guint8 *bits, guint8 *bytes, gsize count);

/* Copies a strided matrix to row-major order. Strides are in bytes, and may be zero or negative. */
void mlattr_gather (const guint8 *source,
                    gssize row_stride,
                    gssize column_stride,
                    gsize n_rows,
                    gsize n_columns,
                    gsize element_size,
                    guint8 *target);
