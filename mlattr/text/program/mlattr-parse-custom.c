/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-text-file-private.h>

#include <mlattr/ir/mlattr-schema-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* This file parses the custom forms that mlattr knows. mlattr-print-custom.c writes them. */

/* Takes ownership of @value, which is NULL if parsing it failed. */
static gboolean
take (MlattrCustomParser *self, const char *name, gpointer value)
{
  mlattr_entries_take (&self->entries, name, value);
  return value != NULL;
}

static gboolean
take_type (MlattrCustomParser *self, const char *name, MlattrType *type)
{
  MlattrLexer *lexer = &self->parser->lexer;

  return type != NULL
         && take (self, name,
                  mlattr_lexer_check_value (lexer, lexer->p,
                                            mlattr_type_attr_new (type, &lexer->error)));
}

static gboolean
take_symbol_reference (MlattrCustomParser *self, const char *key)
{
  MlattrLexer *lexer = &self->parser->lexer;
  g_autoptr (MlattrStringAttr) name = mlattr_parse_symbol_name (self->parser);

  return name != NULL
         && take (self, key,
                  mlattr_lexer_check_value (lexer, lexer->p,
                                            mlattr_symbol_ref_attr_new (&name, 1, &lexer->error)));
}

static gboolean
starts_dictionary (MlattrLexer lexer)
{
  return mlattr_lexer_peek (&lexer) == '{' && !mlattr_lexer_accept_token (&lexer, "{-#");
}

static gboolean
parse_entries (MlattrCustomParser *self)
{
  g_autoptr (MlattrDictionaryAttr) dictionary = mlattr_parse_dictionary (self->parser);

  if (dictionary != NULL)
    mlattr_entries_add_all (&self->entries, dictionary);
  return dictionary != NULL;
}

static gboolean
parse_optional_entries (MlattrCustomParser *self)
{
  return !starts_dictionary (self->parser->lexer) || parse_entries (self);
}

static gboolean
parse_keyword_entries (MlattrCustomParser *self)
{
  return !mlattr_lexer_accept_token (&self->parser->lexer, "attributes") || parse_entries (self);
}

/* Parses @separator and the ranked memref type after it. */
static MlattrType *
parse_memref_type (MlattrCustomParser *self, const char *separator)
{
  MlattrLexer *lexer = &self->parser->lexer;

  if (!mlattr_lexer_expect_token (lexer, separator))
    return NULL;

  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrType) type = mlattr_parse_type (self->parser);
  return MLATTR_IS_MEMREF_TYPE (type)
                 || mlattr_lexer_fail (lexer, at, "expected a ranked memref type")
             ? g_steal_pointer (&type)
             : NULL;
}

static gboolean
parse_value_name (MlattrLexer *lexer)
{
  return (mlattr_lexer_peek (lexer) == '%'
          && mlattr_span_length (mlattr_lexer_read_name (lexer)) > 1)
         || mlattr_lexer_expected (lexer, "a value such as '%0'");
}

/* The reader has linked the operands already, so they are only counted here. */
static gboolean
parse_operand (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  self->n_operands++;
  if (!parse_value_name (lexer))
    return FALSE;
  return lexer->p == lexer->end || *lexer->p != '#' || !mlattr_lexer_accept (lexer, '#')
         || mlattr_lexer_read_unsigned (lexer, G_MAXINT, "the number of a result", &(guint64){ 0 });
}

static gboolean
parse_operands (MlattrCustomParser *self, char closing)
{
  for (gboolean is_first = TRUE; mlattr_lexer_next_item (&self->parser->lexer, closing, is_first);
       is_first = FALSE)
    parse_operand (self);
  return self->parser->lexer.error == NULL;
}

static gboolean
set_result (MlattrCustomParser *self, MlattrType *type)
{
  g_set_object (&self->result, type);
  return type != NULL;
}

static gboolean
parse_module (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  return (mlattr_lexer_peek (lexer) != '@'
          || take (self, "sym_name", mlattr_parse_symbol_name (self->parser)))
         && parse_keyword_entries (self)
         && (mlattr_lexer_peek (lexer) == '{' || mlattr_lexer_expected (lexer, "'{'"));
}

/* These are the arguments or the results of a function. */
typedef struct
{
  GPtrArray *types;
  GPtrArray *dictionaries;
  gboolean has_attributes;
} Parameters;

static Parameters
parameters_new (void)
{
  return (Parameters){ g_ptr_array_new_with_free_func (g_object_unref),
                       g_ptr_array_new_with_free_func (g_object_unref) };
}

