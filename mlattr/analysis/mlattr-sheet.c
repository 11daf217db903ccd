/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-sheet-private.h>

#include <mlattr/base/mlattr-error-private.h>

/**
 * SECTION:mlattr-sheet
 * @title: MlattrSheet
 * @short_description: A constant laid out in rows and columns
 *
 * A sheet tells where each element goes in a picture or a table. Two axes of the constant span a
 * *tile*. A tiled sheet has a tile for each place along the other axes, in row-major order, so all
 * kernels of a convolution show at once. A slice has one tile.
 *
 * A row of tiles is as long as the last of the other axes, so the kernels of one output channel
 * stand side by side. It is doubled until the sheet is at least half as wide as high. The last row
 * may be short.
 *
 * A sheet reads no data. mlattr_sheet_get_overview() reduces part of one for display.
 */

/* A vector of up to this many elements stays one row. */
#define MIN_WRAP_WIDTH 8
#define MAX_KERNEL_SIDE 32

struct _MlattrSheetClass
{
  GObjectClass parent_class;
};

G_DEFINE_TYPE (MlattrSheet, mlattr_sheet, G_TYPE_OBJECT)

static void
mlattr_sheet_finalize (GObject *object)
{
  g_clear_object (&MLATTR_SHEET (object)->value);
  G_OBJECT_CLASS (mlattr_sheet_parent_class)->finalize (object);
}

static void
mlattr_sheet_class_init (MlattrSheetClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_sheet_finalize;
}

/* A sheet that a script makes without a constructor has one place, and no element for it. */
static void
mlattr_sheet_init (MlattrSheet *self)
{
  self->rows = self->columns = (MlattrSheetAxis){ .size = 1, .stride = 1 };
  self->n_tiles = self->n_tiles_across = 1;
}

static const gint64 *
get_shape (MlattrElementsAttr *value, gsize *rank)
{
  return mlattr_shaped_type_get_shape (mlattr_elements_attr_get_shaped_type (value), rank);
}

/* Makes a sheet of the one element at @through. */
static MlattrSheet *
start_sheet (MlattrElementsAttr *value, guint64 through, GError **error)
{
  gint64 count =
      mlattr_shaped_type_get_n_elements (mlattr_elements_attr_get_shaped_type (value), error);

  if (count < 0 || !mlattr_check_index (through, count, "elements", error))
    return NULL;

  MlattrSheet *self = g_object_new (MLATTR_TYPE_SHEET, NULL);
  self->value = g_object_ref (value);
  self->n_elements = count;
  self->offset = through;
  return self;
}

static MlattrSheetAxis
measure_axis (const gint64 *shape, gsize rank, gsize axis)
{
  MlattrSheetAxis measured = { .size = shape[axis], .stride = 1 };

  for (gsize later = axis + 1; later < rank; later++)
    measured.stride *= shape[later];
  return measured;
}

static inline gint64
get_place (MlattrSheetAxis axis, gint64 index)
{
  return index / axis.stride % axis.size;
}

/* Stretches one side of the tile along an axis. */
static gboolean
span_axis (MlattrSheet *self, MlattrSheetAxis *side, guint64 axis, GError **error)
{
  gsize rank;
  const gint64 *shape = get_shape (self->value, &rank);

  if (!mlattr_check_index (axis, rank, "dimensions", error))
    return FALSE;

  *side = measure_axis (shape, rank, axis);
  self->offset -= get_place (*side, self->offset) * side->stride;
  return TRUE;
}

MlattrSheet *
mlattr_sheet_new_line (MlattrElementsAttr *value, guint64 axis, guint64 through, GError **error)
{
  g_autoptr (MlattrSheet) self = start_sheet (value, through, error);

  if (self == NULL || !span_axis (self, &self->columns, axis, error))
    return NULL;
  return g_steal_pointer (&self);
}

MlattrSheet *
mlattr_sheet_new_flat (MlattrElementsAttr *value, GError **error)
{
  MlattrSheet *self = start_sheet (value, 0, error);

  if (self != NULL)
    self->columns.size = self->n_elements;
  return self;
}

/**
 * mlattr_sheet_new_slice:
 * @value: a constant
 * @row_axis: the dimension that runs down the sheet
 * @column_axis: the one that runs across it
 * @through: the row-major index of any element of the slice, which fixes the other dimensions
 * @error: return location for a #GError
 *
 * Lays out one slice of a constant.
 *
 * Returns: (transfer full): the sheet, or %NULL if the axes are the same or an argument is out of
 *   range
 *
 * Since: 0.2
 */
