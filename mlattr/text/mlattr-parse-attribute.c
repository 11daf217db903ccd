/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/values/attributes/mlattr-attributes-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/types/mlattr-types-private.h>

static gpointer
parse_string (MlattrParser *self, const char *at)
{
  g_autoptr (MlattrStringAttr) string = mlattr_lexer_read_string (&self->lexer);

  if (string == NULL || !mlattr_lexer_accept (&self->lexer, ':'))
    return g_steal_pointer (&string);

  g_autoptr (MlattrType) type = mlattr_parse_type (self);
  return type != NULL ? mlattr_lexer_check_value (
             &self->lexer, at, mlattr_string_attr_with_type (string, type, &self->lexer.error))
                      : NULL;
}

static gpointer
parse_array (MlattrParser *self, const char *at)
{
  g_autoptr (GPtrArray) elements = mlattr_parse_list (self, ']', mlattr_parse_attribute);

  if (elements == NULL)
    return NULL;
  return mlattr_lexer_check_value (&self->lexer, at,
                                   mlattr_array_attr_new ((MlattrAttribute **) elements->pdata,
                                                          elements->len, &self->lexer.error));
}

gpointer
mlattr_parse_dictionary (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  gpointer name, value, dictionary = NULL;

  if (self->names == NULL)
    {
      self->names = g_ptr_array_new_full (1, g_object_unref);
      self->values = g_ptr_array_new_full (1, g_object_unref);
    }

  guint first_name = self->names->len, first_value = self->values->len;
  mlattr_lexer_expect (lexer, '{');
  while (mlattr_lexer_next_item (lexer, '}', self->names->len == first_name)
         && (name = mlattr_lexer_read_key (&self->lexer)) != NULL)
    {
      g_ptr_array_add (self->names, name);
      value = mlattr_lexer_accept (lexer, '=') ? mlattr_parse_attribute (self)
                                               : mlattr_unit_attr_new ();
      if (value != NULL)
        g_ptr_array_add (self->values, value);
    }

  guint count = self->names->len - first_name;
  if (lexer->error == NULL)
    dictionary = mlattr_lexer_check_value (
        lexer, at,
        mlattr_dictionary_attr_new ((MlattrStringAttr **) self->names->pdata + first_name, count,
                                    (MlattrAttribute **) self->values->pdata + first_value, count,
                                    &lexer->error));
  g_ptr_array_set_size (self->names, first_name);
  g_ptr_array_set_size (self->values, first_value);
  return dictionary;
}

MlattrStringAttr *
mlattr_parse_symbol_name (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;

  if (!mlattr_lexer_expect (lexer, '@'))
    return NULL;
  if (lexer->p < lexer->end && (mlattr_is_word_start (*lexer->p) || *lexer->p == '"'))
    return mlattr_lexer_read_key (lexer);

  mlattr_lexer_set_error (lexer, lexer->p, "expected a name or a string right after '@'");
  return NULL;
}

static gpointer
parse_symbol_ref (MlattrParser *self, const char *at)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new_with_free_func (g_object_unref);

  do
    {
      MlattrStringAttr *name = mlattr_parse_symbol_name (self);
      if (name == NULL)
        return NULL;
      g_ptr_array_add (path, name);
    }
  while (mlattr_lexer_accept_token (&self->lexer, "::"));

  return mlattr_lexer_check_value (&self->lexer, at,
                                   mlattr_symbol_ref_attr_new ((MlattrStringAttr **) path->pdata,
                                                               path->len, &self->lexer.error));
}

static gpointer
parse_strided (MlattrParser *self, const char *at)
{
  MlattrLexer *lexer = &self->lexer;
  gint64 strides[MLATTR_MAX_RANK], offset = 0;
  gsize rank = 0;

  if (!mlattr_lexer_expect (lexer, '<') || !mlattr_lexer_expect (lexer, '['))
    return NULL;
  while (mlattr_lexer_next_item (lexer, ']', rank == 0)
         && mlattr_lexer_check (lexer, at, mlattr_check_rank (rank + 1, &lexer->error)))
    mlattr_parse_extent (self, &strides[rank++]);

  if (lexer->error != NULL
      || (mlattr_lexer_accept (lexer, ',')
          && !(mlattr_lexer_expect_token (lexer, "offset") && mlattr_lexer_expect (lexer, ':')
               && mlattr_parse_extent (self, &offset)))
      || !mlattr_lexer_expect (lexer, '>'))
    return NULL;
  return mlattr_lexer_check_value (
      lexer, at, mlattr_strided_layout_attr_new (offset, strides, rank, &lexer->error));
}

