/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

/* Leaves @number as it is if there is no text. */
static gboolean
read_number (char *text, gint64 *number)
{
  return text == NULL || *g_strstrip (text) == '\0'
         || g_ascii_string_to_signed (text, 10, -G_MAXINT64 + 1, G_MAXINT64 - 1, number, NULL);
}

/* A bound counts from the end if it is negative, and stops at the ends. */
static gint64
place_bound (gint64 bound, gint64 size, gint64 step)
{
  gint64 lowest = step > 0 ? 0 : -1;

  return CLAMP (bound < 0 ? bound + size : bound, lowest, size + lowest);
}

static gboolean
parse_dimension (const char *text, gint64 size, Slice *slice, gsize i, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", -1);
  guint n_parts = g_strv_length (parts);
  gint64 step = 1;
  gboolean ok =
      n_parts >= 1 && n_parts <= 3 && (n_parts < 3 || read_number (parts[2], &step)) && step != 0;
  gint64 start = step > 0 ? 0 : G_MAXINT64, stop = step > 0 ? G_MAXINT64 : G_MININT64;

  if (!ok || !read_number (parts[0], &start) || !read_number (parts[1], &stop))
    return usage_error (error, "'%s' is neither an index nor a slice such as 0:4 or ::2", text);

  slice->is_index[i] = n_parts == 1;
  if (slice->is_index[i] && (start < -size || start >= size))
    {
      g_set_error (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_OUT_OF_RANGE,
                   "index %" G_GINT64_FORMAT " is outside dimension %zu, of size %" G_GINT64_FORMAT,
                   start, i, size);
      return FALSE;
    }

  start = place_bound (start, size, step);
  stop = slice->is_index[i] ? start + 1 : place_bound (stop, size, step);

  gint64 span = step > 0 ? stop - start : start - stop;
  slice->sizes[i] = span > 0 ? (span - 1) / ABS (step) + 1 : 0;
  slice->offsets[i] = span > 0 ? start : 0;
  slice->steps[i] = slice->sizes[i] > 1 ? step : 1;
  return TRUE;
}

gboolean
parse_slice (const char *text, MlattrShapedType *type, Slice *slice, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "", ",", -1);
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &slice->rank);
  guint n_parts = g_strv_length (parts);

  if (n_parts > slice->rank)
    return usage_error (error, "the slice has %u dimensions, and the constant has %zu", n_parts,
                        slice->rank);

  for (gsize i = 0; i < slice->rank; i++)
    if (!parse_dimension (i < n_parts ? parts[i] : ":", shape[i], slice, i, error))
      return FALSE;
  return TRUE;
}
