/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/dialects/mlattr-entry-printer-private.h>

#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* No field takes more text than this for each of its bytes, unless it repeats other entries. */
#define MAX_TEXT_PER_BYTE 256

void
mlattr_entry_printer_init (MlattrEntryPrinter *self,
                           MlattrDecoder *decoder,
                           MlattrCursor *cursor,
                           const char *dialect)
{
  *self = (MlattrEntryPrinter){ .decoder = decoder, .cursor = cursor, .dialect = dialect };
}

void
mlattr_entry_printer_clear (MlattrEntryPrinter *self)
{
  mlattr_sink_clear (&self->text);
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_clear_pointer (&self->offsets, g_array_unref);
}

void
mlattr_entry_printer_keep_parts (MlattrEntryPrinter *self)
{
  self->parts = g_ptr_array_new_with_free_func (g_object_unref);
  self->offsets = g_array_new (FALSE, FALSE, sizeof (gint64));
}

/* Counts the text from @start on, which is a copy of a string or of another entry, against the
 * limit on expansion. */
static void
count_repeated (MlattrEntryPrinter *self, gsize start)
{
  gsize size = self->text.length - MIN (start, self->text.length);

  self->decoder->n_repeated += size - MIN (size, MAX_TEXT_PER_BYTE);
  if (self->decoder->n_repeated
      <= MLATTR_MAX_EXPANSION + g_bytes_get_size (self->decoder->container->bytes))
    return;

  mlattr_cursor_check (self->cursor,
                       mlattr_fail (self->cursor->error, LIMIT,
                                    "repeated parts pass the expansion limit of %d bytes",
                                    MLATTR_MAX_EXPANSION));
}

static gboolean
check_readable (MlattrEntryPrinter *self, gpointer value)
{
  if (!mlattr_cursor_is_ok (self->cursor))
    return FALSE;
  if (mlattr_fields (value)->is_encoded)
    return mlattr_cursor_check (self->cursor, mlattr_fail (self->cursor->error, UNSUPPORTED,
                                                           "a part is in an unknown encoding"));
  return TRUE;
}

static void
print_value (MlattrEntryPrinter *self, gpointer value)
{
  g_auto (MlattrPrinter) printer = { .sink = &self->text };
  gsize start = self->text.length;

  if (!check_readable (self, value))
    return;

  mlattr_print (&printer, value);
  count_repeated (self, start);
}

void
mlattr_entry_printer_add_value (MlattrEntryPrinter *self, gpointer value)
{
  if (self->parts == NULL)
    print_value (self, value);
  else if (value != NULL)
    {
      gint64 offset = self->text.length;

      g_ptr_array_add (self->parts, g_object_ref (value));
      g_array_append_val (self->offsets, offset);
    }
}

void
mlattr_entry_printer_add_double (MlattrEntryPrinter *self, double number)
{
  char text[MLATTR_FLOAT_TEXT_SIZE];

  mlattr_sink_write (&self->text, text,
                     mlattr_float_print (MLATTR_FLOAT_FORMAT_F64, (const guint8 *) &number, text));
}

void
mlattr_entry_printer_add_nested (MlattrEntryPrinter *self,
                                 gpointer attribute,
                                 gboolean keeps_mnemonic)
{
  gsize start = self->text.length, size, skipped = 0;

  if (!check_readable (self, attribute))
    return;
  if (!MLATTR_IS_OPAQUE_ATTR (attribute)
      || !g_str_equal (mlattr_opaque_attr_get_dialect (attribute), self->dialect))
    {
      mlattr_cursor_set_error (self->cursor, "expected an attribute of %s", self->dialect);
      return;
    }

  const char *body = g_bytes_get_data (mlattr_opaque_attr_get_body (attribute), &size);
  while (!keeps_mnemonic && skipped < size
         && (g_ascii_islower (body[skipped]) || body[skipped] == '_'))
    skipped++;
  if (skipped < size && body[skipped] == ' ')
    skipped++;

  if (skipped < size)
    mlattr_sink_write (&self->text, body + skipped, size - skipped);
  count_repeated (self, start);
}

gboolean
mlattr_skip_if_zero (MlattrCursor *cursor)
{
  MlattrCursor ahead = *cursor;

  if (mlattr_cursor_read (&ahead) != 0)
    return FALSE;

  *cursor = ahead;
  return TRUE;
}

static void
print_extent (MlattrEntryPrinter *self)
{
  gint64 extent = mlattr_cursor_read_signed (self->cursor);

  if (extent == G_MININT64)
    mlattr_sink_write_byte (&self->text, '?');
  else
    mlattr_sink_write_signed (&self->text, extent);
}

static gpointer
read_attribute (MlattrEntryPrinter *self, gboolean is_optional)
{
  guint64 index = mlattr_cursor_read (self->cursor);

  if (is_optional && index % 2 == 0)
    mlattr_cursor_set_error (self->cursor, "expected an optional attribute");
  return mlattr_decoder_get (self->decoder, self->cursor, is_optional ? index / 2 : index,
                             MLATTR_TYPE_ATTRIBUTE);
}

