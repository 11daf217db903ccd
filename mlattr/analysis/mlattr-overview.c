/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/analysis/mlattr-overview.h>

#include <mlattr/analysis/mlattr-numbers-private.h>
#include <mlattr/analysis/mlattr-sheet-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

#include <math.h>

/**
 * SECTION:mlattr-overview
 * @title: MlattrOverview
 * @short_description: Part of a constant, reduced for display
 *
 * An overview is a small grid of cells over a slice, or over part of a #MlattrSheet. Each cell
 * covers a block of elements and holds their *peak*: a NaN, or else the element of the largest
 * magnitude, and among equals the first in row-major order. So a single NaN, infinity or outlier
 * shows however large the slice is, which an average or a sample would hide. A complex number
 * counts by its magnitude.
 *
 * Peaks are stronger than the typical value. Given a #MlattrDistribution, a cell holds a NaN, or
 * else the element farthest from the range if that is more than the range's width away, or else the
 * first one that is not zero. The picture then looks alike at any block size, and still hides
 * nothing that is far off.
 *
 * Splats and sparse constants are never expanded, so their shape does not affect the time.
 */

#define MAX_SIDE 4096

/* A side is one direction of the grid. Positions along it count the sheet's rows or columns. */
typedef struct
{
  gint64 start;
  gint64 end;
  gint64 block; /* elements to a cell */
  guint n_cells;
  guint cell_stride;
} Side;

struct _MlattrOverview
{
  GObject parent_instance;

