/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parameter-name-private.h>

#include <mlattr/values/attributes/mlattr-number-attrs.h>

void
mlattr_parameter_name_clear (MlattrParameterName *self)
{
  g_clear_object (&self->scope);
  g_clear_object (&self->key);
}

static MlattrStringAttr *
read_name (MlattrLexer *lexer)
{
  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrStringAttr) name = mlattr_lexer_read_string (lexer);

  if (name == NULL
      || !mlattr_lexer_check (lexer, at,
                              mlattr_string_attr_get_value (name, &lexer->error) != NULL))
    return NULL;
  return g_steal_pointer (&name);
}

/* Leaves @size as it is if the options lack it. */
static gboolean
read_size (MlattrDictionaryAttr *options, const char *name, gint64 *size)
{
  MlattrAttribute *value = mlattr_dictionary_attr_lookup (options, name);

  if (value == NULL)
    return TRUE;
  if (!MLATTR_IS_INTEGER_ATTR (value))
    return FALSE;

  g_autoptr (GError) too_large = NULL;
  *size = mlattr_integer_attr_get_value (MLATTR_INTEGER_ATTR (value), &too_large);
  return too_large == NULL && *size >= 0;
}

static gboolean
parse_options (MlattrParser *parser, MlattrParameterName *reference)
{
  const char *at = mlattr_lexer_mark (&parser->lexer);
  g_autoptr (MlattrAttribute) options = mlattr_parse_attribute (parser);
  gint64 offset = -1;

  if (options == NULL)
    return FALSE;
  if (!MLATTR_IS_DICTIONARY_ATTR (options)
      || !read_size (MLATTR_DICTIONARY_ATTR (options), "offset", &offset)
      || !read_size (MLATTR_DICTIONARY_ATTR (options), "length", &reference->length))
    return mlattr_lexer_fail (&parser->lexer, at,
                              "expected a dictionary whose offset and length count bytes");

  reference->is_part = offset >= 0 || reference->length >= 0;
  reference->offset = MAX (offset, 0);
  return TRUE;
}

gboolean
mlattr_parse_parameter_name (MlattrParser *parser,
                             const MlattrLiteral *literal,
                             MlattrParameterName *reference)
{
  MlattrLexer *lexer = &parser->lexer;

  lexer->p = literal->body;
  *reference = (MlattrParameterName){
    .key = read_name (lexer),
    .is_lowered = mlattr_span_has_prefix (literal->text, "#stream"),
    .length = -1,
  };
  if (reference->key == NULL)
    return FALSE;

  if (mlattr_lexer_accept_token (lexer, "::"))
    {
      reference->scope = reference->key;
      reference->key = read_name (lexer);
    }
  else
    reference->scope = mlattr_string_attr_new ("");

  if (reference->key == NULL
      || (mlattr_lexer_accept (lexer, ',') && !parse_options (parser, reference)))
    return FALSE;
  return mlattr_lexer_expect (lexer, '>');
}

void
mlattr_print_parameter_name (MlattrPrinter *printer, const MlattrParameterName *reference)
{
  mlattr_print_text (printer, reference->is_lowered ? "#stream" : "#flow");
  mlattr_print_text (printer, ".parameter.named<");
  if (*mlattr_string_attr_get_value (reference->scope, NULL) != '\0')
    {
      mlattr_print_string (printer, reference->scope);
      mlattr_print_text (printer, "::");
    }
  mlattr_print_string (printer, reference->key);
  mlattr_print_text (printer, ">");
}
