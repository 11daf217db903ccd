/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-jax-export-private.h>

/* Fields of the table `Exported`. */
#define FIELD_MODULE 13
#define FIELD_KEPT_ARGUMENTS 15
#define FIELD_GRADIENT 17
#define N_KNOWN_FIELDS 19

/* Those whose tables, vectors and strings JAX puts after the module. */
static const guint later_fields[] = { 1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12 };

/* What follows the module keeps its alignment if it moves by a multiple of this. */
#define ALIGNMENT 8

typedef struct
{
  const guint8 *data;
  gsize size;
  gsize table;
  gsize vtable;
  gsize n_fields;
  gsize start; /* of the module, after its length */
  gsize length;
} Export;

/* Zero beyond the file. */
static guint32
read_number (const Export *self, gsize position, gsize size)
{
  guint32 number = 0;

  if (position <= self->size && size <= self->size - position)
    memcpy (&number, self->data + position, size);
  return number;
}

/* The position of a field, or 0 if it is absent. */
static gsize
find_field (const Export *self, guint field)
{
  gsize offset = field < self->n_fields ? read_number (self, self->vtable + 4 + 2 * field, 2) : 0;

  return offset != 0 ? self->table + offset : 0;
}

static gsize
follow (const Export *self, gsize position)
{
  return position + read_number (self, position, 4);
}

/* The format has no magic number, but the module has. */
static gboolean
locate (Export *self, GBytes *file)
{
  self->data = g_bytes_get_data (file, &self->size);
  self->table = follow (self, 0);
  self->vtable = self->table - (gint32) read_number (self, self->table, 4);
  self->n_fields = (MAX (read_number (self, self->vtable, 2), 4) - 4) / 2;

  gsize field = find_field (self, FIELD_MODULE);
  if (field == 0 || follow (self, field) < field + 4)
    return FALSE;

  self->length = read_number (self, follow (self, field), 4);
  self->start = follow (self, field) + 4;
  return self->start + 4 <= self->size && memcmp (self->data + self->start, "ML\xEFR", 4) == 0;
}

gboolean
mlattr_is_jax_export (GBytes *file)
{
  Export export;

  return locate (&export, file);
}

GBytes *
mlattr_jax_export_get_module (GBytes *file, gsize *offset, GError **error)
{
  Export self;

  locate (&self, file);
  if (self.length > self.size - self.start)
    return mlattr_fail_null (error, DAMAGED,
                             "byte %zu: the file is cut: JAX's module should have %zu bytes",
                             self.start, self.length);

  *offset = self.start;
  return g_bytes_new_from_bytes (file, self.start, self.length);
}

gboolean
mlattr_jax_export_check_editable (GBytes *file, GError **error)
{
  Export self;

  locate (&self, file);
  if (find_field (&self, FIELD_GRADIENT) != 0)
    return mlattr_fail (error, UNSUPPORTED,
                        "the file also holds a gradient function, which has its own copy of the "
                        "weights: serialize it with vjp_order=0");
  return TRUE;
}

/* Whether all that points across the module is known, so that the module may change its length. */
static gboolean
can_resize (const Export *self)
{
  gsize end = self->start + self->length;

  if (self->vtable > self->start || follow (self, find_field (self, FIELD_KEPT_ARGUMENTS)) >= end)
    return FALSE;

  for (gsize i = N_KNOWN_FIELDS; i < self->n_fields; i++)
    if (find_field (self, i) != 0)
      return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (later_fields); i++)
    {
      gsize field = find_field (self, later_fields[i]);

      if (field != 0 && (field + 8 > self->start || follow (self, field) < end))
        return FALSE;
    }
  return TRUE;
}

static void
store (guint8 *head, gsize position, guint32 number)
{
  memcpy (head + position, &number, sizeof number);
}

static void
write_zeros (MlattrSink *sink, gsize size)
{
  for (gsize count; size > 0; size -= count)
    {
      count = MIN (size, MLATTR_SINK_CHUNK);
      memset (mlattr_sink_reserve (sink, count), 0, count);
      mlattr_sink_commit (sink, count);
    }
}

static void
write_tail (const Export *self, MlattrSink *sink)
{
  gsize end = self->start + self->length;

  mlattr_sink_write (sink, self->data + end, self->size - end);
}

/* The module gets @room bytes in place of the old one's. */
static void
write_in_place (const Export *self, GBytes *module, gsize room, MlattrSink *sink)
{
  g_autofree guint8 *head = g_memdup2 (self->data, self->start);
  gsize length;
  const guint8 *data = g_bytes_get_data (module, &length);

  for (gsize i = 0; room != self->length && i < G_N_ELEMENTS (later_fields); i++)
    {
      gsize field = find_field (self, later_fields[i]);

      if (field != 0 && field + 8 <= self->start && follow (self, field) >= self->start)
        store (head, field, read_number (self, field, 4) + room - self->length);
    }
  store (head, self->start - 4, length);

  mlattr_sink_write (sink, head, self->start);
  mlattr_sink_write (sink, data, length);
  write_zeros (sink, room - length);
  write_tail (self, sink);
}

static void
write_at_end (const Export *self, GBytes *module, MlattrSink *sink)
{
  g_autofree guint8 *head = g_memdup2 (self->data, self->start);
  gsize field = find_field (self, FIELD_MODULE), padding = -self->size % ALIGNMENT;
  guint32 length = g_bytes_get_size (module);

  store (head, field, self->size + padding - field);
  mlattr_sink_write (sink, head, self->start);
  write_zeros (sink, self->length);
  write_tail (self, sink);
  write_zeros (sink, padding);
  mlattr_sink_write (sink, &length, sizeof length);
  mlattr_sink_write (sink, g_bytes_get_data (module, NULL), length);
}

gboolean
mlattr_jax_export_write (GBytes *file, GBytes *module, MlattrSink *sink, GError **error)
{
  gsize length = g_bytes_get_size (module);
  Export self;

  locate (&self, file);

  gsize room = self.length;
  if (self.start + self.length == self.size)
    room = length;
  else if (can_resize (&self))
    room = length + (self.length - length) % ALIGNMENT;

  gsize size = length <= room ? self.size - self.length + room : self.size + ALIGNMENT + 4 + length;
  if (size > G_MAXINT32)
    return mlattr_fail (error, LIMIT, "the file would pass the 2 GiB that a FlatBuffer can have");

  if (length <= room)
    write_in_place (&self, module, room, sink);
  else
    write_at_end (&self, module, sink);
  return mlattr_sink_finish (sink, error);
}
