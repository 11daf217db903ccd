/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/values/attributes/mlattr-sparse-attr.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-permissions-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/attributes/mlattr-number-attrs.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/**
 * SECTION:mlattr-sparse-attr
 * @title: MlattrSparseElementsAttr
 * @short_description: A tensor that lists only some elements
 *
 * `sparse<[[0, 1], [2, 0]], [5, 7]> : tensor<3x2xi32>` gives two elements by their indices; the
 * rest are zero. As in MLIR, if an index is repeated its first value counts.
 */

enum
{
  TYPE,
  INDICES,
  VALUES
};

static gpointer
default_new (void)
{
  g_autoptr (MlattrView) zero = g_object_new (MLATTR_TYPE_VIEW, NULL);

  return mlattr_sparse_elements_attr_new_from_view (zero, NULL, NULL);
}

MLATTR_DEFINE_IMMUTABLE (MlattrSparseElementsAttr,
                         mlattr_sparse_elements_attr,
                         MLATTR_TYPE_ELEMENTS_ATTR,
                         SPARSE_ELEMENTS_ATTR,
                         default_new ())

/* Entries are in order if their positions rise strictly, as they do in nearly every file. */
#define IN_ORDER "mlattr-in-order"

/* Other entries are sorted once, when an element is first asked for. */
#define SORTED_ENTRIES "mlattr-sorted-entries"

typedef struct
{
  gsize rank;
  const gint64 *shape;
  const guint8 *data;
  gsize step; /* the bytes from one index to the next, which are none in a splat */
} Indices;

static Indices
read_indices (MlattrShapedType *type, MlattrDenseElementsAttr *indices)
{
  Indices self;
  gsize size;

  self.shape = mlattr_shaped_type_get_shape (type, &self.rank);
  self.data = g_bytes_get_data (mlattr_dense_elements_attr_get_raw_data (indices), &size);
  self.step = size == sizeof (guint64) ? 0 : sizeof (guint64);
  return self;
}

static Indices
get_indices (MlattrSparseElementsAttr *self)
{
  return read_indices (mlattr_part (self, TYPE), mlattr_part (self, INDICES));
}

/* Gives the row-major position that an entry names, or -1 if it is outside the shape. */
static gint64
locate (const Indices *self, guint64 entry)
{
  guint64 position = 0;

  for (gsize i = 0; i < self->rank; i++)
    {
      guint64 index;

      memcpy (&index, self->data + (entry * self->rank + i) * self->step, sizeof index);
      if (index >= (guint64) self->shape[i])
        return -1;
      position = position * self->shape[i] + index;
    }
  return position;
}

static gboolean
is_in_order (MlattrSparseElementsAttr *self)
{
  return g_object_get_data (G_OBJECT (self), IN_ORDER) != NULL;
}

static gboolean
check_parts (MlattrShapedType *type,
             MlattrDenseElementsAttr *indices,
             MlattrElementsAttr *values,
             GError **error)
{
  MlattrShapedType *indices_type = mlattr_part (indices, TYPE),
                   *values_type = mlattr_part (values, TYPE);
  gsize rank = mlattr_shaped_type_get_rank (type), indices_rank;
  const gint64 *indices_shape = mlattr_shaped_type_get_shape (indices_type, &indices_rank);
  gint64 count = mlattr_elements_attr_get_n_elements (values);

  if (mlattr_shaped_type_get_n_elements (type, error) < 0)
    return FALSE;
  if ((!MLATTR_IS_DENSE_ELEMENTS_ATTR (values) && !MLATTR_IS_DENSE_STRING_ELEMENTS_ATTR (values))
      || mlattr_shaped_type_get_rank (values_type) != 1
      || !mlattr_equal (mlattr_shaped_type_get_element_type (values_type),
                        mlattr_shaped_type_get_element_type (type)))
    return mlattr_refuse (
        values_type,
        "cannot hold sparse values: expected a dense list of the tensor's element type", error);
  if (!mlattr_type_is_signless_integer (mlattr_shaped_type_get_element_type (indices_type), 64))
    return mlattr_refuse (indices_type, "cannot hold sparse indices: expected i64", error);
  if (!mlattr_shape_equal (indices_shape, indices_rank, (gint64[]){ count, rank },
                           rank == 1 && indices_rank == 1 ? 1 : 2))
    return mlattr_fail (error, INVALID,
                        "%" G_GINT64_FORMAT
                        " sparse values need as many indices, of %zu numbers each",
                        count, rank);

  /* Splat indices take no room in a file, so their count needs a limit of its own. */
  if (g_bytes_get_size (mlattr_dense_elements_attr_get_raw_data (indices)) <= sizeof (gint64)
      && count > MLATTR_MAX_EQUAL_INDICES)
    return mlattr_fail (error, LIMIT,
                        "%" G_GINT64_FORMAT " equal sparse indices pass the limit of %d", count,
                        MLATTR_MAX_EQUAL_INDICES);
  return TRUE;
}

