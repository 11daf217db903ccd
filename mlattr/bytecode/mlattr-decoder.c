/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/mlattr-decoder-private.h>

#include <mlattr/bytecode/dialects/mlattr-codec-private.h>
#include <mlattr/text/mlattr-parser-private.h>
#include <mlattr/values/attributes/mlattr-elements-attr.h>
#include <mlattr/values/mlattr-opaque-private.h>

void
mlattr_decoder_init (MlattrDecoder *self, const MlattrContainer *container)
{
  *self = (MlattrDecoder){
    container,
    g_hash_table_new_full (NULL, NULL, NULL, mlattr_unref_if_set),
    g_hash_table_new_full (NULL, NULL, NULL, g_object_unref),
  };
}

void
mlattr_decoder_clear (MlattrDecoder *self)
{
  g_clear_pointer (&self->values, g_hash_table_unref);
  g_clear_pointer (&self->strings, g_hash_table_unref);
}

MlattrStringAttr *
mlattr_decoder_get_string (MlattrDecoder *self, guint index)
{
  MlattrStringAttr *string = g_hash_table_lookup (self->strings, GUINT_TO_POINTER (index));

  if (string == NULL)
    g_hash_table_insert (self->strings, GUINT_TO_POINTER (index),
                         string = mlattr_container_dup_string (self->container, index));
  return string;
}

MlattrStringAttr *
mlattr_decoder_read_string (MlattrDecoder *self, MlattrCursor *cursor)
{
  guint index = mlattr_cursor_read_index (cursor, self->container->strings->len, "string");

  return mlattr_cursor_is_ok (cursor) ? mlattr_decoder_get_string (self, index) : NULL;
}

static gpointer
decode_text (MlattrCursor *cursor, gboolean is_type)
{
  gsize size = mlattr_cursor_get_left (cursor);

  if ((size == 0 || cursor->end[-1] != '\0')
      && !mlattr_cursor_fail (cursor, "the text of an entry does not end in a NUL"))
    return NULL;
  return mlattr_cursor_check_value (
      cursor,
      mlattr_parse_whole ((const char *) cursor->p, size - 1,
                          is_type ? mlattr_parse_type : mlattr_parse_attribute, cursor->error));
}

/* Even a frozen dialect may gain a value of an enum. */
static gboolean
may_be_of_another_release (const MlattrCodec *codec, const MlattrEntry *entry, const GError *error)
{
  if (entry->format == MLATTR_ENTRY_FORMAT_BUILTIN)
    return FALSE;
  if (codec->is_frozen)
    return g_error_matches (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_UNSUPPORTED);
  return !g_error_matches (error, MLATTR_DATA_ERROR, MLATTR_DATA_ERROR_LIMIT);
}

/* NULL without an error means that no codec knows the entry. */
static gpointer
decode_binary (MlattrDecoder *self, const MlattrEntry *entry, gboolean is_type, GError **error)
{
  const MlattrCodec *codec = mlattr_codec_find (self->container, entry->dialect);
  if (codec == NULL)
    return NULL;

  MlattrDecodeFunc decode = is_type ? codec->decode_type : codec->decode_attribute;
  if (decode == NULL)
    return NULL;

  MlattrCursor cursor = mlattr_container_read (self->container, entry->data, error);
  guint64 code = mlattr_cursor_read (&cursor);
  g_autoptr (GObject) value = mlattr_cursor_is_ok (&cursor) ? decode (self, &cursor, code) : NULL;

  if (value != NULL && mlattr_cursor_expect_end (&cursor, "an entry"))
    return g_steal_pointer (&value);
  if (may_be_of_another_release (codec, entry, *error))
    g_clear_error (error);
  return NULL;
}

static gpointer
decode_entry (MlattrDecoder *self, const MlattrEntry *entry, gboolean is_type, GError **error)
{
  MlattrCursor cursor = mlattr_container_read (self->container, entry->data, error);

  if (entry->format == MLATTR_ENTRY_FORMAT_TEXT)
    return decode_text (&cursor, is_type);

  gpointer value = decode_binary (self, entry, is_type, error);
  if (value != NULL || !mlattr_cursor_is_ok (&cursor))
    return value;

  MlattrStringAttr *dialect = mlattr_decoder_get_string (
      self, mlattr_container_get_dialect (self->container, entry->dialect)->name);
  g_autoptr (GBytes) body =
      mlattr_container_slice (self->container, entry->data.start, entry->data.end);
  return mlattr_cursor_check_value (
      &cursor, is_type ? (gpointer) mlattr_opaque_type_new_encoded (dialect, body, error)
                       : (gpointer) mlattr_opaque_attr_new_encoded (dialect, body, error));
}

gpointer
mlattr_decoder_get (MlattrDecoder *self, MlattrCursor *cursor, guint64 index, GType class)
{
  gboolean is_type = g_type_is_a (class, MLATTR_TYPE_TYPE);
  GArray *table = is_type ? self->container->types : self->container->attributes;
  const char *noun = is_type ? "type" : "attribute";
  gpointer value = NULL;

  /* A caller that asks for a tensor by its class needs the data, which only the plain decoder
   * gives. */
  if (self->plain != NULL && g_type_is_a (class, MLATTR_TYPE_ELEMENTS_ATTR))
    return mlattr_decoder_get (self->plain, cursor, index, class);

  mlattr_cursor_check_index (cursor, index, table->len, noun);
  if (!mlattr_cursor_is_ok (cursor))
    return NULL;

  MlattrEntry *entry = &g_array_index (table, MlattrEntry, index);
  if (self->earlier != NULL)
    value = g_hash_table_lookup (self->earlier, entry);
  if (value == NULL && !g_hash_table_lookup_extended (self->values, entry, NULL, &value))
    {
      /* The two extra levels are for a memref's layout and a symbol's names, which are entries here
       * but add no level to the value. */
      if (self->depth > MLATTR_MAX_NESTING + 2)
        return mlattr_cursor_check_value (
            cursor, mlattr_fail_null (cursor->error, LIMIT, "nesting passes the limit of %d levels",
                                      MLATTR_MAX_NESTING));

      g_hash_table_insert (self->values, entry, NULL);
      self->depth++;
      value = decode_entry (self, entry, is_type, cursor->error);
      self->depth--;
      g_hash_table_insert (self->values, entry, value);
    }

  if (value != NULL && G_TYPE_CHECK_INSTANCE_TYPE (value, class))
    return value;

  if (value == NULL)
    mlattr_cursor_set_error (cursor, "%s %" G_GUINT64_FORMAT " contains itself or is damaged", noun,
                             index);
  else
    mlattr_cursor_set_error (cursor, "expected a %s as %s %" G_GUINT64_FORMAT ", found a %s",
                             g_type_name (class), noun, index, G_OBJECT_TYPE_NAME (value));
  return NULL;
}

gpointer
mlattr_decoder_read (MlattrDecoder *self, MlattrCursor *cursor, GType class)
{
  return mlattr_decoder_get (self, cursor, mlattr_cursor_read (cursor), class);
}

GPtrArray *
mlattr_decoder_read_list (MlattrDecoder *self, MlattrCursor *cursor, GType class)
{
  GPtrArray *items = g_ptr_array_new ();

  for (guint n = mlattr_cursor_read_count (cursor); n > 0 && mlattr_cursor_is_ok (cursor); n--)
    g_ptr_array_add (items, mlattr_decoder_read (self, cursor, class));
  return items;
}
