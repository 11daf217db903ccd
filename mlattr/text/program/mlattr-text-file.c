/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/program/mlattr-text-file-private.h>

#include <mlattr/text/program/mlattr-print-operation-private.h>
#include <mlattr/values/types/mlattr-tensor-types.h>

static void
forget_parsed (MlattrTextFile *self)
{
  self->parsed_operation = MLATTR_NO_INDEX;
  g_clear_object (&self->parsed_properties);
  g_clear_object (&self->parsed_attributes);
  g_clear_object (&self->parsed_result);
}

static void
file_clear (MlattrProgramFile *file)
{
  MlattrTextFile *self = (MlattrTextFile *) file;

  forget_parsed (self);
  mlattr_parser_clear (&self->parser);
  g_array_unref (self->operations);
  g_array_unref (self->values);
  g_array_unref (self->uses);
  g_array_unref (self->blocks);
  g_array_unref (self->regions);
  g_array_unref (self->entries);
  g_array_unref (self->aliases);
  g_array_unref (self->type_checks);
  g_array_unref (self->stray_tokens);
  g_clear_pointer (&self->replacements, g_array_unref);
  g_bytes_unref (self->bytes);
}

/* Entries */

MlattrParser *
mlattr_text_file_start_parser (MlattrTextFile *self, guint chunk_index, const char *at)
{
  MlattrParser *parser = &self->parser;

  parser->chunk = self->outline->chunks->pdata[chunk_index];
  parser->replacements = self->replacements;

  /* In a file with unclosed brackets, each operation could be scanned to the end of the file. So a
   * reader without data keeps one limit for all operations. */
  if (!parser->omits_data || !self->outline->has_broken_body)
    parser->n_skipped = 0;
  parser->lexer = mlattr_outline_lex_at (self->outline, at);

  /* A reader without data expects some failures, and counting lines for each would be slow. */
  if (parser->omits_data)
    parser->lexer.anchor_line = 0;
  return parser;
}

static gpointer
parse_span (MlattrTextFile *self,
            const MlattrEntryText *entry,
            MlattrParseFunc parse,
            GError **error)
{
  MlattrParser *parser = mlattr_text_file_start_parser (
      self, mlattr_text_file_get_operation (self, entry->operation)->chunk, entry->text.start);
  g_autoptr (GObject) value = parse (parser);

  if (value != NULL && parser->lexer.p < entry->text.end)
    mlattr_lexer_set_expected (&parser->lexer, "the end of the type or attribute");
  return mlattr_lexer_finish (&parser->lexer, error) ? g_steal_pointer (&value) : NULL;
}

static gpointer
derive_type (MlattrType *type, MlattrEntryKind kind)
{
  gsize rank;

  if (kind == MLATTR_ENTRY_ELEMENT_TYPE && MLATTR_IS_COMPLEX_TYPE (type))
    return g_object_ref (mlattr_complex_type_get_element_type (MLATTR_COMPLEX_TYPE (type)));
  if (kind == MLATTR_ENTRY_ELEMENT_TYPE)
    return MLATTR_IS_SHAPED_TYPE (type)
               ? g_object_ref (mlattr_shaped_type_get_element_type (MLATTR_SHAPED_TYPE (type)))
               : NULL;

  g_autoptr (MlattrType) i1 =
      MLATTR_TYPE (mlattr_integer_type_new (1, MLATTR_SIGNEDNESS_SIGNLESS, NULL));
  if (!MLATTR_IS_SHAPED_TYPE (type))
    return g_steal_pointer (&i1);
  if (MLATTR_IS_UNRANKED_TENSOR_TYPE (type))
    return mlattr_unranked_tensor_type_new (i1, NULL);

  const gint64 *shape = mlattr_shaped_type_get_shape (MLATTR_SHAPED_TYPE (type), &rank);
  if (MLATTR_IS_RANKED_TENSOR_TYPE (type))
    return mlattr_ranked_tensor_type_new (
        shape, rank, i1, mlattr_ranked_tensor_type_get_encoding (MLATTR_RANKED_TENSOR_TYPE (type)),
        NULL);
  if (MLATTR_IS_VECTOR_TYPE (type) && !mlattr_vector_type_is_scalable (MLATTR_VECTOR_TYPE (type)))
    return mlattr_vector_type_new (shape, rank, i1, NULL, 0, NULL);
  return NULL;
}

