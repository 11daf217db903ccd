/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-opaque-references-private.h>

/* Operations of one name have their properties in one order, so the numbers at one place of their
 * blobs form a column with one meaning. Two equal numbers in a column are evidence of sharing, if
 * the column holds tensors. But any column can be read as indices, and one of flags or types may
 * hit a tensor by chance. So each entry goes by the column that explains it best: the one with the
 * most different tensors. */

#define MAX_COLUMNS 64

/* The best explanation of an entry so far. */
typedef struct
{
  guint n_different; /* tensors in that column */
  guint n_owners;    /* operations that have the entry there */
} Evidence;

typedef struct
{
  const MlattrContainer *container;
  guint8 *leads_to_tensor;
  Evidence *evidence;
  guint *counts; /* for each attribute; all zero between columns */
} ColumnSearch;

/* Adds the tensors that the column names if it is read this way. FALSE if it cannot be. */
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
weigh_column (ColumnSearch *self, GArray *column, gboolean is_optional)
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
      Evidence found = { n_different, self->counts[entry] }, *best = &self->evidence[entry];

      self->counts[entry] = 0;
      if (found.n_owners == 0 || found.n_different < best->n_different)
        continue;
      if (found.n_different > best->n_different || found.n_owners > best->n_owners)
        *best = found;
    }
}

/* @blobs is what is left of each operation's, and is used up. */
static void
weigh_operations (ColumnSearch *self, GArray *blobs)
{
  g_autoptr (GArray) column = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint place = 0; place < MAX_COLUMNS; place++)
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

      weigh_column (self, column, FALSE);
      weigh_column (self, column, TRUE);
    }
}

/* A tensor, or a container attribute with one directly in it. */
static guint8 *
find_ways_to_tensors (const MlattrContainer *container, const guint8 *kinds)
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
  g_autofree guint8 *leads_to_tensor = find_ways_to_tensors (container, kinds);
  g_autofree Evidence *evidence = g_new0 (Evidence, n_attributes);
  g_autofree guint *counts = g_new0 (guint, n_attributes);
  ColumnSearch search = {
    .container = container,
    .leads_to_tensor = leads_to_tensor,
    .evidence = evidence,
    .counts = counts,
  };
  guint8 *flags = g_malloc (n_attributes + 1);

  for (guint i = 0; i < groups->len; i++)
    if (groups->pdata[i] != NULL)
      weigh_operations (&search, groups->pdata[i]);

  for (guint i = 0; i < n_attributes; i++)
    flags[i] = evidence[i].n_owners > 1;
  mlattr_spread_through_container_attrs (container, flags);
  return flags;
}