static void
parameters_clear (Parameters *self)
{
  g_ptr_array_unref (self->types);
  g_ptr_array_unref (self->dictionaries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parameters, parameters_clear)

static MlattrType *
parse_parameter (MlattrParser *parser, Parameters *list, gboolean may_have_attributes)
{
  g_autoptr (MlattrType) type = mlattr_parse_type (parser);
  MlattrDictionaryAttr *dictionary =
      type != NULL && may_have_attributes && mlattr_lexer_peek (&parser->lexer) == '{'
          ? mlattr_parse_dictionary (parser)
          : mlattr_dictionary_attr_new (NULL, 0, NULL, 0, NULL);

  if (dictionary != NULL)
    g_ptr_array_add (list->dictionaries, dictionary);
  if (type == NULL || dictionary == NULL)
    return NULL;

  list->has_attributes |= mlattr_dictionary_attr_get_n_entries (dictionary) > 0;
  g_ptr_array_add (list->types, g_object_ref (type));
  return type;
}

static gboolean
parse_arguments (MlattrCustomParser *self, Parameters *list)
{
  MlattrLexer *lexer = &self->parser->lexer;
  gboolean are_named = mlattr_lexer_expect (lexer, '(') && mlattr_lexer_peek (lexer) == '%';

  while (mlattr_lexer_next_item (lexer, ')', list->types->len == 0))
    {
      if (are_named && !(parse_value_name (lexer) && mlattr_lexer_expect (lexer, ':')))
        return FALSE;
      if (parse_parameter (self->parser, list, TRUE) != NULL
          && mlattr_lexer_accept_token (lexer, "loc"))
        mlattr_unref_if_set (mlattr_parse_location (self->parser));
    }
  return lexer->error == NULL;
}

static gboolean
parse_results (MlattrParser *parser, Parameters *list)
{
  if (!mlattr_lexer_accept (&parser->lexer, '('))
    return parse_parameter (parser, list, FALSE) != NULL;

  while (mlattr_lexer_next_item (&parser->lexer, ')', list->types->len == 0))
    parse_parameter (parser, list, TRUE);
  return parser->lexer.error == NULL;
}

static gboolean
take_attributes (MlattrCustomParser *self, const char *name, Parameters *list)
{
  MlattrLexer *lexer = &self->parser->lexer;

  return !list->has_attributes
         || take (self, name,
                  mlattr_lexer_check_value (
                      lexer, lexer->p,
                      mlattr_array_attr_new ((MlattrAttribute **) list->dictionaries->pdata,
                                             list->dictionaries->len, &lexer->error)));
}

gboolean
mlattr_parse_signature (MlattrCustomParser *self)
{
  g_auto (Parameters) inputs = parameters_new (), results = parameters_new ();
  MlattrLexer *lexer = &self->parser->lexer;

  if (!parse_arguments (self, &inputs)
      || (mlattr_lexer_accept_token (lexer, "->") && !parse_results (self->parser, &results)))
    return FALSE;

  g_autoptr (MlattrType) type = mlattr_lexer_check_value (
      lexer, lexer->p,
      mlattr_function_type_new ((MlattrType **) inputs.types->pdata, inputs.types->len,
                                (MlattrType **) results.types->pdata, results.types->len,
                                &lexer->error));
  return take_type (self, "function_type", type) && take_attributes (self, "arg_attrs", &inputs)
         && take_attributes (self, "res_attrs", &results);
}

static gboolean
parse_function (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;
  const char *visibility = mlattr_lexer_accept_token (lexer, "private")  ? "private"
                           : mlattr_lexer_accept_token (lexer, "public") ? "public"
                           : mlattr_lexer_accept_token (lexer, "nested") ? "nested"
                                                                         : NULL;

  mlattr_entries_take (&self->entries, "sym_visibility",
                       visibility != NULL ? mlattr_string_attr_new (visibility) : NULL);
  return take (self, "sym_name", mlattr_parse_symbol_name (self->parser))
         && mlattr_parse_signature (self) && parse_keyword_entries (self);
}

static gboolean
parse_return (MlattrCustomParser *self)
{
  g_autoptr (GPtrArray) types = g_ptr_array_new_with_free_func (mlattr_unref_if_set);
  MlattrLexer *lexer = &self->parser->lexer;

  if (!parse_optional_entries (self)
      || (mlattr_lexer_mark (lexer) < self->end && *lexer->p == '%' && !parse_operands (self, ':')))
    return FALSE;

  while (lexer->error == NULL && types->len < self->n_operands
         && (types->len == 0 || mlattr_lexer_expect (lexer, ',')))
    g_ptr_array_add (types, mlattr_parse_type (self->parser));
  return lexer->error == NULL;
}

/* The reader has found the types of the results already. */
static gboolean
parse_call (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  if (!take_symbol_reference (self, "callee") || !mlattr_lexer_expect (lexer, '(')
      || !parse_operands (self, ')') || !parse_optional_entries (self)
      || !mlattr_lexer_expect (lexer, ':'))
    return FALSE;

  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrType) type = mlattr_parse_type (self->parser);
  return type != NULL
         && (MLATTR_IS_FUNCTION_TYPE (type)
             || mlattr_lexer_fail (lexer, at, "expected a function type"));
}

static gboolean
parse_constant (MlattrCustomParser *self)
{
  if (!parse_optional_entries (self))
    return FALSE;

  const char *at = mlattr_lexer_mark (&self->parser->lexer);
  MlattrAttribute *value = mlattr_parse_attribute (self->parser);

  if (!take (self, "value", value))
    return FALSE;
  if (mlattr_attribute_get_value_type (value) == NULL)
    return mlattr_lexer_fail (&self->parser->lexer, at, "expected an attribute that has a type");
  return set_result (self, mlattr_attribute_get_value_type (value));
}

