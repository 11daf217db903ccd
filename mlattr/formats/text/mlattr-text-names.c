/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-names-private.h>

typedef MlattrStringAttr *(*ReadFunc) (MlattrLexer *lexer);

void
mlattr_offer_string (MlattrChosenName *self, MlattrNameOrigin origin, MlattrStringAttr *string)
{
  gsize length;

  if (string == NULL)
    return;

  const guint8 *text = mlattr_string_attr_get_data (string, &length);
  mlattr_offer_name (self, origin, text, length);
}

/* Returns NULL for a string that a line number follows, since that is the name of a file. */
static MlattrStringAttr *
read_location_name (MlattrLexer *lexer)
{
  g_autoptr (MlattrStringAttr) name = mlattr_lexer_read_string (lexer);

  return mlattr_lexer_peek (lexer) != ':' ? g_steal_pointer (&name) : NULL;
}

static MlattrStringAttr *
read_once (MlattrTextSource *self, GHashTable *seen, const char *at, ReadFunc read)
{
  gpointer name = NULL;

  if (at == NULL || g_hash_table_lookup_extended (seen, at, NULL, &name))
    return name;

  g_auto (MlattrLexer) lexer = mlattr_text_source_peek_at (self, at);
  name = read (&lexer);
  if (name != NULL)
    g_ptr_array_add (self->kept, name);
  g_hash_table_insert (seen, (gpointer) at, name);
  return name;
}

/* MLIR's printer generates `%0`, `%cst` and `%cst_3`, which say nothing of a constant. */
static gboolean
is_generated (MlattrSpan name)
{
  if (mlattr_span_is (name, "cst"))
    return TRUE;
  if (mlattr_span_length (name) > 4 && memcmp (name.start, "cst_", 4) == 0)
    name.start += 4;
  while (name.start < name.end && g_ascii_isdigit (*name.start))
    name.start++;
  return name.start == name.end;
}

static void
offer_variable (MlattrTextSource *self, const char *at, MlattrChosenName *chosen)
{
  MlattrLexer lexer = mlattr_text_source_peek_at (self, at);
  MlattrSpan name = mlattr_lexer_read_name (&lexer);

  name.start++;
  if (!is_generated (name))
    mlattr_offer_name (chosen, MLATTR_NAMED_BY_VARIABLE, name.start, mlattr_span_length (name));
}

/* Returns the start of `"name"` or `"name"(…)` in the literal's location, which may be behind an
 * alias, or NULL. */
static const char *
find_location_name (MlattrTextSource *self, const MlattrLiteral *literal)
{
  const MlattrChunk *chunk = self->outline.chunks->pdata[literal->chunk];
  MlattrLexer lexer = mlattr_text_source_peek_at (self, literal->location);

  if (!mlattr_lexer_accept (&lexer, '('))
    return NULL;

  if (mlattr_lexer_peek (&lexer) == '#')
    {
      MlattrSpan alias = mlattr_lexer_read_name (&lexer);

      lexer.p = g_hash_table_lookup (chunk->aliases, &alias);
      if (lexer.p == NULL || !mlattr_lexer_accept_token (&lexer, "loc")
          || !mlattr_lexer_accept (&lexer, '('))
        return NULL;
    }
  return mlattr_lexer_peek (&lexer) == '"' ? lexer.p : NULL;
}

void
mlattr_text_source_offer_names (MlattrTextSource *self,
                                const MlattrLiteral *literal,
                                GHashTable *seen,
                                MlattrChosenName *chosen)
{
  mlattr_offer_string (chosen, MLATTR_NAMED_BY_SYMBOL,
                       read_once (self, seen, literal->symbol, mlattr_lexer_read_symbol));
  if (literal->variable != NULL)
    offer_variable (self, literal->variable, chosen);
  if (literal->location != NULL && chosen->origin == MLATTR_NAMED_BY_NOTHING)
    mlattr_offer_string (
        chosen, MLATTR_NAMED_BY_LOCATION,
        read_once (self, seen, find_location_name (self, literal), read_location_name));
}
