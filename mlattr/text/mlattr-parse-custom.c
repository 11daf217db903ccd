/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parse-operation-private.h>

#include <mlattr/ir/mlattr-schema-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* The custom forms that mlattr knows. mlattr-print-custom.c writes them. */

/* Takes @value, which is NULL if parsing it failed. */
static gboolean
take (MlattrEntries *entries, const char *name, gpointer value)
{
  mlattr_entries_take (entries, name, value);
  return value != NULL;
}

static gboolean
take_type (MlattrOperationParser *self, MlattrEntries *entries, const char *name, MlattrType *type)
{
  MlattrLexer *lexer = &self->parser.lexer;

  return type != NULL
         && take (entries, name,
                  mlattr_lexer_made (lexer, lexer->p, mlattr_type_attr_new (type, &lexer->error)));
}

static gboolean
starts_dictionary (MlattrLexer lexer)
{
  return mlattr_lexer_peek (&lexer) == '{' && !mlattr_lexer_accept_token (&lexer, "{-#");
}

static gboolean
parse_entries (MlattrOperationParser *self, MlattrEntries *entries)
{
  g_autoptr (MlattrDictionaryAttr) dictionary = mlattr_parse_dictionary (&self->parser);

  if (dictionary != NULL)
    mlattr_entries_add_all (entries, dictionary);
  return dictionary != NULL;
}

static gboolean
parse_optional_entries (MlattrOperationParser *self, MlattrEntries *entries)
{
  return !starts_dictionary (self->parser.lexer) || parse_entries (self, entries);
}

static gboolean
parse_keyword_entries (MlattrOperationParser *self, MlattrEntries *entries)
{
  return !mlattr_lexer_accept_token (&self->parser.lexer, "attributes")
         || parse_entries (self, entries);
}

/* @separator, and the ranked memref type after it. */
static MlattrType *
parse_memref_type (MlattrOperationParser *self, const char *separator)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (!mlattr_lexer_expect_token (lexer, separator))
    return NULL;

  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrType) type = mlattr_parse_type (&self->parser);
  return MLATTR_IS_MEMREF_TYPE (type)
                 || mlattr_lexer_fail (lexer, at, "expected a ranked memref type")
             ? g_steal_pointer (&type)
             : NULL;
}

/* Links an operation whose operands are all indices, except for a first one of type @first. */
static gboolean
link_indices (MlattrOperationParser *self,
              MlattrOpenOperation *open,
              MlattrType *first,
              MlattrType *result)
{
  g_autoptr (MlattrIndexType) index = mlattr_index_type_new ();
  g_autofree MlattrType **types = g_new (MlattrType *, open->operands->len);

  for (guint i = 0; i < open->operands->len; i++)
    types[i] = i == 0 && first != NULL ? first : MLATTR_TYPE (index);
  return mlattr_scope_link (self, open, types, open->operands->len, &result, result != NULL);
}

static gboolean
parse_module (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  MlattrLexer *lexer = &self->parser.lexer;

  mlattr_scope_open_region (self, open);
  return link_indices (self, open, NULL, NULL)
         && (mlattr_lexer_peek (lexer) != '@'
             || take (entries, "sym_name", mlattr_parse_symbol_name (&self->parser)))
         && parse_keyword_entries (self, entries) && mlattr_lexer_expect (lexer, '{');
}

/* The arguments or the results of a function. */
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

