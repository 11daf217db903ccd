/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-difference.h>

#include <mlattr/analysis/mlattr-string-runs-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>

#include <xxhash.h>

/* Elements are hashed in blocks, and a run of equal blocks is hashed as one block and a count. So a
 * splat or a sparse constant is never expanded, and still has the checksum of its expansion. */
#define BLOCK 1024

typedef struct
{
  guint64 total;
  guint64 block;
  guint64 n_repeats;
} Checksum;

static guint64
finish (const Checksum *self)
{
  return XXH3_64bits (self, sizeof *self);
}

static void
add_blocks (Checksum *self, gconstpointer data, gsize size, guint64 count)
{
  if (count == 0)
    return;

  guint64 block = XXH3_64bits (data, size);
  if (block != self->block)
    *self = (Checksum){ .total = finish (self), .block = block };
  self->n_repeats += count;
}

/* Adds @count elements as repeats of @block, the last of which may be cut short. The elements must
 * start at a block boundary. */
static void
add_repeated (Checksum *self, const guint8 *block, gsize element_size, guint64 count)
{
  add_blocks (self, block, BLOCK * element_size, count / BLOCK);
  add_blocks (self, block, count % BLOCK * element_size, count % BLOCK > 0);
}

static gboolean
add_sparse (Checksum *self, MlattrSparseElementsAttr *sparse, GError **error)
{
  g_autoptr (MlattrView) values =
      mlattr_elements_attr_get_view (mlattr_sparse_elements_attr_get_values (sparse), error);
  if (values == NULL)
    return FALSE;

  g_autoptr (GArray) array = mlattr_sparse_elements_attr_list_entries (sparse);
  const MlattrSparseEntry *entries = (const MlattrSparseEntry *) array->data;
  guint64 count = mlattr_elements_attr_get_n_elements (MLATTR_ELEMENTS_ATTR (sparse)), done = 0;
  gsize size = values->element_size;
  g_autofree guint8 *block = g_malloc0_n (BLOCK, size);

  for (guint i = 0; i < array->len;)
    {
      guint64 start = entries[i].position / BLOCK * BLOCK;

      add_repeated (self, block, size, start - done);
      done = MIN (start + BLOCK, count);
      for (; i < array->len && entries[i].position < done; i++)
        memcpy (block + (entries[i].position - start) * size,
                values->origin + entries[i].value * values->strides[0] * size, size);
      add_repeated (self, block, size, done - start);
      memset (block, 0, BLOCK * size);
    }
  add_repeated (self, block, size, count - done);
  return TRUE;
}

static gboolean
add_dense (Checksum *self, MlattrElementsAttr *value, GCancellable *cancellable, GError **error)
{
  g_autoptr (MlattrView) view = mlattr_elements_attr_get_view (value, error);
  if (view == NULL)
    return FALSE;

  g_auto (MlattrRuns) runs;
  mlattr_runs_init (&runs, view, BLOCK);
  while (mlattr_runs_next (&runs))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (mlattr_elements_attr_is_splat (value))
        {
          add_repeated (self, runs.data, view->element_size, view->n_elements);
          break;
        }
      add_repeated (self, runs.data, view->element_size, runs.count);
    }
  return TRUE;
}

static gboolean
add_elements (Checksum *self, MlattrElementsAttr *value, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) strings = mlattr_list_string_runs (value);

  if (strings == NULL && MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    return add_sparse (self, MLATTR_SPARSE_ELEMENTS_ATTR (value), error);
  if (strings == NULL)
    return add_dense (self, value, cancellable, error);

  for (guint i = 0; i < strings->len; i++)
    {
      const MlattrStringRun *run = &g_array_index (strings, MlattrStringRun, i);

      add_blocks (self, run->text, run->length, run->count);
    }
  return TRUE;
}

/**
 * mlattr_elements_attr_compute_checksum:
 * @self: a #MlattrElementsAttr
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Hashes the bits of the elements in row-major order. Neither the storage nor the shape counts. The
 * hash shows that data has changed; it is not cryptographic.
 *
 * Returns: (transfer full): 16 hex digits, or %NULL if the constant has no data
 *
 * Since: 0.2
 */
char *
mlattr_elements_attr_compute_checksum (MlattrElementsAttr *self,
                                       GCancellable *cancellable,
                                       GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  Checksum checksum = { 0 };

  if (!add_elements (&checksum, self, cancellable, error))
    return NULL;
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x", finish (&checksum));
}
