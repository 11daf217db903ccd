/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/bytecode/program/mlattr-print-locations-private.h>

/* This is a builtin location whose children and metadata are not decoded. */
typedef struct
{
  guint64 code;
  MlattrRange text; /* a name, or that of a file */
  MlattrFileRange range;
  guint n_children;
  MlattrCursor children; /* and after them a fused location's metadata */
} Location;

static void
read_text (const MlattrContainer *container, MlattrCursor *cursor, MlattrRange *text)
{
  guint index = mlattr_cursor_read_index (cursor, container->attributes->len, "attribute");

  if (mlattr_cursor_is_ok (cursor) && !mlattr_container_peek_string (container, index, text))
    mlattr_cursor_set_error (cursor, "expected a string");
}

/* Reads a builtin location. Returns FALSE for any other entry and for a damaged one, which are left
 * to the decoder. */
static gboolean
read_location (const MlattrContainer *container, guint attribute, Location *location)
{
  const MlattrEntry *entry = mlattr_container_get_attribute (container, attribute);
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor = mlattr_container_read (container, entry->data, &damage);

  if (entry->format != MLATTR_ENTRY_FORMAT_BUILTIN)
    return FALSE;

  *location = (Location){ .code = mlattr_cursor_read (&cursor) };
  switch (location->code)
    {
    case MLATTR_CODE_UNKNOWN_LOC:
      break;
    case MLATTR_CODE_FILE_LINE_COL_LOC:
    case MLATTR_CODE_FILE_RANGE_LOC:
      read_text (container, &cursor, &location->text);
      location->range = mlattr_read_file_range (&cursor, location->code);
      break;
    case MLATTR_CODE_NAME_LOC:
      read_text (container, &cursor, &location->text);
      location->n_children = 1;
      break;
    case MLATTR_CODE_CALL_SITE_LOC:
      location->n_children = 2;
      break;
    case MLATTR_CODE_FUSED_LOC:
    case MLATTR_CODE_FUSED_LOC_WITH_METADATA:
      location->n_children = mlattr_cursor_read_count (&cursor);
      if (location->n_children == 0)
        return FALSE;
      break;
    default:
      return FALSE;
    }

  location->children = cursor;
  for (guint i = 0; i < location->n_children; i++)
    mlattr_cursor_read_index (&cursor, container->attributes->len, "attribute");
  if (location->code == MLATTR_CODE_FUSED_LOC_WITH_METADATA)
    mlattr_cursor_read (&cursor);
  return mlattr_cursor_expect_end (&cursor, "an entry");
}

static gpointer
decode (MlattrLocationTable *self, guint64 attribute, GType class)
{
  gpointer value = mlattr_decoder_get (self->decoder, self->cursor, attribute, class);

  if (value != NULL)
    self->is_encoded |= mlattr_fields (value)->is_encoded;
  return value;
}

static guint
name_at_depth (MlattrLocationTable *self, MlattrAliases *aliases, guint attribute, guint depth);

static guint
add_alias (MlattrLocationTable *self, MlattrAliases *aliases, guint attribute, guint depth)
{
  Location location;

  if (!read_location (self->decoder->container, attribute, &location))
    {
      MlattrLocation *value = decode (self, attribute, MLATTR_TYPE_LOCATION);

      return value != NULL ? mlattr_aliases_add_location (aliases, value) : 0;
    }
  if (location.code == MLATTR_CODE_UNKNOWN_LOC)
    return 0;

  MlattrCursor children = location.children;
  children.error = self->cursor->error;
  for (guint i = 0; i < location.n_children; i++)
    name_at_depth (self, aliases, mlattr_cursor_read (&children), depth + 1);

  if (location.code == MLATTR_CODE_FUSED_LOC_WITH_METADATA)
    {
      gpointer metadata = decode (self, mlattr_cursor_read (&children), MLATTR_TYPE_ATTRIBUTE);

      if (metadata != NULL)
        mlattr_aliases_add_value (aliases, metadata);
    }
  return mlattr_aliases_add_view_location (aliases, attribute);
}

static guint
name_at_depth (MlattrLocationTable *self, MlattrAliases *aliases, guint attribute, guint depth)
{
  if (!mlattr_cursor_is_ok (self->cursor))
    return 0;
  if (depth > MLATTR_MAX_NESTING)
    return mlattr_cursor_check (self->cursor, mlattr_fail (self->cursor->error, LIMIT,
                                                           "nesting passes the limit of %d levels",
                                                           MLATTR_MAX_NESTING));

  if (self->aliases[attribute] == 0)
    self->aliases[attribute] = 1 + add_alias (self, aliases, attribute, depth);
  return self->aliases[attribute] - 1;
}

guint
mlattr_location_table_name (MlattrLocationTable *self, MlattrAliases *aliases, guint attribute)
{
  return name_at_depth (self, aliases, attribute, 0);
}

static guint
read_child (MlattrLocationTable *self, MlattrCursor *children)
{
  return self->aliases[mlattr_cursor_read (children)] - 1;
}

static void
print_child (MlattrPrinter *printer, const char *prefix, guint alias)
{
  mlattr_print_text (printer, prefix);
  mlattr_print_location_alias (printer, alias);
}

static void
print_fused (MlattrLocationTable *self, MlattrPrinter *printer, Location *location)
{
  mlattr_print_text (printer, "fused");
  if (location->code == MLATTR_CODE_FUSED_LOC_WITH_METADATA)
    {
      MlattrCursor ahead = location->children;

      for (guint i = 0; i < location->n_children; i++)
        mlattr_cursor_read (&ahead);
      mlattr_print_text (printer, "<");
      mlattr_print (printer, mlattr_decoder_read (self->decoder, &ahead, MLATTR_TYPE_ATTRIBUTE));
      mlattr_print_text (printer, ">");
    }

  for (guint i = 0; i < location->n_children; i++)
    print_child (printer, i > 0 ? ", " : "[", read_child (self, &location->children));
  mlattr_print_text (printer, "]");
}

void
mlattr_location_table_print (MlattrLocationTable *self, MlattrPrinter *printer, guint attribute)
{
  Location location = { 0 };

  read_location (self->decoder->container, attribute, &location);
  location.children.error = self->cursor->error;
  if (location.text.start != NULL)
    mlattr_print_quoted (printer, location.text.start, mlattr_range_get_size (location.text));

  if (location.n_children == 0)
    mlattr_print_file_range (printer, &location.range);
  else if (location.code == MLATTR_CODE_CALL_SITE_LOC)
    {
      print_child (printer, "callsite(", read_child (self, &location.children));
      print_child (printer, " at ", read_child (self, &location.children));
      mlattr_print_text (printer, ")");
    }
  else if (location.code == MLATTR_CODE_NAME_LOC)
    {
      guint child = read_child (self, &location.children);

      if (child == 0)
        return;
      print_child (printer, "(", child);
      mlattr_print_text (printer, ")");
    }
  else
    print_fused (self, printer, &location);
}