  MlattrMemRefType *type;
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

G_DEFINE_TYPE (MlattrOverview, mlattr_overview, G_TYPE_OBJECT)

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

/* This is the state of reducing a sheet to an overview. */
typedef struct
{
  MlattrOverview *overview;
  MlattrSheet *sheet;
  MlattrNumbers numbers;
  GCancellable *cancellable;

  /* Elements between the fences are ordinary, and the others are outliers. The fences are stored
   * halved, so that no distance overflows. */
  gboolean has_fences;
  double low_fence;
  double high_fence;

  guint64 *priorities; /* of what each cell holds; 0 while it holds nothing */
} Reduction;

enum
{
  PRIORITY_OF_ZERO = 1,
  PRIORITY_OF_ORDINARY,
};

/* A cell shows its element of the highest priority. The bits of positive doubles sort as the
 * numbers do, so they can serve as priorities. */
static inline guint64
get_priority (const Reduction *job, double value)
{
  if (isnan (value))
    return G_MAXUINT64;
  if (!job->has_fences)
    return PRIORITY_OF_ZERO + mlattr_double_to_bits (fabs (value));
  if (value / 2 > job->high_fence)
    return PRIORITY_OF_ORDINARY + mlattr_double_to_bits (value / 2 - job->high_fence);
  if (value / 2 < job->low_fence)
    return PRIORITY_OF_ORDINARY + mlattr_double_to_bits (job->low_fence - value / 2);
  return value == 0 ? PRIORITY_OF_ZERO : PRIORITY_OF_ORDINARY;
}

static inline void
update_cell (Reduction *job, gsize cell, double value, gint64 index)
{
  guint64 priority = get_priority (job, value);

  if (priority > job->priorities[cell]
      || (priority == job->priorities[cell] && index < job->overview->indices[cell]))
    {
      job->priorities[cell] = priority;
      job->overview->values[cell] = value;
      job->overview->indices[cell] = index;
    }
}

static inline gsize
get_cell_offset (const Side *side, gint64 position)
{
  return (position - side->start) / side->block * side->cell_stride;
}

/* Makes each cell hold @value at the corner of its block, with the priority of a zero. */
static void
fill (Reduction *job, double value)
{
  MlattrOverview *self = job->overview;

  for (gsize cell = 0; cell < self->n_cells; cell++)
    {
      gint64 row = cell / self->columns.n_cells * self->rows.block;
      gint64 column = cell % self->columns.n_cells * self->columns.block;

      self->indices[cell] =
          mlattr_sheet_get_index (job->sheet, self->rows.start + row, self->columns.start + column);
      self->values[cell] = self->indices[cell] >= 0 ? value : 0;
      job->priorities[cell] = PRIORITY_OF_ZERO;
    }
}

/* Updates the cells with the elements from @position to @end along @side. The first of those
 * elements is at @index. */
static void
reduce_line (Reduction *job,
             const Side *side,
             gint64 position,
             gint64 end,
             gsize first_cell,
             gint64 index,
             gint64 stride)
{
  double values[MLATTR_NUMBERS_RUN];
  gsize cell = first_cell + get_cell_offset (side, position);
  gint64 left_in_cell = side->block - (position - side->start) % side->block;
  gint64 n_left = end - position;

  /* The last row of a wrapped vector ends early. */
  if (stride == 1)
    n_left = MIN (n_left, job->sheet->n_elements - index);

  for (; n_left > 0 && !g_cancellable_is_cancelled (job->cancellable); n_left -= MLATTR_NUMBERS_RUN)
    {
      gsize count = MIN (MLATTR_NUMBERS_RUN, n_left);

      mlattr_numbers_read (&job->numbers, index, stride, count, values);
      for (gsize i = 0; i < count; i++, index += stride)
        {
          update_cell (job, cell, values[i], index);
          if (--left_in_cell == 0)
            {
              cell += side->cell_stride;
              left_in_cell = side->block;
            }
        }
    }
}

/* Updates the cells with a rectangle of one tile. The loops follow the order in memory, even if the
 * tile is transposed. */
static void
reduce_tile (Reduction *job, gint64 top, gint64 bottom, gint64 left, gint64 right)
{
  const Side *rows = &job->overview->rows, *columns = &job->overview->columns;
  MlattrSheetAxis down = job->sheet->rows, across = job->sheet->columns;
  gint64 corner = mlattr_sheet_get_index (job->sheet, top, left);

  if (corner < 0)
    return;

  if (down.size > 1 && down.stride < across.stride)
    for (gint64 column = left; column < right; column++)
      reduce_line (job, rows, top, bottom, get_cell_offset (columns, column),
                   corner + (column - left) * across.stride, down.stride);
  else
    for (gint64 row = top; row < bottom; row++)
      reduce_line (job, columns, left, right, get_cell_offset (rows, row),
                   corner + (row - top) * down.stride, across.stride);
}

/* Gives the end of the tile that holds @position, or the end of the grid if that comes first. */
static gint64
find_tile_end (const Side *side, MlattrSheetAxis axis, gint64 position)
{
  return MIN (position - position % axis.size + axis.size, side->end);
}

static void
reduce_dense (Reduction *job)
{
  MlattrOverview *self = job->overview;

  for (gsize cell = 0; cell < self->n_cells; cell++)
    self->indices[cell] = -1;

  for (gint64 top = self->rows.start, bottom; top < self->rows.end; top = bottom)
    {
      bottom = find_tile_end (&self->rows, job->sheet->rows, top);
      for (gint64 left = self->columns.start, right; left < self->columns.end; left = right)
        {
          if (g_cancellable_is_cancelled (job->cancellable))
            return;
          right = find_tile_end (&self->columns, job->sheet->columns, left);
          reduce_tile (job, top, bottom, left, right);
        }
    }
}

static gboolean
covers (const Side *side, gint64 position)
{
  return position >= side->start && position < side->end;
}

static void
reduce_sparse (Reduction *job)
{
  const Side *rows = &job->overview->rows, *columns = &job->overview->columns;
  GArray *indices = job->numbers.indices;

  fill (job, 0);
  for (guint i = 0; i < indices->len && !g_cancellable_is_cancelled (job->cancellable); i++)
    {
      gint64 index = g_array_index (indices, gint64, i), row, column;

      if (mlattr_sheet_locate (job->sheet, index, &row, &column) && covers (rows, row)
          && covers (columns, column))
        update_cell (job, get_cell_offset (rows, row) + get_cell_offset (columns, column),
                     mlattr_numbers_get (&job->numbers, i), index);
    }
}

static gboolean
count_cells (Side *side, guint cell_stride, GError **error)
{
  gint64 n_cells = (side->end - side->start - 1) / side->block + 1;

  if (n_cells > MAX_SIDE)
    return mlattr_fail (error, LIMIT,
                        "an overview has at most %d cells a side, not %" G_GINT64_FORMAT, MAX_SIDE,
                        n_cells);
  side->n_cells = n_cells;
  side->cell_stride = cell_stride;
  return TRUE;
}

/* Describes the first tile as a memref type, which has one dimension if the sheet has no axes. */
static MlattrMemRefType *
describe_tile (MlattrSheet *sheet, GError **error)
{
  MlattrShapedType *type = mlattr_elements_attr_get_shaped_type (sheet->value);
  g_autoptr (MlattrMemRefType) scalar = mlattr_memref_type_new (
      NULL, 0, mlattr_shaped_type_get_element_type (type), NULL, NULL, error);
  gint64 shape[] = { sheet->rows.size, sheet->columns.size };
  gint64 strides[] = { sheet->rows.stride, sheet->columns.stride };

  if (scalar == NULL)
    return NULL;
  if (sheet->has_axes)
    return mlattr_memref_type_with_strides (scalar, shape, strides, 2, sheet->offset, error);

  if (sheet->rows.size > 1)
    shape[1] = sheet->n_elements;
  return mlattr_memref_type_with_strides (scalar, shape + 1, strides + 1, 1, sheet->offset, error);
}

static MlattrOverview *
reduce (MlattrSheet *sheet,
        Side rows,
        Side columns,
        MlattrDistribution *distribution,
        GCancellable *cancellable,
        GError **error)
{
  g_autoptr (MlattrOverview) self = g_object_new (MLATTR_TYPE_OVERVIEW, NULL);
  g_auto (MlattrNumbers) numbers = { 0 };

  if (!count_cells (&columns, 1, error) || !count_cells (&rows, columns.n_cells, error)
      || !mlattr_numbers_init (&numbers, sheet->value, error))
    return NULL;

  g_object_unref (self->type);
  self->type = describe_tile (sheet, error);
  if (self->type == NULL)
    return NULL;

  self->rows = rows;
  self->columns = columns;
  self->n_cells = (gsize) rows.n_cells * columns.n_cells;
  self->values = g_new0 (double, self->n_cells);
  self->indices = g_new0 (gint64, self->n_cells);

  g_autofree guint64 *priorities = g_new0 (guint64, self->n_cells);
  Reduction job = {
    .overview = self,
    .sheet = sheet,
    .numbers = numbers,
    .cancellable = cancellable,
    .priorities = priorities,
  };
  if (distribution != NULL)
    {
      double low = mlattr_distribution_get_low (distribution) / 2;
      double high = mlattr_distribution_get_high (distribution) / 2;

      job.has_fences = TRUE;
      job.low_fence = MAX (low - (high - low), -DBL_MAX);
      job.high_fence = MIN (high + (high - low), DBL_MAX);
    }

  if (numbers.indices != NULL)
    reduce_sparse (&job);
  else if (numbers.times > 1)
    fill (&job, mlattr_numbers_get (&numbers, 0));
  else
    reduce_dense (&job);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

/* Reduces the whole sheet to at most @max_side cells each way. */
static MlattrOverview *
reduce_whole (MlattrSheet *sheet, guint max_side, GCancellable *cancellable, GError **error)
{
  Side rows = { .end = mlattr_sheet_get_n_rows (sheet) };
  Side columns = { .end = mlattr_sheet_get_n_columns (sheet) };

  rows.block = (rows.end - 1) / max_side + 1;
  columns.block = (columns.end - 1) / max_side + 1;
  return reduce (sheet, rows, columns, NULL, cancellable, error);
}

static Side
cut_side (guint64 start, guint64 length, guint64 size, guint64 block)
{
  return (Side){
    .start = start,
    .end = start + MIN (length, size - start),
    .block = MIN (block, G_MAXINT64),
  };
}

/**
 * mlattr_sheet_get_overview:
 * @self: a #MlattrSheet
 * @top: the first row
 * @left: the first column
 * @height: how many rows; the sheet may end sooner
 * @width: how many columns; the sheet may end sooner
 * @block: how many rows and columns each cell covers
 * @distribution: (nullable): that of the constant, for typical values in place of peaks
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reduces a rectangle of a sheet to a grid of at most 4096 cells a side. It reads only the elements
 * in the rectangle. A cell that covers no element has the index -1.
 *
 * Returns: (transfer full): the overview, or %NULL if an argument is out of range, the constant has
 *   no numbers, or the call is cancelled
 *
 * Since: 0.2
 */
MlattrOverview *
mlattr_sheet_get_overview (MlattrSheet *self,
                           guint64 top,
                           guint64 left,
                           guint64 height,
                           guint64 width,
                           guint64 block,
                           MlattrDistribution *distribution,
                           GCancellable *cancellable,
                           GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SHEET (self), NULL);
  g_return_val_if_fail (distribution == NULL || MLATTR_IS_DISTRIBUTION (distribution), NULL);

  gint64 n_rows = mlattr_sheet_get_n_rows (self), n_columns = mlattr_sheet_get_n_columns (self);

  if (self->value == NULL || height == 0 || width == 0 || block == 0)
    return mlattr_fail_null (error, INVALID, "an overview and its cells cannot be empty");
  if (!mlattr_check_index (top, n_rows, "rows", error)
      || !mlattr_check_index (left, n_columns, "columns", error))
    return NULL;

  return reduce (self, cut_side (top, height, n_rows, block),
                 cut_side (left, width, n_columns, block), distribution, cancellable, error);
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

  g_autoptr (MlattrSheet) sheet = NULL;

  if (n_axes != 1 && n_axes != 2)
    return mlattr_fail_null (error, INVALID, "an overview needs one axis or two");
  if (max_side < 1 || max_side > MAX_SIDE)
    return mlattr_fail_null (error, LIMIT, "an overview has 1 to %d cells a side, not %u", MAX_SIDE,
                             max_side);

  if (n_axes == 1)
    sheet = mlattr_sheet_new_line (self, axes[0], through, error);
  else
    sheet = mlattr_sheet_new_slice (self, axes[0], axes[1], through, error);
  return sheet != NULL ? reduce_whole (sheet, max_side, cancellable, error) : NULL;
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

  g_autoptr (MlattrSheet) all = mlattr_sheet_new_flat (self, error);
  if (all == NULL)
    return -1;

  g_autoptr (MlattrOverview) one_cell = reduce_whole (all, 1, cancellable, error);
  return one_cell != NULL ? one_cell->indices[0] : -1;
}

/**
 * mlattr_overview_get_memref_type:
 * @self: a #MlattrOverview
 *
 * Describes the slice, or the first tile of the sheet, as a part of the constant laid out in
 * row-major order, such as `memref<5x5xf32, strided<[5, 1], offset: 50>>`.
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
 * Gets what each cell holds as the nearest double, row by row.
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
 * Gets where the element of each cell is in the whole constant, for
 * mlattr_elements_attr_get_element().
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
