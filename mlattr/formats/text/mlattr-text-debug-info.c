/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-debug-info-private.h>

#include <mlattr/values/mlattr-opaque-private.h>

/* This is a `#name = loc(…)`. The whole definition can be removed unless an attribute uses it. */
typedef struct
{
  MlattrSpan name;
  guint debug_span; /* the index of its location */
} LocationAlias;

typedef struct
{
  MlattrLexer lexer;
  const MlattrChunk *chunk;
  const GArray *diagnostics;
  guint next_diagnostic;
  GArray *debug_spans;
  GArray *location_aliases;
  GHashTable *used_aliases; /* the definitions of those that are used outside locations */
  GHashTable *hex_ends;     /* the quote before the data of a tensor → what follows that data */
  MlattrSpan defined;       /* the alias that the last tokens began to define, or empty */
  char previous;            /* the last character of the last token */
  const char *body_end;     /* of a dialect's type or attribute, where `//` is no comment */
  gboolean has_broken_body;
} Finder;

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static const char *
skip_line_break (const char *p, const char *end)
{
  if (p < end && *p == '\r')
    p++;
  if (p < end && *p == '\n')
    p++;
  return p;
}

/* Extends a span over the blanks before it, and over the line break too if nothing else is on its
 * line. */
static MlattrSpan
widen (Finder *self, MlattrSpan span)
{
  const char *earliest = self->chunk->text.start;

  if (self->debug_spans->len > 0)
    earliest = MAX (
        earliest,
        g_array_index (self->debug_spans, MlattrDebugSpan, self->debug_spans->len - 1).span.end);
  while (span.start > earliest && is_blank (span.start[-1]))
    span.start--;
  if (span.start > self->chunk->text.start && span.start[-1] != '\n')
    return span;

  span.end = skip_line_break (span.end, self->lexer.end);
  return span;
}

static void
add_debug_span (Finder *self, MlattrSpan span, gboolean needs_location)
{
  MlattrDebugSpan debug = { .span = needs_location ? span : widen (self, span),
                            .needs_location = needs_location };

  g_array_append_val (self->debug_spans, debug);
}

static void
read_comment (Finder *self)
{
  MlattrSpan comment = { self->lexer.p, mlattr_find_any (self->lexer.p, self->lexer.end, "\n\r") };

  self->lexer.p = comment.end;
  if (comment.start == self->chunk->text.start && mlattr_is_chunk_marker (comment))
    comment.start += strlen (MLATTR_CHUNK_MARKER);
  if (comment.start < comment.end)
    add_debug_span (self, comment, FALSE);
}

/* A diagnostic names the author's files and quotes them. */
static gboolean
read_diagnostic (Finder *self)
{
  if (self->next_diagnostic == self->diagnostics->len)
    return FALSE;

  MlattrSpan span = g_array_index (self->diagnostics, MlattrSpan, self->next_diagnostic);
  if (span.start > self->lexer.p)
    return FALSE;

  self->next_diagnostic++;
  if (span.start == self->lexer.p)
    {
      add_debug_span (self, span, FALSE);
      self->lexer.p = span.end;
    }
  return TRUE;
}

static void
read_location (Finder *self, MlattrSpan keyword)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrLexer ahead = *lexer;

  if (self->has_broken_body || mlattr_lexer_peek (&ahead) != '(')
    return;

  gsize length = mlattr_measure_opaque_body (ahead.p, lexer->end);
  self->has_broken_body = length == 0;
  if (length == 0)
    return;

  lexer->p = ahead.p + length;
  if (self->defined.start != NULL)
    g_array_append_val (
        self->location_aliases,
        ((LocationAlias){ .name = self->defined, .debug_span = self->debug_spans->len }));
  add_debug_span (self, (MlattrSpan){ keyword.start, lexer->p },
                  keyword.start < self->body_end || strchr ("=,:([<", self->previous) != NULL);
}

/* Returns the name if it begins the definition of an alias. */
static MlattrSpan
read_name (Finder *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan name = mlattr_lexer_read_name (lexer);
  const char *definition = g_hash_table_lookup (self->chunk->aliases, &name);
  MlattrLexer ahead = *lexer;

  if (name.end < lexer->end && *name.end == '<' && name.end >= self->body_end
      && (*name.start == '#' || *name.start == '!') && !self->has_broken_body)
    {
      self->body_end = name.end + mlattr_measure_opaque_body (name.end, lexer->end);
      self->has_broken_body = self->body_end == name.end;
    }
  else if (definition != NULL && mlattr_lexer_accept (&ahead, '=') && ahead.p == definition)
    return name;
  else if (definition != NULL)
    g_hash_table_add (self->used_aliases, (gpointer) definition);
  return (MlattrSpan){ NULL };
}

