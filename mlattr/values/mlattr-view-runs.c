/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/mlattr-view-private.h>

#include <mlattr/numeric/mlattr-bulk-private.h>

/* These are a view's dimensions, innermost first. Those of size 1 are left out, and those that
 * continue each other in memory are merged. */
typedef struct
{
  guint64 sizes[MLATTR_MAX_RANK + 2];
  gint64 strides[MLATTR_MAX_RANK + 2]; /* in bytes */
  gsize rank;                          /* at least 2 */
} Axes;

static void
find_axes (MlattrView *view, Axes *axes)
{
  gsize n = 0;

  for (gsize i = view->rank; i-- > 0;)
    {
      if (view->shape[i] == 1)
        continue;

      gint64 stride = view->strides[i] * (gint64) view->element_size;
      if (n > 0 && stride == axes->strides[n - 1] * (gint64) axes->sizes[n - 1])
        axes->sizes[n - 1] *= view->shape[i];
      else
        {
          axes->sizes[n] = view->shape[i];
          axes->strides[n++] = stride;
        }
    }
  for (; n < 2; n++)
    {
      axes->sizes[n] = 1;
      axes->strides[n] = 0;
    }
  axes->rank = n;
}

static gint64
locate (const Axes *axes, guint64 index)
{
  gint64 position = 0;

  for (gsize i = 0; i < axes->rank; index /= axes->sizes[i++])
    position += (gint64) (index % axes->sizes[i]) * axes->strides[i];
  return position;
}

const guint8 *
mlattr_view_peek (MlattrView *self, guint64 first, gsize count, guint8 *scratch)
{
  Axes axes;

  if (self->is_contiguous)
    return self->origin + first * self->element_size;

  find_axes (self, &axes);
  for (gsize done = 0; done < count;)
    {
      /* Copy as many whole rows as the innermost matrix has left, or else part of one. */
      guint64 index = first + done, width = axes.sizes[0];
      gsize n_columns = MIN (width - index % width, count - done);
      gsize n_rows = n_columns < width ? 1
                                       : MIN (axes.sizes[1] - index / width % axes.sizes[1],
                                              (count - done) / width);

      mlattr_gather (self->origin + locate (&axes, index), axes.strides[1], axes.strides[0], n_rows,
                     n_columns, self->element_size, scratch + done * self->element_size);
      done += n_rows * n_columns;
    }
  return scratch;
}

void
mlattr_runs_init (MlattrRuns *self, MlattrView *view, gsize limit)
{
  *self = (MlattrRuns){ .view = view, .limit = MIN (limit, view->n_elements) };
  if (!view->is_contiguous)
    self->scratch = g_malloc_n (self->limit, view->element_size);
}

gboolean
mlattr_runs_next (MlattrRuns *self)
{
  self->first += self->count;
  self->count = MIN (self->limit, self->view->n_elements - self->first);
  self->data = mlattr_view_peek (self->view, self->first, self->count, self->scratch);
  return self->count > 0;
}

void
mlattr_runs_clear (MlattrRuns *self)
{
  g_clear_pointer (&self->scratch, g_free);
}