static void
print_field (MlattrEntryPrinter *self, char directive)
{
  MlattrCursor *cursor = self->cursor;

  switch (directive)
    {
    case 'i':
      mlattr_sink_write_signed (&self->text, mlattr_cursor_read_signed (cursor));
      return;
    case 'u':
      mlattr_sink_write_unsigned (&self->text, mlattr_cursor_read (cursor));
      return;
    case '_':
      mlattr_cursor_read (cursor);
      return;
    case 'e':
      print_extent (self);
      return;
    case 'x':
      for (guint rank = mlattr_cursor_read_count (cursor); rank > 0; rank--)
        mlattr_entry_printer_add (self, "%ex");
      return;
    case 'b':
      mlattr_entry_printer_add (self, mlattr_cursor_read_byte (cursor) != 0 ? "true" : "false");
      return;
    case 'f':
      {
        union
        {
          gint64 bits;
          double number;
        } field = { .bits = mlattr_cursor_read_signed (cursor) };

        mlattr_entry_printer_add_double (self, field.number);
        return;
      }
    case 's':
      print_value (self, mlattr_decoder_read_string (self->decoder, cursor));
      return;
    case 't':
      mlattr_entry_printer_add_value (
          self, mlattr_decoder_read (self->decoder, cursor, MLATTR_TYPE_TYPE));
      return;
    case 'a':
    case 'o':
      mlattr_entry_printer_add_value (self, read_attribute (self, directive == 'o'));
      return;
    case 'n':
      mlattr_entry_printer_add_nested (self, read_attribute (self, FALSE), FALSE);
      return;
    default:
      g_assert_not_reached ();
    }
}

static void
print_list (MlattrEntryPrinter *self, char directive)
{
  guint count = mlattr_cursor_read_count (self->cursor);

  for (guint i = 0; i < count && mlattr_cursor_is_ok (self->cursor); i++)
    {
      mlattr_sink_write_string (&self->text, i > 0 ? ", " : "");
      print_field (self, directive);
    }
}

static void
print_enum (MlattrEntryPrinter *self, const char *words)
{
  guint64 value = mlattr_cursor_read (self->cursor);
  gsize length = strcspn (words, " }");
  guint64 position = 0;

  if (!mlattr_cursor_is_ok (self->cursor))
    return;

  for (; position < value && words[length] == ' '; position++)
    {
      words += length + 1;
      length = strcspn (words, " }");
    }

  if (position < value || length == 0)
    mlattr_cursor_check (self->cursor,
                         mlattr_fail (self->cursor->error, UNSUPPORTED,
                                      "an enum has the unknown value %" G_GUINT64_FORMAT, value));
  else
    mlattr_sink_write (&self->text, words, length);
}

/* Returns the last character of the directive at @format, or of the group that it skips. */
static const char *
print_directive (MlattrEntryPrinter *self, const char *format)
{
  switch (*format)
    {
    case '{':
      print_enum (self, format + 1);
      return strchr (format, '}');
    case '(':
      return mlattr_skip_if_zero (self->cursor) ? strstr (format, "%)") + 1 : format;
    case ')':
      return format;
    case ',':
      if (self->text.buffer[self->text.length - 1] != '<')
        mlattr_sink_write_string (&self->text, ", ");
      return format;
    default:
      break;
    }

  if (g_ascii_isupper (*format))
    print_list (self, g_ascii_tolower (*format));
  else
    print_field (self, *format);
  return format;
}

void
mlattr_entry_printer_add (MlattrEntryPrinter *self, const char *format)
{
  for (; *format != '\0' && mlattr_cursor_is_ok (self->cursor); format++)
    {
      if (*format == '%')
        format = print_directive (self, format + 1);
      else
        mlattr_sink_write_byte (&self->text, *format);
    }
}

gpointer
mlattr_entry_printer_finish (MlattrEntryPrinter *self, GType class)
{
  GError **error = self->cursor->error;

  if (!mlattr_cursor_is_ok (self->cursor))
    return NULL;

  g_autoptr (GBytes) body = mlattr_sink_steal_bytes (&self->text, error);
  if (body == NULL)
    return mlattr_cursor_check_value (self->cursor, NULL);

  gpointer value;
  if (self->parts != NULL)
    value =
        mlattr_opaque_new_template (class, self->dialect, body, self->parts, self->offsets, error);
  else if (class == MLATTR_TYPE_OPAQUE_TYPE)
    value = mlattr_opaque_type_new (self->dialect, body, error);
  else
    value = mlattr_opaque_attr_new (self->dialect, body, NULL, error);
  return mlattr_cursor_check_value (self->cursor, value);
}

gpointer
mlattr_entry_printer_finish_with (MlattrEntryPrinter *self, const char *format, GType class)
{
  if (format == NULL)
    return NULL;

  mlattr_entry_printer_add (self, format);
  return mlattr_entry_printer_finish (self, class);
}
