/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-overview.h>

#include <mlattr/numeric/mlattr-convert-private.h>
#include <mlattr/numeric/mlattr-summary-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-view-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

#include <math.h>

/**
 * SECTION:mlattr-overview
 * @title: MlattrOverview
 * @short_description: A slice of a constant, reduced for display
 *
 * An overview is a small grid of cells over a slice of one or two dimensions. Each cell covers a
 * block of elements and holds their *peak*: a NaN, or else the element of the largest magnitude,
 * and among equals the first in row-major order. So a single NaN, infinity or outlier shows however
 * large the slice is, which an average or a sample would hide. A complex number counts by its
 * magnitude.
 *
 * Splats and sparse constants are never expanded, so their shape does not affect the time.
 */

#define RUN_LENGTH 2048
#define MAX_SIDE 4096

/* One direction of the grid. Positions along it count elements. */
typedef struct
{
  gint64 size;
  gint64 stride; /* in the row-major order of the whole constant */
  gint64 block;  /* elements to a cell */
  guint n_cells;
  guint cell_stride;
} Side;

struct _MlattrOverview
{
  GObject parent_instance;

  MlattrMemRefType *type;
  gint64 offset;
  Side rows;
  Side columns;

  gsize n_cells;
  double *values;
  gint64 *indices;
};

struct _MlattrOverviewClass
{
  GObjectClass parent_class;
};

G_DEFINE_FINAL_TYPE (MlattrOverview, mlattr_overview, G_TYPE_OBJECT)

static void
mlattr_overview_finalize (GObject *object)
{
  MlattrOverview *self = MLATTR_OVERVIEW (object);

  g_clear_object (&self->type);
  g_free (self->values);
  g_free (self->indices);
  G_OBJECT_CLASS (mlattr_overview_parent_class)->finalize (object);
}

static void
mlattr_overview_class_init (MlattrOverviewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_overview_finalize;
}

/* An overview that a script makes without a constructor has no cells. */
static void
mlattr_overview_init (MlattrOverview *self)
{
  self->type = g_object_new (MLATTR_TYPE_MEMREF_TYPE, NULL);
}

static inline void
offer (MlattrOverview *self, gsize cell, double value, gint64 index)
{
  double held = self->values[cell];

  if (G_LIKELY (fabs (value) < fabs (held)))
    return;

  gboolean is_tie = isnan (held) ? isnan (value) : fabs (value) == fabs (held);
  if (is_tie ? index < self->indices[cell] : !isnan (held))
    {
      self->values[cell] = value;
      self->indices[cell] = index;
    }
}

static void
read_doubles (MlattrView *view, guint64 first, gsize count, guint8 *scratch, double *values)
{
  const guint8 *data = mlattr_view_peek (view, first, count, scratch);

  mlattr_approximate (&view->encoding, data, values, count);

  /* A finite number beyond a double's range is no infinity; count it as the statistics do. */
  for (gsize i = 0; i < count && view->element_size > sizeof (double); i++)
    if (isinf (values[i]))
      {
        MlattrSummary one = { 0 };

        mlattr_summary_add (&one, &view->encoding, data + i * view->element_size, 1);
        values[i] = one.n_finite > 0 ? one.maximum : values[i];
      }
}

static double
read_double (MlattrView *view, guint64 index)
{
  guint8 scratch[MLATTR_MAX_ELEMENT_SIZE];
  double value;

  read_doubles (view, index, 1, scratch, &value);
  return value;
}

/* Makes each cell hold @value, at the first element of its block. */
static void
fill (MlattrOverview *self, double value)
{
  for (gsize cell = 0; cell < self->n_cells; cell++)
    {
      gint64 row = cell / self->columns.n_cells * self->rows.block;
      gint64 column = cell % self->columns.n_cells * self->columns.block;

      self->values[cell] = value;
      self->indices[cell] = self->offset + row * self->rows.stride + column * self->columns.stride;
    }
}

static gboolean
reduce_dense (MlattrOverview *self, MlattrView *whole, GCancellable *cancellable, GError **error)
{
  /* Follow the memory, whichever way the picture is turned. */
  gboolean is_turned = self->rows.size > 1 && self->rows.stride < self->columns.stride;
  const Side *outer = is_turned ? &self->columns : &self->rows;
  const Side *inner = is_turned ? &self->rows : &self->columns;
  g_autoptr (MlattrMemRefType) type = mlattr_memref_type_with_strides (
      self->type, (gint64[]){ outer->size, inner->size },
      (gint64[]){ outer->stride, inner->stride }, 2, self->offset, error);
  g_autoptr (MlattrView) slice = type != NULL ? mlattr_view_new (whole->bytes, type, error) : NULL;
  g_autofree guint8 *scratch = g_malloc_n (RUN_LENGTH, whole->element_size);
  double values[RUN_LENGTH];

  if (slice == NULL)
    return FALSE;

  fill (self, 0);
  for (guint64 first = 0; first < slice->n_elements; first += RUN_LENGTH)
    {
      gsize count = MIN (RUN_LENGTH, slice->n_elements - first);

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;

      read_doubles (slice, first, count, scratch, values);
      for (gsize done = 0; done < count;)
        {
          gint64 i = (first + done) / inner->size, j = (first + done) % inner->size;
          gint64 index = self->offset + i * outer->stride + j * inner->stride;
          gsize cell =
              i / outer->block * outer->cell_stride + j / inner->block * inner->cell_stride;
          gsize left_in_cell = MIN (inner->block - j % inner->block, inner->size - j);
          gsize length = MIN (left_in_cell, count - done);

          for (gsize k = 0; k < length; k++)
            offer (self, cell, values[done + k], index + k * inner->stride);
          done += length;
        }
    }
  return TRUE;
}