static gboolean
check_positions (Indices indices, gint64 count, gboolean *in_order, GError **error)
{
  gint64 previous = -1;

  *in_order = TRUE;
  for (gint64 i = 0; i < count; i++)
    {
      gint64 position = locate (&indices, i);

      if (position < 0)
        return mlattr_fail (error, OUT_OF_RANGE,
                            "sparse index %" G_GINT64_FORMAT " is outside the shape", i);
      *in_order &= position > previous;
      previous = position;
    }
  return TRUE;
}

/* Gives the elements of @part in a plain tensor, since text does not keep the types of the indices
 * and the values. */
static gpointer
retype (gpointer part, const gint64 *shape, gsize rank)
{
  g_autoptr (MlattrShapedType) type = mlattr_tensor_of (
      shape, rank, mlattr_shaped_type_get_element_type (mlattr_part (part, TYPE)), NULL);
  gboolean is_empty = mlattr_elements_attr_get_n_elements (part) == 0;
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  gsize n_strings;

  if (type == NULL || (!is_empty && mlattr_equal (type, mlattr_part (part, TYPE))))
    return g_object_ref (part);
  if (MLATTR_IS_DENSE_ELEMENTS_ATTR (part))
    return mlattr_dense_elements_attr_new (type, is_empty ? nothing : mlattr_fields (part)->bytes,
                                           NULL);

  MlattrStringAttr **strings = mlattr_dense_string_elements_attr_get_strings (part, &n_strings);
  return mlattr_dense_string_elements_attr_new (type, strings, is_empty ? 0 : n_strings, NULL);
}

/**
 * mlattr_sparse_elements_attr_new:
 * @type: a shaped type with a static shape
 * @indices: N × rank numbers of type `i64`; for rank 1, a list of N will do
 * @values: a dense list of N elements
 * @error: return location for a #GError
 *
 * Creates a sparse constant of N entries.
 *
 * Returns: (transfer full): the attribute, or %NULL if the parts do not match or an index is
 *   outside the shape
 */
MlattrSparseElementsAttr *
mlattr_sparse_elements_attr_new (MlattrShapedType *type,
                                 MlattrDenseElementsAttr *indices,
                                 MlattrElementsAttr *values,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHAPED_TYPE (type), NULL);
  g_return_val_if_fail (MLATTR_IS_DENSE_ELEMENTS_ATTR (indices), NULL);
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (values), NULL);

  gint64 shape[] = { mlattr_elements_attr_get_n_elements (values),
                     mlattr_shaped_type_get_rank (type) };
  gboolean in_order;

  if (!check_parts (type, indices, values, error)
      || !check_positions (read_indices (type, indices), shape[0], &in_order, error))
    return NULL;

  g_autoptr (MlattrElementsAttr) plain_indices =
      retype (indices, shape,
              shape[0] <= 1 ? 2 : mlattr_shaped_type_get_rank (mlattr_part (indices, TYPE)));
  g_autoptr (MlattrElementsAttr) plain_values = retype (values, shape, 1);
  MlattrFields fields = { MLATTR_PARTS (type, plain_indices, plain_values) };
  gpointer self = mlattr_immutable_new (MLATTR_TYPE_SPARSE_ELEMENTS_ATTR, &fields, error);

  if (self != NULL && in_order)
    g_object_set_data (self, IN_ORDER, GINT_TO_POINTER (TRUE));
  return self;
}

