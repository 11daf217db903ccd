/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-view-data.h>

#include <mlattr/base/mlattr-file-private.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-view-data
 * @title: Reading views
 * @short_description: Elements, copies and conversions
 *
 * An index here counts elements in row-major order, from 0.
 *
 * No value changes silently. A conversion converts values and never reinterprets bits. A float
 * rounds to the nearest even float of the target. An integer that the target cannot hold exactly, a
 * fraction going to an integer, and a float beyond the target's range are each
 * %MLATTR_DATA_ERROR_INEXACT.
 */

static void
copy_elements (MlattrView *self, guint64 first, gsize count, guint8 *target)
{
  const guint8 *data = mlattr_view_peek (self, first, count, target);

  if (data != target)
    memcpy (target, data, count * self->element_size);
}

static GBytes *
copy_all (MlattrView *self, GError **error)
{
  guint8 *data;
  GBytes *bytes = mlattr_bytes_allocate (self->n_elements, self->element_size, &data, error);

  if (bytes != NULL)
    copy_elements (self, 0, self->n_elements, data);
  return bytes;
}

/**
 * mlattr_view_to_bytes:
 * @self: a #MlattrView
 * @error: return location for a #GError
 *
 * Gets all elements in row-major order, with a splat expanded. A contiguous view shares its buffer;
 * any other is copied.
 *
 * Returns: (transfer full): the elements, or %NULL if they do not fit in memory
 */
GBytes *
mlattr_view_to_bytes (MlattrView *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  if (!self->is_contiguous || self->n_elements == 0)
    return copy_all (self, error);

  return g_bytes_new_from_bytes (self->bytes, mlattr_view_get_offset (self) * self->element_size,
                                 self->n_elements * self->element_size);
}

/**
 * mlattr_view_copy:
 * @self: a #MlattrView
 * @error: return location for a #GError
 *
 * Copies the elements to a new buffer, in row-major order and aligned to 64 bytes.
 *
 * Returns: (transfer full): a view of the copy, or %NULL if it does not fit in memory
 */
MlattrView *
mlattr_view_copy (MlattrView *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  g_autoptr (GBytes) bytes = copy_all (self, error);

  return bytes != NULL ? mlattr_view_wrap_result (self, bytes, mlattr_view_get_element_type (self),
                                                  NULL, error)
                       : NULL;
}

/**
 * mlattr_view_copy_range:
 * @self: a #MlattrView
 * @first: the index of the first element
 * @count: how many to copy; together they must take less than 2 GiB
 * @size: (out): the length of the result
 * @error: return location for a #GError
 *
 * Copies a range of elements to an array of the caller's own. This is the safe way to a typed array
 * in JavaScript, and to data past 2 GiB in Vala.
 *
 * Returns: (array length=size) (transfer full): their bytes, or %NULL if the range is out of bounds
 *   or too long
 */
guint8 *
mlattr_view_copy_range (MlattrView *self, guint64 first, guint64 count, gsize *size, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  *size = 0;
  if (first > self->n_elements || count > self->n_elements - first)
    return mlattr_fail_null (error, OUT_OF_RANGE,
                             "%" G_GUINT64_FORMAT " elements from index %" G_GUINT64_FORMAT
                             " are out of range for %" G_GUINT64_FORMAT " elements",
                             count, first, self->n_elements);

  guint8 *data =
      count <= G_MAXINT / self->element_size ? g_try_malloc (count * self->element_size + 1) : NULL;
  if (data == NULL)
    return mlattr_fail_null (
        error, LIMIT,
        "%" G_GUINT64_FORMAT " elements are too many to copy at once: the limit is 2 GiB", count);

  copy_elements (self, first, count, data);
  *size = count * self->element_size;
  return data;
}

static gboolean
convert_run (MlattrRuns *run,
             MlattrType *type,
             const MlattrEncoding *to,
             guint8 *target,
             GError **error)
{
  gsize failed;

  if (mlattr_convert (&run->view->encoding, run->data, to, target, run->count, &failed, error))
    return TRUE;

  g_autofree char *from_text = mlattr_describe (mlattr_view_get_element_type (run->view)),
                  *to_text = mlattr_describe (type);
  g_prefix_error (error, "cannot convert element %" G_GUINT64_FORMAT " from %s to %s: ",
                  run->first + failed, from_text, to_text);
  return FALSE;
}

static GBytes *
convert_all (MlattrView *self, MlattrType *type, const MlattrEncoding *to, GError **error)
{
  g_auto (MlattrRuns) runs;
  guint8 *target;
  g_autoptr (GBytes) bytes =
      mlattr_bytes_allocate (self->n_elements, mlattr_encoding_get_size (to), &target, error);

  mlattr_runs_init (&runs, self,
                    self->is_contiguous ? G_MAXSIZE : MLATTR_SINK_CHUNK / self->element_size);
  while (bytes != NULL && mlattr_runs_next (&runs))
    if (!convert_run (&runs, type, to, target + runs.first * mlattr_encoding_get_size (to), error))
      return NULL;
  return g_steal_pointer (&bytes);
}

/**
 * mlattr_view_convert:
 * @self: a #MlattrView
 * @element_type: a type of number; a quantized one stands for its storage type
 * @error: return location for a #GError
 *
 * Converts the elements to another type. A splat stays one, and a contiguous view that needs no
 * change shares its buffer.
 *
 * Returns: (transfer full): the converted view, or %NULL if a value would change
 */