static gboolean
reduce_sparse (MlattrOverview *self,
               MlattrSparseElementsAttr *sparse,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GArray) indices = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (MlattrView) values =
      mlattr_sparse_elements_attr_get_visible_values (sparse, indices, error);

  if (values == NULL)
    return FALSE;

  fill (self, 0);
  for (guint entry = 0; entry < indices->len; entry++)
    {
      gint64 index = g_array_index (indices, gint64, entry);
      gint64 row = index / self->rows.stride % self->rows.size;
      gint64 column = index / self->columns.stride % self->columns.size;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (index - row * self->rows.stride - column * self->columns.stride == self->offset)
        offer (self, row / self->rows.block * self->rows.cell_stride + column / self->columns.block,
               read_double (values, entry), index);
    }
  return TRUE;
}

static void
divide (Side *side, guint max_cells, guint cell_stride)
{
  side->block = (side->size - 1) / max_cells + 1;
  side->n_cells = (side->size - 1) / side->block + 1;
  side->cell_stride = cell_stride;
}

/* @sides holds the size and the stride of the rows, if there are two, and of the columns. */
static MlattrOverview *
reduce (MlattrElementsAttr *value,
        const Side *sides,
        gsize n_sides,
        guint64 through,
        guint max_side,
        GCancellable *cancellable,
        GError **error)
{
  g_autoptr (MlattrOverview) self = g_object_new (MLATTR_TYPE_OVERVIEW, NULL);
  g_autoptr (MlattrMemRefType) scalar = mlattr_memref_type_new (
      NULL, 0, mlattr_shaped_type_get_element_type (mlattr_elements_attr_get_shaped_type (value)),
      NULL, NULL, error);
  gint64 shape[2], strides[2];

  self->offset = through;
  for (gsize i = 0; i < n_sides; i++)
    {
      shape[i] = sides[i].size;
      strides[i] = sides[i].stride;
      self->offset -= through / strides[i] % shape[i] * strides[i];
    }

  g_clear_object (&self->type);
  if (scalar != NULL)
    self->type =
        mlattr_memref_type_with_strides (scalar, shape, strides, n_sides, self->offset, error);
  if (self->type == NULL)
    return NULL;

  self->rows = n_sides == 2 ? sides[0] : (Side){ .size = 1, .stride = 1 };
  self->columns = sides[n_sides - 1];
  divide (&self->columns, max_side, 1);
  divide (&self->rows, max_side, self->columns.n_cells);
  self->n_cells = self->rows.n_cells * self->columns.n_cells;
  self->values = g_new (double, self->n_cells);
  self->indices = g_new (gint64, self->n_cells);

  if (MLATTR_IS_SPARSE_ELEMENTS_ATTR (value))
    return reduce_sparse (self, MLATTR_SPARSE_ELEMENTS_ATTR (value), cancellable, error)
               ? g_steal_pointer (&self)
               : NULL;

  g_autoptr (MlattrView) whole = mlattr_elements_attr_get_view (value, error);
  if (whole == NULL)
    return NULL;

  if (mlattr_elements_attr_is_splat (value))
    fill (self, read_double (whole, 0));
  else if (!reduce_dense (self, whole, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

/* Checks that there are numbers, and that @index names one. */
static gboolean
check_has_number (MlattrElementsAttr *self, guint64 index, GError **error)
{
  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (self);
  gint64 count = mlattr_shaped_type_get_n_elements (type, error);
  MlattrEncoding encoding;

  return count >= 0
         && mlattr_type_get_encoding (mlattr_shaped_type_get_element_type (type), &encoding, error)
         && mlattr_check_index (index, count, "elements", error);
}

/**
 * mlattr_elements_attr_get_overview:
 * @self: a #MlattrElementsAttr
 * @axes: (array length=n_axes): the dimension that runs down the grid and the one that runs across
 *   it; or the latter alone, for a single row
 * @n_axes: the length of @axes, 1 or 2
 * @through: the row-major index of any element of the slice, which fixes the other dimensions
 * @max_side: the most cells in either direction, from 1 to 4096
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reduces a slice of a constant to a grid. A slice that is small enough gets a cell per element.
 *
 * Returns: (transfer full): the overview, or %NULL if an argument is out of range, the constant has
 *   no numbers, or the call is cancelled
 */
MlattrOverview *
mlattr_elements_attr_get_overview (MlattrElementsAttr *self,
                                   const gint64 *axes,
                                   gsize n_axes,
                                   guint64 through,
                                   guint max_side,
                                   GCancellable *cancellable,
                                   GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), NULL);

  gsize rank;
  const gint64 *shape =
      mlattr_shaped_type_get_shape (mlattr_elements_attr_get_shaped_type (self), &rank);
  Side sides[2];

  if (n_axes != 1 && (n_axes != 2 || axes[0] == axes[1]))
    return mlattr_fail_null (error, INVALID, "an overview needs one axis, or two that differ");
  if (max_side < 1 || max_side > MAX_SIDE)
    return mlattr_fail_null (error, LIMIT, "an overview has 1 to %d cells a side, not %u", MAX_SIDE,
                             max_side);
  if (!check_has_number (self, through, error))
    return NULL;

  for (gsize i = 0; i < n_axes; i++)
    {
      if (!mlattr_check_index (axes[i], rank, "dimensions", error))
        return NULL;

      sides[i] = (Side){ .size = shape[axes[i]], .stride = 1 };
      for (gsize later = rank - 1; later > (gsize) axes[i]; later--)
        sides[i].stride *= shape[later];
    }
  return reduce (self, sides, n_axes, through, max_side, cancellable, error);
}

/**
 * mlattr_elements_attr_find_peak:
 * @self: a #MlattrElementsAttr
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Finds the first NaN of the whole constant, or else its first element of the largest magnitude.
 *
 * Returns: its row-major index, or -1 if the constant has no numbers or the call is cancelled
 */
gint64
mlattr_elements_attr_find_peak (MlattrElementsAttr *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (self), -1);

  Side all = { .size = mlattr_elements_attr_get_n_elements (self), .stride = 1 };
  g_autoptr (MlattrOverview) one_cell =
      check_has_number (self, 0, error) ? reduce (self, &all, 1, 0, 1, cancellable, error) : NULL;

  return one_cell != NULL ? one_cell->indices[0] : -1;
}

