/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-walker-private.h>

/* A frame counts what is left to read in the regions of one operation. */
typedef struct
{
  guint regions_left;
  guint blocks_left;
  guint operations_left;
  const guint8 *outer_end;
  MlattrRange section_length;
} Frame;

void
mlattr_walker_init (MlattrWalker *self, const MlattrContainer *container, GError **error)
{
  *self = (MlattrWalker){
    .container = container,
    .cursor = mlattr_container_read (container, container->sections[MLATTR_SECTION_IR], error),
    .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
    .budget = mlattr_range_get_size (container->sections[MLATTR_SECTION_IR]),
  };
  g_array_append_val (self->frames, ((Frame){ .blocks_left = 1 }));
}

void
mlattr_walker_clear (MlattrWalker *self)
{
  g_clear_pointer (&self->frames, g_array_unref);
}

MlattrCursor
mlattr_walker_read_list (MlattrWalker *self, MlattrIndexList list)
{
  MlattrCursor cursor = self->cursor;

  cursor.p = list.start != NULL ? list.start : cursor.p;
  return cursor;
}

static inline MlattrIndexList
read_list (MlattrCursor *cursor, guint64 table_size, const char *table)
{
  MlattrIndexList list = { mlattr_cursor_read_count (cursor) };

  list.start = cursor->p;
  for (guint i = 0; i < list.count; i++)
    mlattr_cursor_read_index (cursor, table_size, table);
  return list;
}

static MlattrReference
read_reference (MlattrCursor *cursor, guint table_size, const char *table)
{
  const guint8 *start = cursor->p;
  guint index = mlattr_cursor_read_index (cursor, table_size, table);

  return (MlattrReference){ index, { start, cursor->p } };
}

/* The order of a value's uses has no effect on meaning. */
static void
skip_use_orders (MlattrCursor *cursor, guint n_values)
{
  for (guint n = n_values > 1 ? mlattr_cursor_read_count (cursor) : 1;
       n > 0 && mlattr_cursor_is_ok (cursor); n--)
    {
      gboolean are_pairs;

      if (n_values > 1)
        mlattr_cursor_read (cursor);
      for (guint i =
               mlattr_cursor_check_count (cursor, mlattr_cursor_read_flagged (cursor, &are_pairs));
           i > 0; i--)
        mlattr_cursor_read (cursor);
    }
}

static void
enter_regions (MlattrWalker *self)
{
  MlattrCursor *cursor = &self->cursor;
  Frame frame = { .regions_left = self->operation.n_regions, .outer_end = cursor->end };

  if (self->operation.is_isolated && self->container->version >= MLATTR_SINCE_NESTED_SECTIONS)
    {
      if (mlattr_cursor_read_byte (cursor) != MLATTR_SECTION_IR)
        mlattr_cursor_set_error (cursor, "expected a section of regions");

      frame.section_length.start = cursor->p;
      *cursor = mlattr_cursor_take_section (cursor, FALSE);
      frame.section_length.end = cursor->p;
    }
  g_array_append_val (self->frames, frame);
}

static void
read_operation (MlattrWalker *self)
{
  const MlattrContainer *container = self->container;
  MlattrCursor *cursor = &self->cursor;
  MlattrOperationRecord *operation = &self->operation;

  /* The record is cleared by a copy, since gcc would otherwise use `rep stos`, which takes as long
   * as reading a short operation. */
  static const MlattrOperationRecord blank;
  memcpy (operation, &blank, sizeof blank);
  operation->name =
      mlattr_cursor_read_index (cursor, container->operation_names->len, "operation name");

  guint8 parts = mlattr_cursor_read_byte (cursor);
  operation->location = mlattr_cursor_read_index (cursor, container->attributes->len, "attribute");
  if (parts & MLATTR_HAS_DICTIONARY)
    operation->dictionary = read_reference (cursor, container->attributes->len, "attribute");
  if (parts & MLATTR_HAS_PROPERTIES)
    operation->properties = read_reference (cursor, container->properties->len, "properties");
  if (parts & MLATTR_HAS_RESULTS)
    operation->result_types = read_list (cursor, container->types->len, "type");
  if (parts & MLATTR_HAS_OPERANDS)
    operation->operands = read_list (cursor, G_MAXUINT, "value");
  if (parts & MLATTR_HAS_SUCCESSORS)
    operation->successors = read_list (cursor, G_MAXUINT, "block");
  if (parts & MLATTR_HAS_USE_ORDERS)
    skip_use_orders (cursor, operation->result_types.count);
  if (parts & MLATTR_HAS_REGIONS)
    operation->n_regions = mlattr_cursor_check_count (
        cursor, mlattr_cursor_read_flagged (cursor, &operation->is_isolated));
  if (operation->n_regions > 0)
    enter_regions (self);
}