static void
read_token (Finder *self)
{
  MlattrLexer *lexer = &self->lexer;
  MlattrSpan defined = { NULL };
  char c = *lexer->p;

  if (mlattr_is_word_start (c))
    {
      MlattrSpan word = mlattr_lexer_read_word (lexer);

      if (mlattr_span_is (word, "loc") && self->previous != '@')
        read_location (self, word);
    }
  else if (c == '"')
    lexer->p =
        g_hash_table_lookup (self->hex_ends, lexer->p) ?: mlattr_skip_string (lexer->p, lexer->end);
  else if (c == '#' || c == '!' || c == '%' || c == '^')
    defined = read_name (self);
  else if (*lexer->p++ == '=')
    defined = self->defined;

  self->defined = defined;
  self->previous = lexer->p[-1];
}

static void
drop_unused_aliases (Finder *self)
{
  for (guint i = 0; i < self->location_aliases->len; i++)
    {
      LocationAlias alias = g_array_index (self->location_aliases, LocationAlias, i);
      MlattrDebugSpan *debug =
          &g_array_index (self->debug_spans, MlattrDebugSpan, alias.debug_span);
      const char *earliest = alias.debug_span > 0 ? debug[-1].span.end : self->chunk->text.start;

      if (g_hash_table_contains (self->used_aliases,
                                 g_hash_table_lookup (self->chunk->aliases, &alias.name))
          || alias.name.start < earliest)
        continue;

      debug->span.start = alias.name.start;
      debug->needs_location = FALSE;
      debug->span.end = skip_line_break (debug->span.end, self->lexer.end);
    }
  g_array_set_size (self->location_aliases, 0);
}

static void
read_chunk (Finder *self)
{
  MlattrLexer *lexer = &self->lexer;

  *lexer = (MlattrLexer){ .p = self->chunk->text.start, .end = self->chunk->text.end };
  self->body_end = lexer->p;
  self->previous = '\n';
  while (lexer->p < lexer->end)
    {
      if (g_ascii_isspace (*lexer->p))
        lexer->p++;
      else if (read_diagnostic (self))
        continue;
      else if (*lexer->p == '/' && lexer->p + 1 < lexer->end && lexer->p[1] == '/'
               && lexer->p >= self->body_end)
        read_comment (self);
      else
        read_token (self);
    }
  drop_unused_aliases (self);
}

/* Maps the start of each string of hex data to its end. These strings are nearly all of a model,
 * and the scanner has found their ends already. */
static GHashTable *
list_hex_ends (const MlattrOutline *outline)
{
  GHashTable *ends = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < outline->literals->len; i++)
    {
      const MlattrLiteral *literal = &g_array_index (outline->literals, MlattrLiteral, i);

      if (literal->is_closed && literal->kind == MLATTR_LITERAL_DENSE
          && literal->text.end[-2] == '"')
        g_hash_table_insert (ends, (gpointer) literal->body, (gpointer) (literal->text.end - 1));
    }
  for (guint i = 0; i < outline->chunks->len; i++)
    {
      GPtrArray *blobs = ((MlattrChunk *) outline->chunks->pdata[i])->blobs;

      for (guint j = 0; j < blobs->len; j++)
        {
          MlattrSpan value = ((MlattrBlob *) blobs->pdata[j])->value;

          g_hash_table_insert (ends, (gpointer) (value.start - 1), (gpointer) (value.end + 1));
        }
    }
  return ends;
}

GArray *
mlattr_text_source_list_debug_info (MlattrTextSource *source)
{
  g_autoptr (GArray) location_aliases = g_array_new (FALSE, FALSE, sizeof (LocationAlias));
  g_autoptr (GHashTable) used_aliases = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) hex_ends = list_hex_ends (&source->outline);
  Finder self = {
    .hex_ends = hex_ends,
    .diagnostics = source->outline.diagnostics,
    .debug_spans = g_array_new (FALSE, FALSE, sizeof (MlattrDebugSpan)),
    .location_aliases = location_aliases,
    .used_aliases = used_aliases,
  };

  for (guint i = 0; i < source->outline.chunks->len; i++)
    {
      self.chunk = source->outline.chunks->pdata[i];
      read_chunk (&self);
    }
  return self.debug_spans;
}