/**
 * mlattr_overview_get_memref_type:
 * @self: a #MlattrOverview
 *
 * Describes the slice as a part of the constant laid out in row-major order, such as
 * `memref<5x5xf32, strided<[5, 1], offset: 50>>`.
 *
 * Returns: (transfer none): the type
 */
MlattrMemRefType *
mlattr_overview_get_memref_type (MlattrOverview *self)
{
  g_return_val_if_fail (MLATTR_IS_OVERVIEW (self), NULL);

  return self->type;
}

/**
 * mlattr_overview_get_n_rows:
 * @self: a #MlattrOverview
 *
 * Counts the rows of cells.
 *
 * Returns: the count
 */
guint
mlattr_overview_get_n_rows (MlattrOverview *self)
{
  g_return_val_if_fail (MLATTR_IS_OVERVIEW (self), 0);

  return self->rows.n_cells;
}

/**
 * mlattr_overview_get_n_columns:
 * @self: a #MlattrOverview
 *
 * Counts the columns of cells.
 *
 * Returns: the count
 */
guint
mlattr_overview_get_n_columns (MlattrOverview *self)
{
  g_return_val_if_fail (MLATTR_IS_OVERVIEW (self), 0);

  return self->columns.n_cells;
}

/**
 * mlattr_overview_get_block_size:
 * @self: a #MlattrOverview
 * @height: (out): the rows of elements in a cell
 * @width: (out): the columns of elements in a cell
 *
 * Tells how many elements a cell covers. Those in the last row and column may cover fewer.
 */
void
mlattr_overview_get_block_size (MlattrOverview *self, guint64 *height, guint64 *width)
{
  g_return_if_fail (MLATTR_IS_OVERVIEW (self));

  *height = self->rows.block;
  *width = self->columns.block;
}

/**
 * mlattr_overview_get_values:
 * @self: a #MlattrOverview
 * @n_cells: (out): the length of the result
 *
 * Gets the peak of each cell as the nearest double, row by row.
 *
 * Returns: (array length=n_cells) (transfer none): the values
 */
const double *
mlattr_overview_get_values (MlattrOverview *self, gsize *n_cells)
{
  g_return_val_if_fail (MLATTR_IS_OVERVIEW (self), NULL);

  *n_cells = self->n_cells;
  return self->values;
}

/**
 * mlattr_overview_get_indices:
 * @self: a #MlattrOverview
 * @n_cells: (out): the length of the result
 *
 * Gets where the peak of each cell is in the whole constant, for mlattr_elements_attr_get_element().
 *
 * Returns: (array length=n_cells) (transfer none): the row-major indices
 */
const gint64 *
mlattr_overview_get_indices (MlattrOverview *self, gsize *n_cells)
{
  g_return_val_if_fail (MLATTR_IS_OVERVIEW (self), NULL);

  *n_cells = self->n_cells;
  return self->indices;
}