/* Makes a dense constant of the bytes that it steals from @sink. */
static MlattrDenseElementsAttr *
collect (MlattrSink *sink,
         MlattrType *element_type,
         const gint64 *shape,
         gsize rank,
         GError **error)
{
  g_autoptr (MlattrShapedType) type = mlattr_tensor_of (shape, rank, element_type, NULL);
  g_autoptr (GBytes) data = mlattr_sink_steal_bytes (sink, error);

  return data != NULL ? mlattr_dense_elements_attr_new (type, data, error) : NULL;
}

static void
write_indices (MlattrSink *sink, MlattrView *view, guint64 position)
{
  gint64 indices[MLATTR_MAX_RANK];

  for (gsize i = view->rank; i-- > 0; position /= view->shape[i])
    indices[i] = position % view->shape[i];
  mlattr_sink_write (sink, indices, view->rank * sizeof *indices);
}

static gboolean
is_zero (const guint8 *element, gsize size)
{
  return element[0] == 0 && memcmp (element, element + 1, size - 1) == 0;
}

/* f8E8M0FNU has no zero for the elements that are left out. */
static gboolean
check_has_zero (MlattrType *element_type, GError **error)
{
  g_autoptr (MlattrBoolAttr) zero = mlattr_bool_attr_new (FALSE);
  guint8 element[MLATTR_MAX_ELEMENT_SIZE];

  return mlattr_element_from_attribute (element_type, MLATTR_ATTRIBUTE (zero), element, error);
}

/**
 * mlattr_sparse_elements_attr_new_from_view:
 * @view: the elements
 * @type: (nullable): as for mlattr_dense_elements_attr_new_from_view()
 * @error: return location for a #GError
 *
 * Creates a sparse constant from the elements of a view that are not zero. A negative zero is kept.
 *
 * Returns: (transfer full): the attribute, or %NULL if the shapes differ or a value would change
 */
MlattrSparseElementsAttr *
mlattr_sparse_elements_attr_new_from_view (MlattrView *view, MlattrShapedType *type, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_VIEW (view), NULL);

  g_autoptr (MlattrShapedType) chosen = mlattr_view_choose_type (view, type, error);
  g_autoptr (MlattrView) source =
      chosen != NULL
          ? mlattr_view_convert (view, mlattr_shaped_type_get_element_type (chosen), error)
          : NULL;

  if (source == NULL || !check_has_zero (mlattr_view_get_element_type (source), error))
    return NULL;

  g_auto (MlattrSink) index_sink = { 0 }, value_sink = { 0 };
  g_auto (MlattrRuns) runs;
  guint64 times;
  g_autoptr (MlattrView) once = mlattr_view_drop_repeats (source, &times);
  gboolean is_zero_splat = once->n_elements == 1 && is_zero (once->origin, once->element_size);
  gint64 shape[] = { 0, source->rank };

  mlattr_runs_init (&runs, source, MLATTR_SINK_CHUNK / source->element_size);
  while (!is_zero_splat && !mlattr_sink_has_failed (&index_sink)
         && !mlattr_sink_has_failed (&value_sink) && mlattr_runs_next (&runs))
    for (gsize i = 0; i < runs.count; i++)
      {
        const guint8 *element = runs.data + i * source->element_size;
        if (is_zero (element, source->element_size))
          continue;

        write_indices (&index_sink, source, runs.first + i);
        mlattr_sink_write (&value_sink, element, source->element_size);
        shape[0]++;
      }

  g_autoptr (MlattrDenseElementsAttr) indices =
      collect (&index_sink, mlattr_type_peek_i64 (), shape, 2, error);
  g_autoptr (MlattrDenseElementsAttr) values =
      indices != NULL
          ? collect (&value_sink, mlattr_view_get_element_type (source), shape, 1, error)
          : NULL;
  if (values == NULL)
    return NULL;

  MlattrSparseElementsAttr *self =
      mlattr_sparse_elements_attr_new (chosen, indices, MLATTR_ELEMENTS_ATTR (values), error);
  mlattr_object_inherit_read_permissions (self, view);
  return self;
}