static gboolean
parse_alloc (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  if (!mlattr_lexer_expect (lexer, '(') || !parse_operands (self, ')'))
    return FALSE;

  gint32 n_sizes = self->n_operands;
  if ((mlattr_lexer_accept (lexer, '[') && !parse_operands (self, ']'))
      || !parse_optional_entries (self))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  mlattr_entries_take (&self->entries, MLATTR_SEGMENT_SIZES,
                       mlattr_make_segments ((gint32[]){ n_sizes, self->n_operands - n_sizes }, 2));
  return set_result (self, type);
}

static gpointer
parse_initial_value (MlattrParser *parser, MlattrType *memref)
{
  static const char *const keywords[] = { [MLATTR_LITERAL_DENSE] = "dense",
                                          [MLATTR_LITERAL_SPARSE] = "sparse",
                                          [MLATTR_LITERAL_RESOURCE] = "dense_resource" };
  MlattrLexer *lexer = &parser->lexer;

  for (MlattrLiteralKind kind = 0; kind < G_N_ELEMENTS (keywords); kind++)
    if (mlattr_lexer_accept_token (lexer, keywords[kind]))
      {
        g_autoptr (MlattrShapedType) type = mlattr_lexer_check_value (
            lexer, lexer->p, mlattr_tensor_like (MLATTR_SHAPED_TYPE (memref), &lexer->error));
        return type != NULL && mlattr_lexer_expect (lexer, '<')
                   ? mlattr_parse_elements_body (parser, kind, type)
                   : NULL;
      }
  return mlattr_lexer_accept_token (lexer, "uninitialized") ? mlattr_unit_attr_new ()
                                                            : mlattr_parse_attribute (parser);
}

static gboolean
parse_global (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  if (mlattr_lexer_peek (lexer) == '"'
      && !take (self, "sym_visibility", mlattr_lexer_read_string (lexer)))
    return FALSE;
  if (mlattr_lexer_accept_token (lexer, "constant"))
    mlattr_entries_take (&self->entries, "constant", mlattr_unit_attr_new ());
  if (!take (self, "sym_name", mlattr_parse_symbol_name (self->parser)))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  return take_type (self, "type", type)
         && (!mlattr_lexer_accept (lexer, '=')
             || take (self, "initial_value", parse_initial_value (self->parser, type)))
         && parse_optional_entries (self);
}

static gboolean
parse_get_global (MlattrCustomParser *self)
{
  if (!take_symbol_reference (self, "name"))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  return type != NULL && parse_optional_entries (self) && set_result (self, type);
}

/* Parses a list in brackets whose items are numbers or values. */
static MlattrDenseArrayAttr *
parse_mixed_list (MlattrCustomParser *self)
{
  MlattrLexer *lexer = &self->parser->lexer;
  gint64 extents[MLATTR_MAX_RANK];
  gsize count = 0;

  mlattr_lexer_expect (lexer, '[');
  for (; mlattr_lexer_next_item (lexer, ']', count == 0)
         && mlattr_lexer_check (lexer, lexer->p, mlattr_check_rank (count + 1, &lexer->error));
       count++)
    {
      extents[count] = MLATTR_DYNAMIC;
      if (mlattr_lexer_peek (lexer) == '%' || mlattr_lexer_peek (lexer) == '?')
        parse_operand (self);
      else
        mlattr_parse_extent (self->parser, &extents[count]);
    }
  return lexer->error == NULL ? mlattr_make_extents (extents, count) : NULL;
}

static gboolean
parse_subview (MlattrCustomParser *self)
{
  gint32 segments[4] = { 1 };

  if (!parse_operand (self))
    return FALSE;

  for (int list = 0; list < 3; list++)
    {
      guint n_before = self->n_operands;

      if (!take (self, mlattr_subview_list_names[list], parse_mixed_list (self)))
        return FALSE;
      segments[1 + list] = self->n_operands - n_before;
    }
  mlattr_entries_take (&self->entries, MLATTR_SEGMENT_SIZES,
                       mlattr_make_segments (segments, G_N_ELEMENTS (segments)));

  g_autoptr (MlattrType) source =
      parse_optional_entries (self) ? parse_memref_type (self, ":") : NULL;
  g_autoptr (MlattrType) result = source != NULL ? parse_memref_type (self, "to") : NULL;
  return set_result (self, result);
}

MlattrCustomParseFunc
mlattr_find_custom_parser (const char *name)
{
  static const struct
  {
    const char *name;
    MlattrCustomParseFunc parse;
  } forms[] = {
    { "builtin.module", parse_module },
    { "func.func", parse_function },
    { "func.return", parse_return },
    { "arith.constant", parse_constant },
    { "memref.alloc", parse_alloc },
    { "memref.global", parse_global },
    { "memref.get_global", parse_get_global },
    { "memref.subview", parse_subview },
    { "func.call", parse_call },
    { "stablehlo.constant", parse_constant },
    { "util.func", parse_function },
    { "util.return", parse_return },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (g_str_equal (name, forms[i].name))
      return forms[i].parse;
  return NULL;
}
