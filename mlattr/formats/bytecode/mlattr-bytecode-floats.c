/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/bytecode/mlattr-bytecode-anonymous-private.h>

#include <mlattr/bytecode/dialects/mlattr-quant-private.h>
#include <mlattr/numeric/mlattr-rounding-private.h>

/* This finds, counts and rounds the floats of binary entries that are no constants. */

typedef struct
{
  MlattrTables *tables; /* NULL if the floats are only counted */
  MlattrSink *errors;
  MlattrFloatCounts *counts;
  MlattrDecoder decoder;
} Visitor;

/* Reads a type, which may be a shaped one, and tells whether it is of floats. */
static gboolean
take_format (Visitor *self, MlattrRange *fields, MlattrFloatFormat *format)
{
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (self->decoder.container, *fields, &damage);
  gpointer type = mlattr_decoder_read (&self->decoder, &cursor, MLATTR_TYPE_TYPE);

  fields->start = cursor.p;
  if (MLATTR_IS_SHAPED_TYPE (type))
    type = mlattr_shaped_type_get_element_type (type);
  if (!MLATTR_IS_FLOAT_TYPE (type))
    return FALSE;

  *format = mlattr_float_type_get_format (type);
  return TRUE;
}

/* Returns NULL if the floats are only counted, or if the entry has been emptied. */
static MlattrItem *
get_item (Visitor *self, gboolean is_type, guint index)
{
  if (self->tables == NULL)
    return NULL;

  MlattrItem *item =
      &g_array_index (is_type ? self->tables->types : self->tables->attributes, MlattrItem, index);
  return item->head.start != item->head.end ? item : NULL;
}

/* Rounds @count floats from @start on. Each is stored as one signed varint, or as two if its format
 * is wide. */
static void
round_numbers (Visitor *self,
               MlattrItem *item,
               const guint8 *start,
               gsize count,
               MlattrFloatFormat format)
{
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (self->decoder.container,
                                               (MlattrRange){ start, item->head.end }, &damage);
  guint n_words = mlattr_float_format_is_wide (format) ? 2 : 1;
  g_auto (MlattrSink) sink = { 0 };

  mlattr_sink_write (&sink, item->head.start, start - item->head.start);
  for (; count > 0 && damage == NULL; count--)
    {
      gint64 words[2];

      for (guint i = 0; i < n_words; i++)
        words[i] = mlattr_cursor_read_signed (&cursor);
      mlattr_round_learned_floats (format, (guint8 *) words, 1);
      for (guint i = 0; i < n_words; i++)
        mlattr_write_signed_varint (&sink, words[i]);
    }
  mlattr_sink_write (&sink, cursor.p, mlattr_cursor_get_left (&cursor));
  if (damage == NULL)
    item->head = mlattr_tables_keep (self->tables, &sink, self->errors);
}

static void
visit_scalar (Visitor *self, guint index, MlattrRange fields)
{
  MlattrItem *item = get_item (self, FALSE, index);
  MlattrFloatFormat format;

  if (!take_format (self, &fields, &format))
    return;

  mlattr_float_counts_add (self->counts, MLATTR_FLOAT_SCALAR, format, 1);
  if (mlattr_float_format_is_wide (format))
    mlattr_range_take_varint (&fields, &(guint64){ 0 });

  /* A float of one byte is stored as that byte, and has fewer than three digits. */
  if (item != NULL && mlattr_float_infos[format].width > 8)
    round_numbers (self, item, fields.start, 1, format);
}

/* A dense array has a count before its blob, and the tensor of a type's scales has none. */
static void
visit_blob (Visitor *self, guint index, MlattrRange fields, MlattrFloatPlace place)
{
  MlattrItem *item = get_item (self, FALSE, index);
  MlattrFloatFormat format;
  guint64 size;

  if (!take_format (self, &fields, &format)
      || (place == MLATTR_FLOAT_IN_ARRAY && !mlattr_range_take_varint (&fields, &size))
      || !mlattr_range_take_varint (&fields, &size) || size != mlattr_range_get_size (fields))
    return;

  MlattrEncoding encoding = mlattr_encoding_for_float (format);
  gsize count = size / mlattr_encoding_get_size (&encoding);
  mlattr_float_counts_add (self->counts, place, format, count);
  if (item == NULL)
    return;

  gsize length = mlattr_range_get_size (item->head);
  guint8 *copy = g_memdup2 (item->head.start, length);
  mlattr_round_learned_floats (format, copy + length - size, count);
  g_ptr_array_add (self->tables->kept, g_bytes_new_take (copy, length));
  item->head = (MlattrRange){ copy, copy + length };
}

static void
visit_entries (Visitor *self, const MlattrContainer *container)
{
  g_autofree guint8 *has_scales = mlattr_find_scale_tensors (container);

  mlattr_decoder_init (&self->decoder, container);
  for (guint i = 0; i < container->attributes->len; i++)
    {
      MlattrRange fields;
      guint64 code = mlattr_entry_get_code (mlattr_container_get_attribute (container, i), &fields);

      if (code == MLATTR_CODE_FLOAT)
        visit_scalar (self, i, fields);
      else if (code == MLATTR_CODE_DENSE_ARRAY)
        visit_blob (self, i, fields, MLATTR_FLOAT_IN_ARRAY);
      else if (code == MLATTR_CODE_DENSE && has_scales[i])
        visit_blob (self, i, fields, MLATTR_FLOAT_SCALE);
    }

  for (guint i = 0; i < container->types->len; i++)
    {
      const guint8 *start;
      gsize count = mlattr_find_scale_numbers (container, i, &start);

      mlattr_float_counts_add (self->counts, MLATTR_FLOAT_SCALE, MLATTR_FLOAT_FORMAT_F64, count);
      if (count > 0 && get_item (self, TRUE, i) != NULL)
        round_numbers (self, get_item (self, TRUE, i), start, count, MLATTR_FLOAT_FORMAT_F64);
    }
  mlattr_decoder_clear (&self->decoder);
}

void
mlattr_tables_round_floats (MlattrTables *self, MlattrBytecodeSource *source, MlattrSink *errors)
{
  visit_entries (&(Visitor){ self, errors, &(MlattrFloatCounts){ 0 } }, &source->container);
}

static void
count_in_text_entries (GArray *entries, MlattrFloatCounts *counts)
{
  for (guint i = 0; i < entries->len; i++)
    {
      const MlattrEntry *entry = &g_array_index (entries, MlattrEntry, i);
      g_autoptr (MlattrSource) text = entry->format == MLATTR_ENTRY_FORMAT_TEXT
                                          ? mlattr_open_text_entry (entry->data, NULL)
                                          : NULL;

      if (text != NULL)
        text->klass->count_floats (text, counts);
    }
}

void
mlattr_bytecode_source_count_floats (MlattrSource *source, MlattrFloatCounts *counts)
{
  const MlattrContainer *container = &((MlattrBytecodeSource *) source)->container;

  visit_entries (&(Visitor){ .counts = counts }, container);
  count_in_text_entries (container->attributes, counts);
  count_in_text_entries (container->types, counts);
}
