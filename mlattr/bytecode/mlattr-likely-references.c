/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-opaque-references-private.h>

/* Operations of one name have their properties in one order, so the numbers at one position of
 * their blobs form a column of one property. If a column holds tensors, two equal numbers in it
 * mean that a tensor is shared. But any column can be read as indices, and one of flags or types
 * may hit a tensor by chance. So each entry is judged by the column that most likely holds tensors:
 * the one with the most different ones. */

#define MAX_COLUMNS 64

/* This scores one column for one entry. */
typedef struct
{
  guint n_different;  /* tensors in that column */
  guint n_operations; /* operations that have the entry there */
} ColumnScore;

typedef struct
{
  const MlattrContainer *container;
  guint8 *leads_to_tensor;
  ColumnScore *best_scores;
  guint *counts; /* for each attribute; all zero between columns */
} ColumnSearch;

/* Reads a column as indices, and appends those that lead to tensors. Returns FALSE if its numbers
 * cannot be indices of attributes. */
static gboolean
read_column (ColumnSearch *self, GArray *column, gboolean is_optional, GArray *tensors)
{
  guint n_present = 0;

  for (guint i = 0; i < column->len; i++)
    {
      guint64 number = g_array_index (column, guint64, i);
      guint64 index = is_optional ? number / 2 : number;

      if (is_optional && number == 0)
        continue;
      if ((is_optional && number % 2 == 0) || index >= self->container->attributes->len
          || mlattr_is_location_entry (self->container, index))
        return FALSE;

      n_present++;
      if (self->leads_to_tensor[index])
        g_array_append_val (tensors, ((guint){ index }));
    }
  return n_present > 0;
}

static void
score_column (ColumnSearch *self, GArray *column, gboolean is_optional)
{
  g_autoptr (GArray) tensors = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_different = 0;

  if (!read_column (self, column, is_optional, tensors))
    return;

  for (guint i = 0; i < tensors->len; i++)
    n_different += self->counts[g_array_index (tensors, guint, i)]++ == 0;

  for (guint i = 0; i < tensors->len; i++)
    {
      guint entry = g_array_index (tensors, guint, i);
      ColumnScore found = { n_different, self->counts[entry] }, *best = &self->best_scores[entry];

      self->counts[entry] = 0;
      if (found.n_operations == 0 || found.n_different < best->n_different)
        continue;
      if (found.n_different > best->n_different || found.n_operations > best->n_operations)
        *best = found;
    }
}

/* Scores each column of the operations of one name. @blobs has a range for each operation, and this
 * consumes the ranges. */
static void
score_columns (ColumnSearch *self, GArray *blobs)
{
  g_autoptr (GArray) column = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint position = 0; position < MAX_COLUMNS; position++)
    {
      g_array_set_size (column, 0);
      for (guint i = 0; i < blobs->len; i++)
        {
          MlattrRange *rest = &g_array_index (blobs, MlattrRange, i);
          guint64 number;
          gsize length = mlattr_decode_varint (rest->start, rest->end, &number);

          rest->start += length;
          if (length > 0)
            g_array_append_val (column, number);
        }
      if (column->len == 0)
        return;

      score_column (self, column, FALSE);
      score_column (self, column, TRUE);
    }
}

/* Flags each attribute that is a tensor, or a container attribute with one directly in it. */
static guint8 *
flag_paths_to_tensors (const MlattrContainer *container, const guint8 *kinds)
{
  guint8 *flags = g_memdup2 (kinds, container->attributes->len);
  MlattrContainerAttrIter iter;

  for (guint i = 0; i < container->attributes->len; i++)
    {
      if (!mlattr_container_attr_iter_init (&iter, container, i))
        continue;
      while (mlattr_container_attr_iter_next (&iter))
        flags[i] |= kinds[iter.link.reference.index] != MLATTR_TENSOR_NONE;
    }
  return flags;
}

static void
free_blobs (gpointer blobs)
{
  if (blobs != NULL)
    g_array_unref (blobs);
}

static GPtrArray *
group_by_name (const MlattrContainer *container, GArray *operations)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (free_blobs);

  g_ptr_array_set_size (groups, container->operation_names->len);
  for (guint i = 0; i < operations->len; i++)
    {
      MlattrOpaqueOperation operation = g_array_index (operations, MlattrOpaqueOperation, i);

      if (groups->pdata[operation.name] == NULL)
        groups->pdata[operation.name] = g_array_new (FALSE, FALSE, sizeof (MlattrRange));
      g_array_append_val (groups->pdata[operation.name],
                          g_array_index (container->properties, MlattrRange, operation.properties));
    }
  return groups;
}

guint8 *
mlattr_find_likely_references (const MlattrContainer *container,
                               const guint8 *kinds,
                               GArray *opaque_operations)
{
  guint n_attributes = container->attributes->len;
  g_autoptr (GPtrArray) groups = group_by_name (container, opaque_operations);
  g_autofree guint8 *leads_to_tensor = flag_paths_to_tensors (container, kinds);
  g_autofree ColumnScore *best_scores = g_new0 (ColumnScore, n_attributes);
  g_autofree guint *counts = g_new0 (guint, n_attributes);
  ColumnSearch search = {
    .container = container,
    .leads_to_tensor = leads_to_tensor,
    .best_scores = best_scores,
    .counts = counts,
  };
  guint8 *flags = g_malloc (n_attributes + 1);

  for (guint i = 0; i < groups->len; i++)
    if (groups->pdata[i] != NULL)
      score_columns (&search, groups->pdata[i]);

  for (guint i = 0; i < n_attributes; i++)
    flags[i] = best_scores[i].n_operations > 1;
  mlattr_spread_through_container_attrs (container, flags);
  return flags;
}
