/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/base/mlattr-error.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-real-private.h>

#include <math.h>
#include <string.h>

#define FLOAT(name) mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_##name)
#define SIGNED(bits) ((MlattrEncoding){ MLATTR_NUMBER_SIGNED, .width = (bits) })
#define UNSIGNED(bits) ((MlattrEncoding){ MLATTR_NUMBER_UNSIGNED, .width = (bits) })

#define SEED 20240229

static inline MlattrEncoding
complex_of (MlattrEncoding part)
{
  part.is_complex = TRUE;
  return part;
}

static inline gboolean
convert (MlattrEncoding from, gconstpointer source, MlattrEncoding to, gpointer target, gsize count)
{
  return mlattr_convert (&from, source, &to, target, count, NULL, NULL);
}

static inline void
fill_randomly (GRand *generator, gpointer data, gsize size)
{
  for (gsize i = 0; i < size; i += sizeof (guint32))
    memcpy ((guint8 *) data + i, &(guint32){ g_rand_int (generator) },
            MIN (size - i, sizeof (guint32)));
}
