/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-numbers-private.h>

#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-summary-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>

#include <math.h>

gboolean
mlattr_numbers_init (MlattrNumbers *self, MlattrElementsAttr *value, GError **error)
{
  *self = (MlattrNumbers){ .times = 1 };

  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    {
      self->indices = g_array_new (FALSE, FALSE, sizeof (gint64));
      self->view = mlattr_sparse_elements_attr_get_visible_values (
          MLATTR_SPARSE_ELEMENTS_ATTR (value), self->indices, error);
      self->n_more_zeros = mlattr_elements_attr_get_n_elements (value) - self->indices->len;
      return self->view != NULL;
    }

  g_autoptr (MlattrView) whole = mlattr_elements_attr_get_view (value, error);
  if (whole == NULL)
    return FALSE;

  self->view = mlattr_view_drop_repeats (whole, &self->times);
  return TRUE;
}

void
mlattr_numbers_clear (MlattrNumbers *self)
{
  g_clear_object (&self->view);
  g_clear_pointer (&self->indices, g_array_unref);
}

void
mlattr_numbers_read (const MlattrNumbers *self,
                     guint64 first,
                     gint64 stride,
                     gsize count,
                     double *values)
{
  const MlattrView *view = self->view;
  const guint8 *start = view->origin + first * view->element_size;
  guint8 scratch[MAX (MLATTR_MAX_ELEMENT_SIZE, MLATTR_NUMBERS_RUN * sizeof (double))];

  if (stride == 1)
    {
      mlattr_load_doubles (&view->encoding, start, count, values);
      return;
    }

  gssize step = stride * view->element_size;
  gsize room = sizeof scratch / view->element_size;
  for (gsize done = 0; done < count; done += room)
    {
      gsize length = MIN (room, count - done);

      mlattr_gather (start + done * step, 0, step, 1, length, view->element_size, scratch);
      mlattr_load_doubles (&view->encoding, scratch, length, values + done);
    }
}

double
mlattr_numbers_get (const MlattrNumbers *self, guint64 position)
{
  double value;

  mlattr_numbers_read (self, position, 1, 1, &value);
  return value;
}

void
mlattr_load_doubles (const MlattrEncoding *encoding,
                     const guint8 *data,
                     gsize count,
                     double *values)
{
  gsize size = mlattr_encoding_get_size (encoding);

  mlattr_approximate (encoding, data, values, count);
  if (size <= sizeof (double))
    return;

  for (gsize i = 0; i < count; i++)
    if (isinf (values[i]))
      {
        MlattrSummary one = { 0 };

        mlattr_summary_add (&one, encoding, data + i * size, 1);
        if (one.n_finite > 0)
          values[i] = one.maximum;
      }
}