static void
custom_parser_clear (MlattrCustomParser *self)
{
  mlattr_entries_clear (&self->entries);
  g_clear_object (&self->result);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (MlattrCustomParser, custom_parser_clear)

static MlattrCustomParser
start_custom_parser (MlattrTextFile *self, guint operation)
{
  const MlattrOperationText *text = mlattr_text_file_get_operation (self, operation);

  return (MlattrCustomParser){ .parser = mlattr_text_file_start_parser (self, text->chunk,
                                                                        text->name.end),
                               .end = text->end,
                               .entries = mlattr_entries_new () };
}

/* The entry's `text` is the operation's full name, which ends in a NUL. */
static gboolean
parse_custom (MlattrTextFile *self, const MlattrEntryText *entry, GError **error)
{
  const MlattrOperationText *text = mlattr_text_file_get_operation (self, entry->operation);
  g_auto (MlattrCustomParser) custom = start_custom_parser (self, entry->operation);
  MlattrLexer *lexer = &custom.parser->lexer;

  forget_parsed (self);
  if (mlattr_find_custom_parser (entry->text.start) (&custom)
      && mlattr_lexer_mark (lexer) < text->end && *lexer->p != '{'
      && !mlattr_lexer_accept_token (lexer, "loc"))
    mlattr_lexer_set_expected (lexer, "an operation");
  if (lexer->error == NULL)
    mlattr_lexer_check (lexer, text->start,
                        mlattr_entries_split (&custom.entries, entry->text.start,
                                              &self->parsed_properties, &self->parsed_attributes,
                                              &lexer->error));
  if (!mlattr_lexer_finish (lexer, error))
    return FALSE;

  self->parsed_result = g_steal_pointer (&custom.result);
  self->parsed_operation = entry->operation;
  return TRUE;
}

/* The entry's `text` starts at the signature, or at the string that names the operator. */
static gpointer
parse_single_property (MlattrTextFile *self, const MlattrEntryText *entry)
{
  g_auto (MlattrCustomParser) custom = start_custom_parser (self, entry->operation);
  MlattrLexer *lexer = &custom.parser->lexer;

  lexer->p = entry->text.start;
  lexer->anchor_line = 0;
  if (entry->kind == MLATTR_ENTRY_FUNCTION_TYPE)
    mlattr_parse_signature (&custom);
  else
    mlattr_entries_take (&custom.entries, "name", mlattr_lexer_read_string (lexer));
  return mlattr_lexer_finish (lexer, NULL) ? mlattr_entries_to_dictionary (&custom.entries, NULL)
                                           : NULL;
}

static gpointer
file_read (MlattrProgramFile *file, guint id, GType class, GError **error)
{
  MlattrTextFile *self = (MlattrTextFile *) file;
  const MlattrEntryText *entry = mlattr_text_file_get_entry (self, id);
  g_autoptr (MlattrType) type = NULL;

  switch (entry->kind)
    {
    case MLATTR_ENTRY_TYPE:
      return parse_span (self, entry, mlattr_parse_type, error);
    case MLATTR_ENTRY_ATTRIBUTE:
      return parse_span (self, entry, mlattr_parse_attribute, error);
    case MLATTR_ENTRY_LOCATION:
      return parse_span (self, entry, mlattr_parse_location, error);
    case MLATTR_ENTRY_FIXED_TYPE:
      return mlattr_parse_whole (entry->text.start, mlattr_span_length (entry->text),
                                 mlattr_parse_type, error);
    case MLATTR_ENTRY_ELEMENT_TYPE:
    case MLATTR_ENTRY_BOOL_TYPE:
      type = parse_span (self, entry, mlattr_parse_type, error);
      return type != NULL ? derive_type (type, entry->kind) : NULL;
    case MLATTR_ENTRY_FUNCTION_TYPE:
    case MLATTR_ENTRY_OPERATOR:
      return parse_single_property (self, entry);
    case MLATTR_ENTRY_CUSTOM_PROPERTIES:
    case MLATTR_ENTRY_CUSTOM_ATTRIBUTES:
    case MLATTR_ENTRY_CUSTOM_RESULT:
      break;
    }

  if (self->parsed_operation != entry->operation && !parse_custom (self, entry, error))
    return NULL;

  gpointer value = self->parsed_result;
  if (entry->kind == MLATTR_ENTRY_CUSTOM_PROPERTIES)
    value = self->parsed_properties;
  else if (entry->kind == MLATTR_ENTRY_CUSTOM_ATTRIBUTES)
    value = self->parsed_attributes;
  return value != NULL ? g_object_ref (value) : NULL;
}

/* Checks */

gboolean
mlattr_text_file_refuse_syntax (const MlattrTextFile *self, guint operation, GError **error)
{
  MlattrSpan name = mlattr_text_file_get_operation (self, operation)->name;
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));
  MlattrLexer lexer = mlattr_outline_lex_at (self->outline, name.start);

  mlattr_lexer_check (&lexer, name.start,
                      mlattr_fail (&lexer.error, UNSUPPORTED,
                                   "operation %s is in a custom form that only its dialect can "
                                   "parse; convert the file with mlir-opt --mlir-print-op-generic",
                                   quoted));
  return mlattr_lexer_finish (&lexer, error);
}

