/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

static gpointer parse_bare (MlattrParser *self);

static gpointer
parse_inner (MlattrParser *self)
{
  return mlattr_parse_nested (self, parse_bare);
}

static gpointer
parse_call_site (MlattrParser *self, const char *at)
{
  MlattrLexer *lexer = &self->lexer;
  g_autoptr (MlattrLocation) callee = mlattr_lexer_expect (lexer, '(') ? parse_inner (self) : NULL;
  g_autoptr (MlattrLocation) caller =
      callee != NULL && mlattr_lexer_expect_token (lexer, "at") ? parse_inner (self) : NULL;

  if (caller == NULL || !mlattr_lexer_expect (lexer, ')'))
    return NULL;
  return mlattr_lexer_check_value (lexer, at,
                                   mlattr_call_site_loc_new (callee, caller, &lexer->error));
}

static gpointer
parse_fused (MlattrParser *self, const char *at)
{
  MlattrLexer *lexer = &self->lexer;
  g_autoptr (MlattrAttribute) metadata = NULL;

  if (mlattr_lexer_accept (lexer, '<')
      && ((metadata = mlattr_parse_attribute (self)) == NULL || !mlattr_lexer_expect (lexer, '>')))
    return NULL;

  g_autoptr (GPtrArray) members =
      mlattr_lexer_expect (lexer, '[') ? mlattr_parse_list (self, ']', parse_inner) : NULL;
  if (members == NULL)
    return NULL;
  return mlattr_lexer_check_value (lexer, at,
                                   mlattr_location_fuse ((MlattrLocation **) members->pdata,
                                                         members->len, metadata, &lexer->error));
}

/* Parses `line`, `line:column`, `line:column to :column` or `line:column to line:column`. */
static gpointer
parse_range (MlattrLexer *lexer, MlattrStringAttr *filename)
{
  guint64 line, column = 0;

  if (!mlattr_lexer_read_unsigned (lexer, G_MAXUINT, "a line", &line))
    return NULL;

  gboolean has_column = mlattr_lexer_accept (lexer, ':');
  if (has_column && !mlattr_lexer_read_unsigned (lexer, G_MAXUINT, "a column", &column))
    return NULL;

  guint64 end_line = line, end_column = column;
  if (has_column && mlattr_lexer_accept_token (lexer, "to")
      && ((mlattr_lexer_peek (lexer) != ':'
           && !mlattr_lexer_read_unsigned (lexer, G_MAXUINT, "a line", &end_line))
          || !mlattr_lexer_expect (lexer, ':')
          || !mlattr_lexer_read_unsigned (lexer, G_MAXUINT, "a column", &end_column)))
    return NULL;

  return mlattr_file_line_col_loc_new_range (filename, line, column, end_line, end_column, NULL);
}

static gpointer
parse_named (MlattrParser *self, const char *at)
{
  MlattrLexer *lexer = &self->lexer;
  g_autoptr (MlattrStringAttr) name = mlattr_lexer_read_string (lexer);
  g_autoptr (MlattrLocation) child = NULL;

  if (name == NULL)
    return NULL;
  if (mlattr_lexer_accept (lexer, ':'))
    return parse_range (lexer, name);
  if (mlattr_lexer_accept (lexer, '(')
      && ((child = parse_inner (self)) == NULL || !mlattr_lexer_expect (lexer, ')')))
    return NULL;
  return mlattr_lexer_check_value (lexer, at, mlattr_name_loc_new (name, child, &lexer->error));
}

static gpointer
parse_alias (MlattrParser *self, const char *at)
{
  g_autoptr (MlattrAttribute) value = mlattr_parse_extended (self);

  if (value == NULL
      || !mlattr_lexer_check (
          &self->lexer, at,
          MLATTR_IS_LOCATION (value)
              || mlattr_refuse (value, "is not a location", &self->lexer.error)))
    return NULL;
  return g_steal_pointer (&value);
}

static gpointer
parse_bare (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);

  if (mlattr_lexer_peek (lexer) == '"')
    return parse_named (self, at);
  if (mlattr_lexer_peek (lexer) == '#')
    return parse_alias (self, at);
  if (mlattr_lexer_accept_token (lexer, "unknown"))
    return mlattr_unknown_loc_new ();
  if (mlattr_lexer_accept_token (lexer, "callsite"))
    return parse_call_site (self, at);
  if (mlattr_lexer_accept_token (lexer, "fused"))
    return parse_fused (self, at);

  mlattr_lexer_set_expected (lexer, "a location");
  return NULL;
}

gpointer
mlattr_parse_location (MlattrParser *self)
{
  g_autoptr (MlattrLocation) location =
      mlattr_lexer_expect (&self->lexer, '(') ? parse_bare (self) : NULL;

  return location != NULL && mlattr_lexer_expect (&self->lexer, ')') ? g_steal_pointer (&location)
                                                                     : NULL;
}