/**
 * mlattr_sparse_elements_attr_get_indices:
 * @self: a #MlattrSparseElementsAttr
 *
 * Gets the indices of the entries.
 *
 * Returns: (transfer none): the indices
 */
MlattrDenseElementsAttr *
mlattr_sparse_elements_attr_get_indices (MlattrSparseElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_SPARSE_ELEMENTS_ATTR (self), NULL);

  return mlattr_part (self, INDICES);
}

/**
 * mlattr_sparse_elements_attr_get_values:
 * @self: a #MlattrSparseElementsAttr
 *
 * Gets the values of the entries.
 *
 * Returns: (transfer none): a dense list of numbers or strings
 */
MlattrElementsAttr *
mlattr_sparse_elements_attr_get_values (MlattrSparseElementsAttr *self)
{
  g_return_val_if_fail (MLATTR_IS_SPARSE_ELEMENTS_ATTR (self), NULL);

  return mlattr_part (self, VALUES);
}

static MlattrView *
get_values_view (MlattrSparseElementsAttr *self, GError **error)
{
  g_autoptr (MlattrView) values = mlattr_elements_attr_get_view (mlattr_part (self, VALUES), error);

  return values != NULL && check_has_zero (mlattr_view_get_element_type (values), error)
             ? g_steal_pointer (&values)
             : NULL;
}

static const guint8 *
peek_value (MlattrView *values, guint64 entry)
{
  return values->origin + entry * values->strides[0] * values->element_size;
}

MlattrView *
mlattr_sparse_elements_attr_expand (MlattrSparseElementsAttr *self, GError **error)
{
  g_autoptr (MlattrView) values = get_values_view (self, error);
  guint8 *data;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (mlattr_part (self, TYPE), &rank);

  if (values == NULL)
    return NULL;

  g_autoptr (GBytes) bytes = mlattr_bytes_allocate_zeroed (
      mlattr_elements_attr_get_n_elements (MLATTR_ELEMENTS_ATTR (self)), values->element_size,
      &data, error);
  if (bytes == NULL)
    return NULL;

  Indices indices = get_indices (self);
  for (guint64 i = values->n_elements; i-- > 0;)
    memcpy (data + locate (&indices, i) * values->element_size, peek_value (values, i),
            values->element_size);
  return mlattr_view_wrap (bytes, mlattr_view_get_element_type (values), shape, rank, NULL, error);
}

/**
 * mlattr_sparse_elements_attr_to_dense:
 * @self: a #MlattrSparseElementsAttr
 * @error: return location for a #GError
 *
 * Expands the constant.
 *
 * Returns: (transfer full): a dense constant of the same type, or %NULL if it holds strings or does
 *   not fit in memory
 */
MlattrDenseElementsAttr *
mlattr_sparse_elements_attr_to_dense (MlattrSparseElementsAttr *self, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SPARSE_ELEMENTS_ATTR (self), NULL);

  g_autoptr (MlattrView) view = mlattr_sparse_elements_attr_expand (self, error);

  return view != NULL
             ? mlattr_dense_elements_attr_new_from_view (view, mlattr_part (self, TYPE), error)
             : NULL;
}

static GArray *
peek_sorted_entries (MlattrSparseElementsAttr *self)
{
  if (g_object_get_data (G_OBJECT (self), SORTED_ENTRIES) == NULL)
    {
      GArray *entries = mlattr_sparse_elements_attr_list_entries (self);

      /* Another thread may have been quicker. */
      if (!g_object_replace_data (G_OBJECT (self), SORTED_ENTRIES, NULL, entries,
                                  (GDestroyNotify) g_array_unref, NULL))
        g_array_unref (entries);
    }
  return g_object_get_data (G_OBJECT (self), SORTED_ENTRIES);
}