static gboolean
file_check_readable (const MlattrProgram *program, guint operation, GError **error)
{
  return mlattr_text_file_get_operation (mlattr_program_get_text_file (program), operation)->syntax
             != MLATTR_SYNTAX_OPAQUE
         || mlattr_fail (error, UNSUPPORTED,
                         "it is in a custom form that only its dialect can parse; convert the file "
                         "with mlir-opt --mlir-print-op-generic");
}

static gboolean
check_type (const MlattrProgram *program, const MlattrTypeCheck *check, GError **error)
{
  MlattrTextFile *self = mlattr_program_get_text_file (program);
  GError *failure = NULL;
  MlattrType *used = mlattr_program_read (program, check->used_type, MLATTR_TYPE_TYPE, &failure);
  MlattrType *defined = mlattr_program_read (program, check->defined_type, MLATTR_TYPE_TYPE,
                                             failure == NULL ? &failure : NULL);

  if (used == NULL || defined == NULL || mlattr_equal (used, defined))
    return mlattr_pass_error (failure, error);

  MlattrSpan name = g_array_index (self->uses, MlattrSpan, check->use);
  MlattrLexer lexer = mlattr_outline_lex_at (self->outline, name.start);
  g_autofree char *quoted = mlattr_quote (name.start, mlattr_span_length (name));
  g_autofree char *here = mlattr_describe (used), *before = mlattr_describe (defined);
  mlattr_lexer_set_error (&lexer, name.start, "%s has the type %s here and %s where it is defined",
                          quoted, here, before);
  return mlattr_lexer_finish (&lexer, error);
}

static gboolean
file_check_valid (const MlattrProgram *program, GError **error)
{
  GArray *checks = mlattr_program_get_text_file (program)->type_checks;

  for (guint i = 0; i < checks->len; i++)
    if (!check_type (program, &g_array_index (checks, MlattrTypeCheck, i), error))
      return FALSE;
  return TRUE;
}

static gboolean
has_opaque_operation (const MlattrProgram *program, guint root)
{
  for (MlattrWalk walk = mlattr_walk_new (program, root); mlattr_walk_next_operation (&walk);)
    if (mlattr_program_is_from_file (program, walk.operation)
        && !file_check_readable (program, walk.operation, NULL))
      return TRUE;
  return FALSE;
}

static gboolean
file_print (MlattrProgram *program,
            guint operation,
            const MlattrPrintOptions *options,
            MlattrSink *sink,
            GError **error)
{
  if (options->keeps_custom_syntax && has_opaque_operation (program, operation))
    return program->origin->write (program->origin->data, program, operation, sink, error);
  return mlattr_print_program (program, operation, NULL, options, sink, error);
}

static guint
file_get_chunk (const MlattrProgramFile *file, guint operation)
{
  return mlattr_text_file_get_operation ((const MlattrTextFile *) file, operation)->chunk;
}

MlattrTextFile *
mlattr_text_file_new (GBytes *text, const MlattrOutline *outline)
{
  static const MlattrProgramFileClass text_class = {
    .is_text = TRUE,
    .clear = file_clear,
    .read = file_read,
    .check_readable = file_check_readable,
    .get_chunk = file_get_chunk,
    .check_valid = file_check_valid,
    .print = file_print,
  };
  MlattrTextFile *self = mlattr_program_file_new (&text_class, sizeof *self);

  self->bytes = g_bytes_ref (text);
  self->outline = outline;
  self->operations = g_array_new (FALSE, FALSE, sizeof (MlattrOperationText));
  self->values = g_array_new (FALSE, TRUE, sizeof (MlattrValueText));
  self->uses = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  self->blocks = g_array_new (FALSE, TRUE, sizeof (MlattrBlockText));
  self->regions = g_array_new (FALSE, TRUE, sizeof (MlattrRegionText));
  self->entries = g_array_new (FALSE, FALSE, sizeof (MlattrEntryText));
  self->aliases = g_array_new (FALSE, FALSE, sizeof (MlattrAliasText));
  self->type_checks = g_array_new (FALSE, FALSE, sizeof (MlattrTypeCheck));
  self->stray_tokens = g_array_new (FALSE, FALSE, sizeof (MlattrSpan));
  self->parsed_operation = MLATTR_NO_INDEX;
  return self;
}

MlattrTextFile *
mlattr_text_file_share_without_data (const MlattrTextFile *self)
{
  MlattrTextFile *shared = mlattr_text_file_new (self->bytes, self->outline);

  g_array_unref (shared->operations);
  g_array_unref (shared->entries);
  shared->operations = g_array_ref (self->operations);
  shared->entries = g_array_ref (self->entries);
  shared->parser.omits_data = TRUE;
  return shared;
}