/* Named arguments are those of the entry block. */
static gboolean
parse_arguments (MlattrOperationParser *self, MlattrOpenOperation *open, Parameters *list)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrValueName name;

  if (mlattr_lexer_expect (lexer, '(') && mlattr_lexer_peek (lexer) == '%')
    open->block = mlattr_region_add_block (open->region, NULL);

  while (mlattr_lexer_next_item (lexer, ')', list->types->len == 0))
    {
      if (open->block != NULL
          && !(mlattr_parse_value_name (self, &name) && mlattr_lexer_expect (lexer, ':')))
        return FALSE;

      MlattrType *type = parse_parameter (&self->parser, list, TRUE);
      if (type != NULL && open->block != NULL)
        mlattr_scope_add_argument (self, open->block, name, type);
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
take_attributes (MlattrLexer *lexer, MlattrEntries *entries, const char *name, Parameters *list)
{
  return !list->has_attributes
         || take (entries, name,
                  mlattr_lexer_made (
                      lexer, lexer->p,
                      mlattr_array_attr_new ((MlattrAttribute **) list->dictionaries->pdata,
                                             list->dictionaries->len, &lexer->error)));
}

static gboolean
parse_signature (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  g_auto (Parameters) inputs = parameters_new (), results = parameters_new ();
  MlattrLexer *lexer = &self->parser.lexer;

  if (!parse_arguments (self, open, &inputs)
      || (mlattr_lexer_accept_token (lexer, "->") && !parse_results (&self->parser, &results)))
    return FALSE;

  g_autoptr (MlattrType) type = mlattr_lexer_made (
      lexer, open->start,
      mlattr_function_type_new ((MlattrType **) inputs.types->pdata, inputs.types->len,
                                (MlattrType **) results.types->pdata, results.types->len,
                                &lexer->error));
  return take_type (self, entries, "function_type", type)
         && take_attributes (lexer, entries, "arg_attrs", &inputs)
         && take_attributes (lexer, entries, "res_attrs", &results);
}

static gboolean
parse_function (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  MlattrLexer *lexer = &self->parser.lexer;
  const char *visibility = mlattr_lexer_accept_token (lexer, "private")  ? "private"
                           : mlattr_lexer_accept_token (lexer, "public") ? "public"
                           : mlattr_lexer_accept_token (lexer, "nested") ? "nested"
                                                                         : NULL;

  mlattr_entries_take (entries, "sym_visibility",
                       visibility != NULL ? mlattr_string_attr_new (visibility) : NULL);
  mlattr_scope_open_region (self, open);
  if (!link_indices (self, open, NULL, NULL)
      || !take (entries, "sym_name", mlattr_parse_symbol_name (&self->parser))
      || !parse_signature (self, open, entries) || !parse_keyword_entries (self, entries))
    return FALSE;
  if (starts_dictionary (*lexer))
    return mlattr_lexer_expect (lexer, '{');

  /* A declaration may name its arguments, yet has no block. */
  mlattr_scope_close_region (self, open);
  mlattr_list_abandon (&open->operation->regions);
  return mlattr_operation_add_region (open->operation, NULL) != NULL;
}

static gboolean
parse_return (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  g_autoptr (GPtrArray) types = g_ptr_array_new_with_free_func (mlattr_unref_if_set);
  MlattrLexer *lexer = &self->parser.lexer;

  if (!parse_optional_entries (self, entries)
      || (mlattr_lexer_peek (lexer) == '%' && !mlattr_parse_operands (self, open, ':')))
    return FALSE;

  while (lexer->error == NULL && types->len < open->operands->len
         && (types->len == 0 || mlattr_lexer_expect (lexer, ',')))
    g_ptr_array_add (types, mlattr_parse_type (&self->parser));
  return lexer->error == NULL
         && mlattr_scope_link (self, open, (MlattrType **) types->pdata, types->len, NULL, 0);
}

static gboolean
parse_constant (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  if (!parse_optional_entries (self, entries))
    return FALSE;

  const char *at = mlattr_lexer_mark (&self->parser.lexer);
  MlattrAttribute *value = mlattr_parse_attribute (&self->parser);

  if (!take (entries, "value", value))
    return FALSE;
  if (mlattr_attribute_get_value_type (value) == NULL)
    return mlattr_lexer_fail (&self->parser.lexer, at, "expected an attribute that has a type");
  return link_indices (self, open, NULL, mlattr_attribute_get_value_type (value));
}

static gboolean
parse_alloc (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (!mlattr_lexer_expect (lexer, '(') || !mlattr_parse_operands (self, open, ')'))
    return FALSE;

  gint32 n_sizes = open->operands->len;
  if ((mlattr_lexer_accept (lexer, '[') && !mlattr_parse_operands (self, open, ']'))
      || !parse_optional_entries (self, entries))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  mlattr_entries_take (
      entries, MLATTR_SEGMENT_SIZES,
      mlattr_make_segments ((gint32[]){ n_sizes, open->operands->len - n_sizes }, 2));
  return type != NULL && link_indices (self, open, NULL, type);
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
        g_autoptr (MlattrShapedType) type = mlattr_lexer_made (
            lexer, lexer->p, mlattr_tensor_like (MLATTR_SHAPED_TYPE (memref), &lexer->error));
        return type != NULL && mlattr_lexer_expect (lexer, '<')
                   ? mlattr_parse_elements_body (parser, kind, type)
                   : NULL;
      }
  return mlattr_lexer_accept_token (lexer, "uninitialized") ? mlattr_unit_attr_new ()
                                                            : mlattr_parse_attribute (parser);
}