/* Gives the index of the value that takes effect at @position, or -1. */
static gint64
find_value (MlattrSparseElementsAttr *self, guint64 position)
{
  Indices indices = get_indices (self);
  GArray *sorted = is_in_order (self) ? NULL : peek_sorted_entries (self);
  guint64 low = 0, high = mlattr_elements_attr_get_n_elements (mlattr_part (self, VALUES));

  if (sorted != NULL)
    high = sorted->len;
  while (low < high)
    {
      guint64 middle = low + (high - low) / 2;
      gint64 entry =
          sorted != NULL ? g_array_index (sorted, MlattrSparseEntry, middle).value : middle;
      guint64 found = locate (&indices, entry);

      if (found == position)
        return entry;
      if (found < position)
        low = middle + 1;
      else
        high = middle;
    }
  return -1;
}

MlattrAttribute *
mlattr_sparse_elements_attr_get_element (MlattrSparseElementsAttr *self,
                                         guint64 index,
                                         GError **error)
{
  static const guint8 zero[MLATTR_MAX_ELEMENT_SIZE] = { 0 };
  MlattrType *element_type = mlattr_shaped_type_get_element_type (mlattr_part (self, TYPE));
  gint64 value = find_value (self, index);

  if (value >= 0)
    return mlattr_elements_attr_get_element (mlattr_part (self, VALUES), value, error);
  if (!mlattr_type_is_number (element_type))
    return MLATTR_ATTRIBUTE (mlattr_string_attr_new (""));
  return check_has_zero (element_type, error)
             ? mlattr_element_to_attribute (element_type, zero, error)
             : NULL;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const MlattrSparseEntry *x = a, *y = b;

  return (x->position > y->position) - (x->position < y->position);
}

GArray *
mlattr_sparse_elements_attr_list_entries (MlattrSparseElementsAttr *self)
{
  gint64 count = mlattr_elements_attr_get_n_elements (mlattr_part (self, VALUES));
  GArray *array = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (MlattrSparseEntry)), count);
  MlattrSparseEntry *entries = (MlattrSparseEntry *) array->data;
  Indices indices = get_indices (self);
  guint n_kept = 0;

  for (gint64 i = 0; i < count; i++)
    entries[i] = (MlattrSparseEntry){ .position = locate (&indices, i), .value = i };
  if (is_in_order (self))
    return array;

  g_array_sort (array, compare_entries); /* The sort is stable. */
  for (gint64 i = 0; i < count; i++)
    if (i == 0 || entries[i].position != entries[n_kept - 1].position)
      entries[n_kept++] = entries[i];
  return g_array_set_size (array, n_kept);
}

MlattrView *
mlattr_sparse_elements_attr_get_visible_values (MlattrSparseElementsAttr *self,
                                                GArray *indices,
                                                GError **error)
{
  g_autoptr (MlattrView) values = get_values_view (self, error);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_auto (MlattrSink) sink = { 0 };
  Indices stored = get_indices (self);
  gboolean may_repeat = !is_in_order (self);
  gint64 count = 0;

  if (values == NULL || (!may_repeat && indices == NULL && values->is_contiguous))
    return g_steal_pointer (&values);

  for (guint64 i = 0; i < values->n_elements; i++)
    {
      gint64 index = locate (&stored, i);

      if (may_repeat && !g_hash_table_add (seen, GSIZE_TO_POINTER (index)))
        continue;
      count++;
      mlattr_sink_write (&sink, peek_value (values, i), values->element_size);
      if (indices != NULL)
        g_array_append_val (indices, index);
    }

  g_autoptr (GBytes) bytes = mlattr_sink_steal_bytes (&sink, error);
  return bytes != NULL ? mlattr_view_wrap (bytes, mlattr_view_get_element_type (values), &count, 1,
                                           NULL, error)
                       : NULL;
}
