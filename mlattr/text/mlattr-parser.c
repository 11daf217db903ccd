/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/text/mlattr-printer-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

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
  g_clear_pointer (&self->types, g_hash_table_unref);
  g_clear_pointer (&self->blobs, g_hash_table_unref);
  g_clear_pointer (&self->distinct, g_hash_table_unref);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->values, g_ptr_array_unref);
}

void
mlattr_print_in_place_of (MlattrPrinter *printer,
                          const MlattrLiteral *literal,
                          MlattrElementsAttr *value)
{
  mlattr_print_literal (printer, value);
  if (!literal->has_leading_type)
    return;

  mlattr_print_text (printer, " : ");
  mlattr_print (printer, mlattr_elements_attr_get_shaped_type (value));
}

const MlattrReplacement *
mlattr_parser_find_replacement (MlattrParser *self, const char *at, const char *end)
{
  if (self->replacements == NULL)
    return NULL;

  const MlattrReplacement *all = (const MlattrReplacement *) self->replacements->data;
  guint low = 0, high = self->replacements->len;
  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (all[middle].literal->text.end <= at)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == self->replacements->len || all[low].literal->text.start >= end)
    return NULL;
  return &all[low];
}

gboolean
mlattr_parser_enter (MlattrParser *self)
{
  /* One level of a value may take a parenthesis and an alias as well, so this limit is loose. The
   * constructors check the exact one. */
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

static GHashTable *
get_aliases (MlattrParser *self)
{
  if (self->aliases == NULL)
    self->aliases = g_hash_table_new_full (NULL, NULL, NULL, mlattr_unref_if_set);
  return self->aliases;
}

/* Aliases are parsed when first used, so they may be defined anywhere in their chunk. */
static gpointer
resolve_alias (MlattrParser *self, MlattrSpan name)
{
  const char *definition =
      self->chunk != NULL ? g_hash_table_lookup (self->chunk->aliases, &name) : NULL;
  gpointer value = NULL;

  if (definition != NULL
      && !g_hash_table_lookup_extended (get_aliases (self), definition, NULL, &value))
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

static gboolean
expand_alias (MlattrParser *self, MlattrSpan name, MlattrSink *sink)
{
  g_autoptr (GObject) value = resolve_alias (self, name);
  g_auto (MlattrPrinter) printer = { sink };
  guint64 before = mlattr_sink_get_position (sink);

  if (value == NULL)
    return FALSE;

  mlattr_print (&printer, value);
  self->n_expanded += mlattr_sink_get_position (sink) - before;
  return mlattr_lexer_check (&self->lexer, name.start,
                             self->n_expanded <= MLATTR_MAX_EXPANSION
                                 || mlattr_fail (&self->lexer.error, LIMIT,
                                                 "aliases in a dialect's types and attributes pass "
                                                 "the limit of %d bytes when written out",
                                                 MLATTR_MAX_EXPANSION));
}

static gboolean
write_without_aliases (MlattrParser *self, MlattrSpan text, MlattrSink *sink)
{
  MlattrLexer reader = { .p = text.start, .end = text.end };

  while (self->chunk != NULL
         && (reader.p = mlattr_find_any (reader.p, text.end, "\"#!")) < text.end)
    {
      if (*reader.p == '"')
        {
          reader.p = mlattr_skip_string (reader.p, text.end);
          continue;
        }

      MlattrSpan name = mlattr_lexer_read_name (&reader);
      if ((name.end < text.end && *name.end == '<')
          || !g_hash_table_contains (self->chunk->aliases, &name))
        continue;

      mlattr_sink_write (sink, text.start, name.start - text.start);
      if (!expand_alias (self, name, sink))
        return FALSE;
      text.start = name.end;
    }
  mlattr_sink_write (sink, text.start, mlattr_span_length (text));
  return TRUE;
}

/* Returns the body of an opaque value with its aliases written out, so that it means the same
 * anywhere. */
static GBytes *
expand_body (MlattrParser *self, MlattrSpan body)
{
  g_auto (MlattrSink) sink = { 0 };
  g_auto (MlattrPrinter) printer = { .sink = &sink };
  const char *after = self->lexer.p;
  const MlattrReplacement *replacement;

  while ((replacement = mlattr_parser_find_replacement (self, body.start, body.end)) != NULL)
    {
      const MlattrLiteral *literal = replacement->literal;

      if (literal->text.start < body.start || literal->text.end > body.end)
        break;
      if (!write_without_aliases (self, (MlattrSpan){ body.start, literal->text.start }, &sink))
        return NULL;
      mlattr_print_in_place_of (&printer, literal, replacement->value);
      body.start = literal->text.end;
    }
  if (!write_without_aliases (self, body, &sink))
    return NULL;

  self->lexer.p = after;
  return mlattr_lexer_check_value (&self->lexer, after,
                                   mlattr_sink_steal_bytes (&sink, &self->lexer.error));
}

/* A literal inside a body has a type, which may have a body in turn. Each such level scans the same
 * text again, so the total that is scanned has a limit. */
static gboolean
skip_body (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = lexer->p;
  MlattrSpan text = self->chunk != NULL && at < self->chunk->text.end
                        ? self->chunk->text
                        : (MlattrSpan){ lexer->start, lexer->end };

  if (self->n_skipped / MLATTR_MAX_OPAQUE_NESTING > mlattr_span_length (text))
    return mlattr_lexer_check (
        lexer, at,
        mlattr_fail (&lexer->error, LIMIT,
                     "literals nest in a dialect's types past the limit of %d levels",
                     MLATTR_MAX_OPAQUE_NESTING));

  lexer->p += mlattr_measure_opaque_body (at, text.end);
  self->n_skipped += (lexer->p > at ? lexer->p : text.end) - at;
  return lexer->p > at
         || mlattr_lexer_fail (lexer, at,
                               "expected the brackets and strings after this '<' to close");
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
      if (!skip_body (self))
        return NULL;
    }
  else if (dot == NULL)
    return resolve_alias (self, name);

  MlattrSpan body =
      dot != NULL ? (MlattrSpan){ dot + 1, lexer->p } : (MlattrSpan){ name.end + 1, lexer->p - 1 };
  g_autofree char *dialect =
      g_strndup (name.start + 1, (dot != NULL ? dot : name.end) - name.start - 1);
  g_autoptr (GBytes) bytes = expand_body (self, body);

  if (bytes == NULL)
    return NULL;
  if (*name.start == '!')
    return mlattr_lexer_check_value (lexer, name.start,
                                     mlattr_opaque_type_new (dialect, bytes, &lexer->error));
  if (mlattr_lexer_accept (lexer, ':') && (type = mlattr_parse_type (self)) == NULL)
    return NULL;
  return mlattr_lexer_check_value (lexer, name.start,
                                   mlattr_opaque_attr_new (dialect, bytes, type, &lexer->error));
}