static gboolean
parse_global (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (mlattr_lexer_peek (lexer) == '"'
      && !take (entries, "sym_visibility", mlattr_lexer_read_string (lexer)))
    return FALSE;
  if (mlattr_lexer_accept_token (lexer, "constant"))
    mlattr_entries_take (entries, "constant", mlattr_unit_attr_new ());
  if (!take (entries, "sym_name", mlattr_parse_symbol_name (&self->parser)))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  return take_type (self, entries, "type", type)
         && (!mlattr_lexer_accept (lexer, '=')
             || take (entries, "initial_value", parse_initial_value (&self->parser, type)))
         && parse_optional_entries (self, entries) && link_indices (self, open, NULL, NULL);
}

static gboolean
parse_get_global (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  MlattrLexer *lexer = &self->parser.lexer;
  g_autoptr (MlattrStringAttr) name = mlattr_parse_symbol_name (&self->parser);

  if (name == NULL
      || !take (entries, "name",
                mlattr_lexer_made (lexer, open->start,
                                   mlattr_symbol_ref_attr_new (&name, 1, &lexer->error))))
    return FALSE;

  g_autoptr (MlattrType) type = parse_memref_type (self, ":");
  return type != NULL && parse_optional_entries (self, entries)
         && link_indices (self, open, NULL, type);
}

/* Numbers and values, in brackets. */
static MlattrDenseArrayAttr *
parse_mixed_list (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;
  gint64 extents[MLATTR_MAX_RANK];
  gsize count = 0;

  mlattr_lexer_expect (lexer, '[');
  for (; mlattr_lexer_next_item (lexer, ']', count == 0)
         && mlattr_lexer_check (lexer, lexer->p, mlattr_check_rank (count + 1, &lexer->error));
       count++)
    {
      extents[count] = MLATTR_DYNAMIC;
      if (mlattr_lexer_peek (lexer) == '%' || mlattr_lexer_peek (lexer) == '?')
        mlattr_parse_operand (self, open);
      else
        mlattr_parse_extent (&self->parser, &extents[count]);
    }
  return lexer->error == NULL ? mlattr_make_extents (extents, count) : NULL;
}

static gboolean
parse_subview (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrEntries *entries)
{
  gint32 segments[4] = { 1 };

  if (!mlattr_parse_operand (self, open))
    return FALSE;

  for (int list = 0; list < 3; list++)
    {
      guint n_before = open->operands->len;

      if (!take (entries, mlattr_subview_list_names[list], parse_mixed_list (self, open)))
        return FALSE;
      segments[1 + list] = open->operands->len - n_before;
    }
  mlattr_entries_take (entries, MLATTR_SEGMENT_SIZES,
                       mlattr_make_segments (segments, G_N_ELEMENTS (segments)));

  g_autoptr (MlattrType) source =
      parse_optional_entries (self, entries) ? parse_memref_type (self, ":") : NULL;
  g_autoptr (MlattrType) result = source != NULL ? parse_memref_type (self, "to") : NULL;
  return result != NULL && link_indices (self, open, source, result);
}

MlattrCustomParseFunc
mlattr_find_custom_parser (MlattrSpan word, const char **name)
{
  static const struct
  {
    const char *name;
    MlattrCustomParseFunc parse;
    const char *short_name;
  } forms[] = {
    { "builtin.module", parse_module, "module" },
    { "func.func", parse_function },
    { "func.return", parse_return, "return" },
    { "arith.constant", parse_constant },
    { "memref.alloc", parse_alloc },
    { "memref.global", parse_global },
    { "memref.get_global", parse_get_global },
    { "memref.subview", parse_subview },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (mlattr_span_is (word, forms[i].name)
        || (forms[i].short_name != NULL && mlattr_span_is (word, forms[i].short_name)))
      {
        *name = forms[i].name;
        return forms[i].parse;
      }
  return NULL;
}