MlattrSheet *
mlattr_sheet_new_slice (MlattrElementsAttr *value,
                        guint64 row_axis,
                        guint64 column_axis,
                        guint64 through,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), NULL);

  if (row_axis == column_axis)
    return mlattr_fail_null (error, INVALID, "the rows and the columns need axes that differ");

  g_autoptr (MlattrSheet) self = mlattr_sheet_new_line (value, column_axis, through, error);
  if (self == NULL || !span_axis (self, &self->rows, row_axis, error))
    return NULL;

  self->has_axes = TRUE;
  self->row_axis = row_axis;
  self->column_axis = column_axis;
  return g_steal_pointer (&self);
}

/* Doubles a row of tiles until the sheet is at least half as wide as high. */
static void
widen (MlattrSheet *self)
{
  while (self->n_tiles_across < self->n_tiles
         && mlattr_sheet_get_n_columns (self) < mlattr_sheet_get_n_rows (self) / 2)
    self->n_tiles_across += MIN (self->n_tiles_across, self->n_tiles - self->n_tiles_across);
}

/**
 * mlattr_sheet_new_tiled:
 * @value: a constant
 * @row_axis: the dimension that runs down a tile
 * @column_axis: the one that runs across it
 * @error: return location for a #GError
 *
 * Lays out all elements of a constant, in tiles.
 *
 * Returns: (transfer full): the sheet, or %NULL if the axes are the same or out of range, or there
 *   are no elements
 *
 * Since: 0.2
 */
MlattrSheet *
mlattr_sheet_new_tiled (MlattrElementsAttr *value,
                        guint64 row_axis,
                        guint64 column_axis,
                        GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), NULL);

  MlattrSheet *self = mlattr_sheet_new_slice (value, row_axis, column_axis, 0, error);
  gsize rank;
  const gint64 *shape = get_shape (value, &rank);

  if (self == NULL)
    return NULL;

  for (gsize axis = 0; axis < rank; axis++)
    if (axis != row_axis && axis != column_axis && shape[axis] > 1)
      {
        self->others[self->n_others++] = measure_axis (shape, rank, axis);
        self->n_tiles *= shape[axis];
      }
  if (self->n_others > 1)
    self->n_tiles_across = self->others[self->n_others - 1].size;
  widen (self);
  return self;
}

static MlattrSheet *
wrap_vector (MlattrElementsAttr *value, GError **error)
{
  MlattrSheet *self = mlattr_sheet_new_flat (value, error);
  gint64 width = MIN_WRAP_WIDTH;

  if (self == NULL || self->n_elements <= width)
    return self;

  while (width < (self->n_elements - 1) / width + 1)
    width *= 2;
  self->columns.size = width;
  self->rows = (MlattrSheetAxis){ .size = (self->n_elements - 1) / width + 1, .stride = width };
  return self;
}

/* Gives the first axis of a convolution's window, or -1. The window is taken to be the smallest two
 * adjacent axes of equal size. In a tie, OIHW wins over HWIO, and HWIO over OHWI. */
static gssize
find_window (const gint64 *shape, gsize rank)
{
  gssize found = -1;
  gint64 least = MAX_KERNEL_SIDE + 1;

  for (gsize i = 0; rank >= 4 && i < rank - 1; i++)
    {
      gsize axis = i == 0 ? rank - 2 : i - 1;

      if (shape[axis] > 1 && shape[axis] == shape[axis + 1] && shape[axis] < least)
        {
          found = axis;
          least = shape[axis];
        }
    }
  return found;
}

/**
 * mlattr_sheet_new:
 * @value: a constant
 * @error: return location for a #GError
 *
 * Lays out all elements of a constant in the way that suits its shape. Dimensions of size 1 do not
 * count.
 *
 * A vector wraps into rows whose length is a power of two. The tiles of a convolution's weight are
 * its kernels, whether the order is OIHW, HWIO or OHWI. Any other tile spans the last two axes.
 *
 * Returns: (transfer full): the sheet, or %NULL if there are no elements
 *
 * Since: 0.2
 */
MlattrSheet *
mlattr_sheet_new (MlattrElementsAttr *value, GError **error)
{
  g_return_val_if_fail (MLATTR_IS_ELEMENTS_ATTR (value), NULL);

  gsize rank, long_axes[MLATTR_MAX_RANK], n_long = 0;
  const gint64 *shape = get_shape (value, &rank);
  gssize window = find_window (shape, rank);

  for (gsize axis = 0; axis < rank; axis++)
    if (shape[axis] > 1)
      long_axes[n_long++] = axis;

  if (n_long < 2)
    return wrap_vector (value, error);
  if (window >= 0)
    return mlattr_sheet_new_tiled (value, window, window + 1, error);
  return mlattr_sheet_new_tiled (value, long_axes[n_long - 2], long_axes[n_long - 1], error);
}

/**
 * mlattr_sheet_stack:
 * @self: a #MlattrSheet
 *
 * Lays out the same tiles one below the other, which is how a table is read.
 *
 * Returns: (transfer full): the sheet
 *
 * Since: 0.3
 */