gboolean
mlattr_read_argument (const MlattrContainer *container,
                      MlattrCursor *cursor,
                      guint *type,
                      guint *location)
{
  gboolean has_location = TRUE;
  guint64 index = container->version >= MLATTR_SINCE_OPTIONAL_LOCATIONS
                      ? mlattr_cursor_read_flagged (cursor, &has_location)
                      : mlattr_cursor_read (cursor);

  *type = mlattr_cursor_check_index (cursor, index, container->types->len, "type");
  *location =
      has_location ? mlattr_cursor_read_index (cursor, container->attributes->len, "attribute") : 0;
  return has_location;
}

static void
read_block (MlattrWalker *self, Frame *frame)
{
  MlattrCursor *cursor = &self->cursor;
  gboolean has_arguments;
  guint type, location;

  frame->operations_left =
      mlattr_cursor_check_count (cursor, mlattr_cursor_read_flagged (cursor, &has_arguments));
  self->arguments.count = has_arguments ? mlattr_cursor_read_count (cursor) : 0;
  self->arguments.start = cursor->p;
  for (guint i = 0; i < self->arguments.count; i++)
    mlattr_read_argument (self->container, cursor, &type, &location);

  if (has_arguments && self->container->version >= MLATTR_SINCE_USE_ORDERS
      && mlattr_cursor_read_byte (cursor) != 0)
    skip_use_orders (cursor, self->arguments.count);
}

static void
read_region (MlattrWalker *self, Frame *frame)
{
  frame->blocks_left = self->n_blocks = mlattr_cursor_read_count (&self->cursor);
  self->n_values = self->n_blocks > 0 ? mlattr_cursor_read_count (&self->cursor) : 0;

  if (__builtin_sub_overflow (self->budget, (guint64) self->n_blocks + self->n_values,
                              &self->budget))
    mlattr_cursor_set_error (&self->cursor,
                             "the regions claim more blocks and values than the file can hold");
}

static MlattrStep
take_step (MlattrWalker *self)
{
  Frame *frame = &g_array_index (self->frames, Frame, self->frames->len - 1);

  if (frame->operations_left > 0)
    {
      frame->operations_left--;
      read_operation (self);
      return MLATTR_STEP_OPERATION;
    }
  if (frame->blocks_left > 0)
    {
      frame->blocks_left--;
      read_block (self, frame);
      return MLATTR_STEP_BLOCK;
    }
  if (frame->regions_left > 0)
    {
      frame->regions_left--;
      read_region (self, frame);
      return MLATTR_STEP_REGION;
    }

  if (self->frames->len == 1 || frame->section_length.start != NULL)
    mlattr_cursor_expect_end (&self->cursor, "the last operation");
  if (self->frames->len == 1)
    return MLATTR_STEP_DONE;

  self->section_length = frame->section_length;
  self->cursor.end = frame->outer_end;
  g_array_set_size (self->frames, self->frames->len - 1);
  return MLATTR_STEP_REGIONS_END;
}

MlattrStep
mlattr_walker_next (MlattrWalker *self)
{
  MlattrStep step = mlattr_cursor_is_ok (&self->cursor) ? take_step (self) : MLATTR_STEP_DONE;

  return mlattr_cursor_is_ok (&self->cursor) ? step : MLATTR_STEP_DONE;
}