static gpointer
parse_distinct (MlattrParser *self, const char *at)
{
  MlattrLexer *lexer = &self->lexer;
  guint64 number;

  if (!mlattr_lexer_expect (lexer, '[')
      || !mlattr_lexer_read_unsigned (lexer, G_MAXSIZE, "a number", &number)
      || !mlattr_lexer_expect (lexer, ']') || !mlattr_lexer_expect (lexer, '<'))
    return NULL;

  g_autoptr (MlattrAttribute) referenced =
      mlattr_lexer_peek (lexer) == '>' ? mlattr_unit_attr_new () : mlattr_parse_attribute (self);
  if (referenced == NULL || !mlattr_lexer_expect (lexer, '>'))
    return NULL;

  if (self->distinct == NULL)
    self->distinct = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);

  MlattrDistinctAttr *known = g_hash_table_lookup (self->distinct, GSIZE_TO_POINTER (number));
  if (known == NULL)
    {
      /* The attribute gets the number that the printer will give it, so that printed text parses to
       * an equal value. */
      known = mlattr_lexer_check_value (
          lexer, at,
          mlattr_distinct_attr_new (g_hash_table_size (self->distinct), referenced, &lexer->error));
      if (known == NULL)
        return NULL;
      g_hash_table_insert (self->distinct, GSIZE_TO_POINTER (number), known);
    }
  if (mlattr_equal (mlattr_distinct_attr_get_referenced (known), referenced))
    return g_object_ref (known);

  mlattr_lexer_set_error (
      lexer, at, "distinct[%" G_GUINT64_FORMAT "] stood for another attribute before", number);
  return NULL;
}

static gpointer
parse_type_attribute (MlattrParser *self, const char *at)
{
  g_autoptr (MlattrType) type = mlattr_parse_optional_type (self);

  if (type != NULL)
    return mlattr_lexer_check_value (&self->lexer, at,
                                     mlattr_type_attr_new (type, &self->lexer.error));

  mlattr_lexer_set_expected (&self->lexer, "an attribute");
  return NULL;
}

static gpointer
parse_any (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  char c = mlattr_lexer_peek (lexer);
  const char *at = lexer->p;

  if (c == '-' || g_ascii_isdigit (c))
    return mlattr_parse_number_attribute (self);
  if (c == '"')
    return parse_string (self, at);
  if (c == '{')
    return mlattr_parse_dictionary (self);
  if (c == '@')
    return parse_symbol_ref (self, at);
  if (c == '#')
    return mlattr_parse_extended (self);
  if (mlattr_lexer_accept (lexer, '['))
    return parse_array (self, at);

  MlattrSpan word = mlattr_lexer_read_word (lexer);
  if (mlattr_span_is (word, "true") || mlattr_span_is (word, "false"))
    return mlattr_bool_attr_new (c == 't');
  if (mlattr_span_is (word, "unit"))
    return mlattr_unit_attr_new ();
  if (mlattr_span_is (word, "dense"))
    return mlattr_parse_elements (self, MLATTR_LITERAL_DENSE);
  if (mlattr_span_is (word, "sparse"))
    return mlattr_parse_elements (self, MLATTR_LITERAL_SPARSE);
  if (mlattr_span_is (word, "dense_resource"))
    return mlattr_parse_elements (self, MLATTR_LITERAL_RESOURCE);
  if (mlattr_span_is (word, "array"))
    return mlattr_parse_dense_array (self);
  if (mlattr_span_is (word, "strided"))
    return parse_strided (self, at);
  if (mlattr_span_is (word, "affine_map"))
    return mlattr_parse_affine_map (self);
  if (mlattr_span_is (word, "affine_set"))
    return mlattr_parse_affine_set (self);
  if (mlattr_span_is (word, "distinct"))
    return parse_distinct (self, at);
  if (mlattr_span_is (word, "loc"))
    return mlattr_parse_location (self);

  lexer->p = at;
  return parse_type_attribute (self, at);
}

gpointer
mlattr_parse_attribute (MlattrParser *self)
{
  return mlattr_parse_nested (self, parse_any);
}