MlattrSheet *
mlattr_sheet_stack (MlattrSheet *self)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), NULL);

  if (self->n_tiles_across == 1)
    return g_object_ref (self);

  MlattrSheet *stacked =
      mlattr_sheet_new_tiled (self->value, self->row_axis, self->column_axis, NULL);
  stacked->n_tiles_across = 1;
  return stacked;
}

/**
 * mlattr_sheet_get_axes:
 * @self: a #MlattrSheet
 * @row_axis: (out): the dimension that runs down a tile
 * @column_axis: (out): the one that runs across it
 *
 * Tells which dimensions span a tile.
 *
 * Returns: whether any do; none do for a wrapped vector
 *
 * Since: 0.2
 */
gboolean
mlattr_sheet_get_axes (MlattrSheet *self, guint64 *row_axis, guint64 *column_axis)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), FALSE);

  *row_axis = self->row_axis;
  *column_axis = self->column_axis;
  return self->has_axes;
}

/**
 * mlattr_sheet_get_n_rows:
 * @self: a #MlattrSheet
 *
 * Counts the rows of elements.
 *
 * Returns: the count
 *
 * Since: 0.2
 */
gint64
mlattr_sheet_get_n_rows (MlattrSheet *self)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), 0);

  return ((self->n_tiles - 1) / self->n_tiles_across + 1) * self->rows.size;
}

/**
 * mlattr_sheet_get_n_columns:
 * @self: a #MlattrSheet
 *
 * Counts the columns of elements.
 *
 * Returns: the count
 *
 * Since: 0.2
 */
gint64
mlattr_sheet_get_n_columns (MlattrSheet *self)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), 0);

  return self->n_tiles_across * self->columns.size;
}

/**
 * mlattr_sheet_get_n_tiles:
 * @self: a #MlattrSheet
 *
 * Counts the tiles.
 *
 * Returns: the count; 1 for a vector, a matrix or a slice
 *
 * Since: 0.2
 */
gint64
mlattr_sheet_get_n_tiles (MlattrSheet *self)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), 0);

  return self->n_tiles;
}

/**
 * mlattr_sheet_get_tile_size:
 * @self: a #MlattrSheet
 * @height: (out): the rows of a tile
 * @width: (out): its columns
 *
 * Tells how large each tile is.
 *
 * Since: 0.2
 */
void
mlattr_sheet_get_tile_size (MlattrSheet *self, gint64 *height, gint64 *width)
{
  g_return_if_fail (MLATTR_IS_SHEET (self));

  *height = self->rows.size;
  *width = self->columns.size;
}

/**
 * mlattr_sheet_get_index:
 * @self: a #MlattrSheet
 * @row: a row
 * @column: a column
 *
 * Tells which element is at a place.
 *
 * Returns: its row-major index in the constant, or -1 if the place is empty or off the sheet
 *
 * Since: 0.2
 */
gint64
mlattr_sheet_get_index (MlattrSheet *self, gint64 row, gint64 column)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), -1);

  if (row < 0 || row >= mlattr_sheet_get_n_rows (self) || column < 0
      || column >= mlattr_sheet_get_n_columns (self))
    return -1;

  guint64 tile = (guint64) (row / self->rows.size) * self->n_tiles_across;
  tile += column / self->columns.size;
  if (tile >= (guint64) self->n_tiles)
    return -1;

  guint64 index = self->offset + row % self->rows.size * self->rows.stride;
  index += column % self->columns.size * self->columns.stride;
  for (gsize i = self->n_others; i-- > 0; tile /= self->others[i].size)
    index += tile % self->others[i].size * self->others[i].stride;
  return index < (guint64) self->n_elements ? (gint64) index : -1;
}

/**
 * mlattr_sheet_locate:
 * @self: a #MlattrSheet
 * @index: the row-major index of an element in the constant
 * @row: (out): its row
 * @column: (out): its column
 *
 * Tells where an element is.
 *
 * Returns: whether it is on the sheet
 *
 * Since: 0.2
 */
gboolean
mlattr_sheet_locate (MlattrSheet *self, guint64 index, gint64 *row, gint64 *column)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), FALSE);

  gint64 tile = 0;

  *row = *column = 0;
  if (index >= (guint64) self->n_elements)
    return FALSE;

  for (gsize i = 0; i < self->n_others; i++)
    tile = tile * self->others[i].size + get_place (self->others[i], index);
  *row = tile / self->n_tiles_across * self->rows.size + get_place (self->rows, index);
  *column = tile % self->n_tiles_across * self->columns.size + get_place (self->columns, index);
  return mlattr_sheet_get_index (self, *row, *column) == (gint64) index;
}