MlattrView *
mlattr_view_convert (MlattrView *self, MlattrType *element_type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);
  g_return_val_if_fail (MLATTR_IS_TYPE (element_type), NULL);

  MlattrEncoding to;
  guint64 times;

  if (mlattr_equal (element_type, mlattr_view_get_element_type (self)))
    return g_object_ref (self);
  if (!mlattr_type_get_encoding (element_type, &to, error))
    return NULL;

  g_autoptr (MlattrView) once = mlattr_view_drop_repeats (self, &times);
  g_autoptr (GBytes) bytes = memcmp (&to, &self->encoding, sizeof to) == 0
                                 ? mlattr_view_to_bytes (once, error)
                                 : convert_all (once, element_type, &to, error);
  return bytes != NULL ? mlattr_view_wrap_result (self, bytes, element_type, self->strides, error)
                       : NULL;
}

void
mlattr_view_write_to_sink (MlattrView *self, MlattrType *element_type, MlattrSink *sink)
{
  MlattrEncoding to = self->encoding;
  GError *error = NULL;

  if (sink->expected_size == 0)
    mlattr_sink_expect (sink, MIN (self->n_elements, G_MAXUINT64 / self->element_size)
                                  * self->element_size);

  if (element_type == NULL || mlattr_equal (element_type, mlattr_view_get_element_type (self)))
    {
      element_type = mlattr_view_get_element_type (self);
      if (self->is_contiguous)
        {
          mlattr_sink_write (sink, self->origin, self->n_elements * self->element_size);
          return;
        }
    }

  g_auto (MlattrRuns) runs;
  gboolean ok = mlattr_type_get_encoding (element_type, &to, &error);
  gsize size = mlattr_encoding_get_size (&to);

  mlattr_runs_init (&runs, self, MLATTR_SINK_CHUNK / MAX (size, self->element_size));
  while (ok && !mlattr_sink_has_failed (sink) && mlattr_runs_next (&runs))
    {
      ok = convert_run (&runs, element_type, &to, mlattr_sink_reserve (sink, runs.count * size),
                        &error);
      mlattr_sink_commit (sink, ok ? runs.count * size : 0);
    }
  if (!ok)
    mlattr_sink_take_error (sink, error);
}

/**
 * mlattr_view_write:
 * @self: a #MlattrView
 * @stream: where to write; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Writes all elements in row-major order, without holding more than a few of them.
 *
 * Returns: whether all were written
 */
gboolean
mlattr_view_write (MlattrView *self,
                   GOutputStream *stream,
                   GCancellable *cancellable,
                   GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), FALSE);
  g_return_val_if_fail (G_IS_OUTPUT_STREAM (stream), FALSE);

  g_auto (MlattrSink) sink;

  mlattr_stream_add_source (stream, self);
  mlattr_sink_init (&sink, stream, cancellable);
  mlattr_view_write_to_sink (self, NULL, &sink);
  return mlattr_sink_finish (&sink, error);
}

/**
 * mlattr_view_get_element:
 * @self: a #MlattrView
 * @index: its position
 * @error: return location for a #GError
 *
 * Gets an element exactly, whatever its type.
 *
 * Returns: (transfer full): a #MlattrIntegerAttr, a #MlattrFloatAttr, or for a complex number a
 *   #MlattrArrayAttr of two; %NULL if @index is out of range
 */
MlattrAttribute *
mlattr_view_get_element (MlattrView *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), NULL);

  guint8 scratch[MLATTR_MAX_ELEMENT_SIZE];

  if (!mlattr_check_index (index, self->n_elements, "elements", error))
    return NULL;
  return mlattr_element_to_attribute (mlattr_view_get_element_type (self),
                                      mlattr_view_peek (self, index, 1, scratch), error);
}

static gboolean
read_as (MlattrView *self, guint64 index, const MlattrEncoding *to, gpointer target, GError **error)
{
  guint8 scratch[MLATTR_MAX_ELEMENT_SIZE];
  gsize failed;

  return mlattr_check_index (index, self->n_elements, "elements", error)
         && mlattr_convert (&self->encoding, mlattr_view_peek (self, index, 1, scratch), to, target,
                            1, &failed, error);
}

/**
 * mlattr_view_get_int64:
 * @self: a #MlattrView
 * @index: its position
 * @error: return location for a #GError
 *
 * Gets an element as an integer.
 *
 * Returns: the value, or 0 and an error if @index is out of range or the value would change
 */
gint64
mlattr_view_get_int64 (MlattrView *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), 0);

  gint64 value;

  return read_as (self, index, &(MlattrEncoding){ .kind = MLATTR_NUMBER_SIGNED, .width = 64 },
                  &value, error)
             ? value
             : 0;
}

/**
 * mlattr_view_get_double:
 * @self: a #MlattrView
 * @index: its position
 * @error: return location for a #GError
 *
 * Gets an element as a double.
 *
 * Returns: the value, or 0 and an error if @index is out of range or the value cannot be converted
 */
double
mlattr_view_get_double (MlattrView *self, guint64 index, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (self), 0);

  double value;

  return read_as (self, index,
                  &(MlattrEncoding){ MLATTR_NUMBER_FLOAT, MLATTR_FLOAT_FORMAT_F64, 64 }, &value,
                  error)
             ? value
             : 0.0;
}
