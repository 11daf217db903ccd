/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/document/mlattr-signatures-private.h>

#include <mlattr/bytecode/mlattr-container-attributes-private.h>
#include <mlattr/bytecode/mlattr-properties-private.h>
#include <mlattr/formats/bytecode/mlattr-bytecode-source-private.h>
#include <mlattr/formats/text/mlattr-text-source-private.h>
#include <mlattr/ir/mlattr-traits-private.h>
#include <mlattr/values/attributes/mlattr-simple-attrs.h>
#include <mlattr/values/types/mlattr-list-types.h>

#define TYPE_ATTRIBUTE "function_type"

void
mlattr_signature_clear (MlattrSignature *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_object (&self->type);
}

static gboolean
is_function (const MlattrProgramOperation *operation)
{
  return operation->symbol != NULL && mlattr_is_function_name (operation->name);
}

/* Takes @type. */
static void
add_signature (GArray *signatures, const MlattrProgramOperation *function, gpointer type)
{
  MlattrSignature signature = { .name = g_strdup (function->symbol), .type = type };

  g_array_append_val (signatures, signature);
}

/* Bytecode */

static guint
find_type_attribute (const MlattrContainer *container, const MlattrOperationRecord *record)
{
  MlattrProperties properties;
  MlattrContainerAttrIter iter;
  MlattrRange name;

  if (record->properties.at.start != NULL
      && mlattr_read_properties (container, record, &properties))
    for (guint i = 0; i < properties.n_values; i++)
      if (g_strcmp0 (properties.values[i].name, TYPE_ATTRIBUTE) == 0
          && properties.values[i].reference.at.start != NULL)
        return properties.values[i].reference.index;

  if (record->dictionary.at.start != NULL
      && mlattr_container_attr_iter_init (&iter, container, record->dictionary.index)
      && iter.is_dictionary)
    while (mlattr_container_attr_iter_next (&iter))
      if (mlattr_container_peek_string (container, iter.name, &name)
          && mlattr_range_is (name, TYPE_ATTRIBUTE))
        return iter.link.reference.index;
  return MLATTR_NO_INDEX;
}

static MlattrType *
decode_type (MlattrDecoder *decoder, const MlattrOperationRecord *record)
{
  g_autoptr (GError) damage = NULL;
  MlattrCursor cursor =
      mlattr_container_read (decoder->container, decoder->container->header, &damage);
  MlattrTypeAttr *attribute = mlattr_decoder_get (
      decoder, &cursor, find_type_attribute (decoder->container, record), MLATTR_TYPE_TYPE_ATTR);

  return attribute != NULL ? g_object_ref (mlattr_type_attr_get_value (attribute)) : NULL;
}

static void
list_in_bytecode (const MlattrContainer *container, MlattrProgram *program, GArray *signatures)
{
  g_autoptr (GError) damage = NULL;
  g_auto (MlattrDecoder) decoder;
  g_auto (MlattrWalker) walker;
  guint index = 0;

  mlattr_decoder_init (&decoder, container);
  mlattr_walker_init (&walker, container, &damage);
  for (MlattrStep step; (step = mlattr_walker_next (&walker)) != MLATTR_STEP_DONE;)
    {
      if (step != MLATTR_STEP_OPERATION)
        continue;

      const MlattrProgramOperation *operation = mlattr_program_get_operation (program, index++);
      if (is_function (operation))
        add_signature (signatures, operation, decode_type (&decoder, &walker.operation));
    }
}

/* Text */

/* Moves to the next word or `(` that is in no string, and reads it. Empty at @end. */
static MlattrSpan
read_landmark (MlattrLexer *lexer, const char *end)
{
  for (const char *at; (at = mlattr_lexer_mark (lexer)) < end;)
    {
      if (mlattr_is_word_start (*at))
        return mlattr_lexer_read_word (lexer);

      if (*at == '"')
        lexer->p = mlattr_find_string_end (at, lexer->end);
      lexer->p = MIN (lexer->p + 1, lexer->end);
      if (*at == '(')
        return (MlattrSpan){ at, lexer->p };
    }
  return (MlattrSpan){ end, end };
}

static gboolean
skip_past (MlattrLexer *lexer, const char *landmark, const char *end)
{
  for (MlattrSpan found; mlattr_span_length (found = read_landmark (lexer, end)) > 0;)
    if (mlattr_span_is (found, landmark))
      return TRUE;
  return FALSE;
}

