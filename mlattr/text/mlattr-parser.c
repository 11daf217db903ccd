/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/base/mlattr-checked-private.h>

void
mlattr_parser_init (MlattrParser *self, const char *text, gsize length)
{
  *self = (MlattrParser){ 0 };
  mlattr_lexer_init (&self->lexer, text, length);
}

void
mlattr_parser_clear (MlattrParser *self)
{
  mlattr_lexer_clear (&self->lexer);
  g_clear_pointer (&self->aliases, g_hash_table_unref);
  g_clear_pointer (&self->blobs, g_hash_table_unref);
  g_clear_pointer (&self->distinct, g_hash_table_unref);
}

gboolean
mlattr_parser_enter (MlattrParser *self)
{
  /* Text may spend a parenthesis or an alias on each level; the constructors hold the exact limit. */
  if (self->depth > 3 * MLATTR_MAX_NESTING)
    return mlattr_lexer_check (&self->lexer, self->lexer.p,
                               mlattr_fail (&self->lexer.error, LIMIT,
                                            "nesting passes the limit of %d levels",
                                            MLATTR_MAX_NESTING));

  self->depth++;
  return TRUE;
}

gpointer
mlattr_parse_nested (MlattrParser *self, MlattrParseFunc parse)
{
  if (!mlattr_parser_enter (self))
    return NULL;

  gpointer value = parse (self);
  self->depth--;
  return value;
}

GPtrArray *
mlattr_parse_list (MlattrParser *self, char closing, MlattrParseFunc parse)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  gpointer item;

  while (mlattr_lexer_next_item (&self->lexer, closing, items->len == 0)
         && (item = parse (self)) != NULL)
    g_ptr_array_add (items, item);
  return self->lexer.error == NULL ? g_steal_pointer (&items) : NULL;
}

gpointer
mlattr_parse_whole (const char *text, gsize length, MlattrParseFunc parse, GError **error)
{
  g_auto (MlattrParser) self;

  mlattr_parser_init (&self, text, length);

  g_autoptr (GObject) value = parse (&self);
  if (value != NULL && mlattr_lexer_mark (&self.lexer) < self.lexer.end)
    mlattr_lexer_set_expected (&self.lexer, "the end");
  return mlattr_lexer_finish (&self.lexer, error) ? g_steal_pointer (&value) : NULL;
}

gboolean
mlattr_parse_extent (MlattrParser *self, gint64 *extent)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  guint64 magnitude;

  *extent = MLATTR_DYNAMIC;
  if (mlattr_lexer_accept (lexer, '?'))
    return TRUE;

  gint64 sign = mlattr_lexer_accept (lexer, '-') ? -1 : 1;
  return mlattr_lexer_read_unsigned (lexer, G_MAXINT64, "an integer or '?'", &magnitude)
         && mlattr_lexer_check (
             lexer, at, mlattr_extent_from_file (sign * (gint64) magnitude, extent, &lexer->error));
}

static void
unref_if_set (gpointer object)
{
  g_clear_object (&object);
}

/* Aliases are parsed when first used, so they may be defined anywhere in their chunk. */
static gpointer
resolve_alias (MlattrParser *self, MlattrSpan name)
{
  const char *definition =
      self->chunk != NULL ? g_hash_table_lookup (self->chunk->aliases, &name) : NULL;
  gpointer value = NULL;

  if (self->aliases == NULL)
    self->aliases = g_hash_table_new_full (NULL, NULL, NULL, unref_if_set);

  if (definition != NULL && !g_hash_table_lookup_extended (self->aliases, definition, NULL, &value))
    {
      g_hash_table_insert (self->aliases, (gpointer) definition, NULL);
      self->lexer.p = definition;
      value = *name.start == '!' ? mlattr_parse_type (self) : mlattr_parse_attribute (self);
      self->lexer.p = name.end;
      g_hash_table_insert (self->aliases, (gpointer) definition, value);
    }
  if (value != NULL)
    return g_object_ref (value);

  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));
  mlattr_lexer_set_error (&self->lexer, name.start, "the alias %s %s", quoted,
                          definition == NULL ? "is not defined" : "is invalid or refers to itself");
  return NULL;
}

gpointer
mlattr_parse_extended (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan name = mlattr_lexer_read_name (lexer);
  const char *dot = memchr (name.start, '.', mlattr_span_length (name));
  g_autoptr (MlattrType) type = NULL;

  if (lexer->p < lexer->end && *lexer->p == '<')
    {
      lexer->p += mlattr_measure_opaque_body (lexer->p, lexer->end);
      if (lexer->p == name.end)
        {
          mlattr_lexer_set_error (lexer, name.end,
                                  "expected the brackets and strings after this '<' to close");
          return NULL;
        }
    }
  else if (dot == NULL)
    return resolve_alias (self, name);

  MlattrSpan body =
      dot != NULL ? (MlattrSpan){ dot + 1, lexer->p } : (MlattrSpan){ name.end + 1, lexer->p - 1 };
  g_autofree char *dialect =
      g_strndup (name.start + 1, (dot != NULL ? dot : name.end) - name.start - 1);
  g_autoptr (GBytes) bytes = g_bytes_new (body.start, mlattr_span_length (body));

  if (*name.start == '!')
    return mlattr_lexer_made (lexer, name.start,
                              mlattr_opaque_type_new (dialect, bytes, &lexer->error));
  if (mlattr_lexer_accept (lexer, ':') && (type = mlattr_parse_type (self)) == NULL)
    return NULL;
  return mlattr_lexer_made (lexer, name.start,
                            mlattr_opaque_attr_new (dialect, bytes, type, &lexer->error));
}
