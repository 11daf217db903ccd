/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-parallel-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/numeric/mlattr-unaligned-private.h>

/* A tile is this many bytes of a column, by this many columns. */
#define TILE_HEIGHT 512
#define TILE_WIDTH 32

/* A fill stops doubling its copies at this size, so that their source stays in the cache. */
#define MAX_FILL_STEP 16384

typedef struct
{
  const guint8 *source;
  gssize row_stride;
  gssize column_stride;
  gsize n_columns;
  gsize element_size;
  guint8 *target;
} Matrix;

static inline const guint8 *
locate (const Matrix *self, gsize row, gsize column)
{
  return self->source + ((gssize) row * self->row_stride + (gssize) column * self->column_stride);
}

MLATTR_ALWAYS_INLINE void
copy_strided (const guint8 *source, gssize stride, guint8 *target, gsize count, gsize size)
{
  for (gsize i = 0; i < count; i++)
    memcpy (target + i * size, source + (gssize) i * stride, size);
}

static void
fill (const guint8 *element, guint8 *target, gsize count, gsize size)
{
  gsize total = count * size;
  gsize step = size;

  memcpy (target, element, size);
  for (gsize done = size; done < total; done += step)
    {
      if (done <= MAX_FILL_STEP)
        step = done;
      memcpy (target + done, target, MIN (step, total - done));
    }
}

static inline void
copy_run (const guint8 *source, gssize stride, guint8 *target, gsize count, gsize size)
{
  if (stride == (gssize) size)
    memcpy (target, source, count * size);
  else if (stride == 0 && count > TILE_WIDTH)
    fill (source, target, count, size);
  else
    MLATTR_CALL_WITH_SIZE (size, copy_strided, source, stride, target, count);
}

/* A range may start and end within a row, so that one long row is shared out too. */
static void
copy_elements (gsize first, gsize count, gpointer user_data)
{
  const Matrix *self = user_data;
  guint8 *target = self->target + first * self->element_size;

  for (gsize row = first / self->n_columns, column = first % self->n_columns; count > 0;
       row++, column = 0)
    {
      gsize length = MIN (count, self->n_columns - column);

      copy_run (locate (self, row, column), self->column_stride, target, length,
                self->element_size);
      target += length * self->element_size;
      count -= length;
    }
}

/* Columns that lie a power of two apart would evict each other from the cache, so each is read
 * just once, into a tile where they lie close. */
static void
copy_rows_by_tiles (gsize first, gsize count, gpointer user_data)
{
  const Matrix *self = user_data;
  gsize size = self->element_size;
  guint8 tile[TILE_WIDTH][TILE_HEIGHT];

  for (gsize row = first; row < first + count; row += TILE_HEIGHT / size)
    for (gsize column = 0; column < self->n_columns; column += TILE_WIDTH)
      {
        gsize height = MIN (first + count - row, TILE_HEIGHT / size);
        gsize width = MIN (self->n_columns - column, TILE_WIDTH);
        guint8 *target = self->target + (row * self->n_columns + column) * size;

        for (gsize i = 0; i < width; i++)
          copy_run (locate (self, row, column + i), self->row_stride, tile[i], height, size);
        for (gsize i = 0; i < height; i++)
          copy_run ((guint8 *) tile + i * size, TILE_HEIGHT, target + i * self->n_columns * size,
                    width, size);
      }
}

void
mlattr_gather (const guint8 *source,
               gssize row_stride,
               gssize column_stride,
               gsize n_rows,
               gsize n_columns,
               gsize element_size,
               guint8 *target)
{
  Matrix self = { source, row_stride, column_stride, n_columns, element_size, target };

  if (n_rows == 0 || n_columns == 0 || element_size == 0)
    return;

  if (n_columns == 1)
    {
      self.column_stride = row_stride;
      self.n_columns = n_rows;
    }

  gboolean is_transposed = n_rows >= 8 && n_columns >= 8 && element_size <= TILE_HEIGHT / 8
                           && ABS (row_stride) < ABS (column_stride)
                           && ABS (column_stride) > (gssize) element_size;

  if (is_transposed)
    mlattr_parallel_for (n_rows, MAX (MLATTR_BULK_GRAIN / n_columns, TILE_HEIGHT) / element_size,
                         copy_rows_by_tiles, &self);
  else
    mlattr_parallel_for (n_rows * n_columns, MAX (MLATTR_BULK_GRAIN / element_size, 1),
                         copy_elements, &self);
}