/* `%name: type {attributes} loc(…)`, where all but the type is optional. */
static gpointer
parse_parameter (MlattrParser *parser)
{
  MlattrLexer *lexer = &parser->lexer;

  if (mlattr_lexer_peek (lexer) == '%')
    {
      mlattr_lexer_read_name (lexer);
      mlattr_lexer_accept (lexer, ':');
    }

  g_autoptr (MlattrType) type = mlattr_parse_type (parser);
  if (type != NULL && mlattr_lexer_peek (lexer) == '{')
    mlattr_unref_if_set (mlattr_parse_dictionary (parser));
  if (type != NULL && mlattr_lexer_accept_token (lexer, "loc"))
    mlattr_unref_if_set (mlattr_parse_location (parser));
  return lexer->error == NULL ? g_steal_pointer (&type) : NULL;
}

static GPtrArray *
parse_results (MlattrParser *parser)
{
  if (!mlattr_lexer_accept_token (&parser->lexer, "->"))
    return g_ptr_array_new ();
  if (mlattr_lexer_accept (&parser->lexer, '('))
    return mlattr_parse_list (parser, ')', parse_parameter);
  return mlattr_parse_result_types (parser);
}

/* From after the `(`. */
static gpointer
parse_signature (MlattrParser *parser)
{
  g_autoptr (GPtrArray) inputs = mlattr_parse_list (parser, ')', parse_parameter);
  g_autoptr (GPtrArray) results = inputs != NULL ? parse_results (parser) : NULL;

  if (results == NULL)
    return NULL;
  return mlattr_function_type_new ((MlattrType **) inputs->pdata, inputs->len,
                                   (MlattrType **) results->pdata, results->len, NULL);
}

static gpointer
parse_type_attribute (MlattrParser *parser, const char *end)
{
  if (!skip_past (&parser->lexer, TYPE_ATTRIBUTE, end)
      || !mlattr_lexer_accept (&parser->lexer, '='))
    return NULL;

  if (mlattr_lexer_accept_token (&parser->lexer, "#vhlo.type_v1"))
    mlattr_lexer_accept (&parser->lexer, '<');
  return mlattr_parse_type (parser);
}

/* Where an operation starts, or the text ends after the last. */
static const char *
find_start (MlattrProgram *program, const MlattrLexer *lexer, guint index)
{
  if (index == program->operations->len)
    return lexer->end;
  return lexer->start + mlattr_program_get_operation (program, index)->start;
}

static gpointer
parse_function_type (MlattrParser *parser, MlattrProgram *program, guint index)
{
  MlattrLexer *lexer = &parser->lexer;
  const char *end = find_start (program, lexer, index + 1);

  lexer->p = find_start (program, lexer, index);
  if (mlattr_lexer_peek (lexer) != '"')
    return skip_past (lexer, "(", end) ? parse_signature (parser) : NULL;

  gpointer type = parse_type_attribute (parser, end);
  if (type != NULL || lexer->error != NULL)
    return type;

  /* Before MLIR had properties, the attribute came after the body. */
  guint last = index;
  while (last + 1 < program->operations->len
         && mlattr_program_get_operation (program, last + 1)->function == index)
    last++;
  lexer->p = find_start (program, lexer, last);
  return parse_type_attribute (parser, find_start (program, lexer, last + 1));
}

static void
list_in_text (MlattrTextSource *source, MlattrProgram *program, GArray *signatures)
{
  g_auto (MlattrParser) parser = { 0 };

  for (guint i = 0; i < program->operations->len; i++)
    {
      const MlattrProgramOperation *operation = mlattr_program_get_operation (program, i);

      if (!is_function (operation))
        continue;

      if (parser.chunk != source->outline.chunks->pdata[operation->chunk])
        {
          mlattr_parser_clear (&parser);
          parser = (MlattrParser){ .chunk = source->outline.chunks->pdata[operation->chunk] };
        }
      mlattr_lexer_clear (&parser.lexer);
      parser.lexer = mlattr_text_source_peek_at (source, NULL);
      add_signature (signatures, operation, parse_function_type (&parser, program, i));
    }
}

void
mlattr_source_list_signatures (MlattrSource *source, GArray *signatures)
{
  MlattrProgram *program = mlattr_source_get_program (source);

  if (mlattr_source_is_text (source))
    list_in_text ((MlattrTextSource *) source, program, signatures);
  else if (mlattr_source_is_bytecode (source))
    list_in_bytecode (&((MlattrBytecodeSource *) source)->container, program, signatures);
}
