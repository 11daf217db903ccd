/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parse-operation-private.h>

#include <mlattr/text/mlattr-memo-private.h>
#include <mlattr/text/mlattr-operation-text.h>
#include <mlattr/values/types/mlattr-list-types.h>

/* The structure of a file, and the generic form of operations. */

static MlattrOpenOperation *
get_innermost (MlattrOperationParser *self)
{
  return self->open->pdata[self->open->len - 1];
}

static MlattrOpenOperation *
push (MlattrOperationParser *self)
{
  MlattrOpenOperation *open = g_steal_pointer (&self->spare);

  if (open == NULL)
    {
      open = g_new0 (MlattrOpenOperation, 1);
      open->results = g_array_new (FALSE, FALSE, sizeof (MlattrValueName));
      open->operands = g_array_new (FALSE, FALSE, sizeof (MlattrValueName));
    }
  open->start = mlattr_lexer_mark (&self->parser.lexer);
  g_ptr_array_add (self->open, open);
  return open;
}

static void
open_operation_free (gpointer data)
{
  MlattrOpenOperation *open = data;

  g_clear_object (&open->operation);
  g_clear_pointer (&open->labels, g_hash_table_unref);
  g_array_unref (open->results);
  g_array_unref (open->operands);
  g_free (open);
}

static void
pop (MlattrOperationParser *self)
{
  MlattrOpenOperation *open = g_ptr_array_steal_index (self->open, self->open->len - 1);

  g_clear_pointer (&self->spare, open_operation_free);
  g_object_unref (open->operation);
  *open = (MlattrOpenOperation){
    .results = g_array_set_size (open->results, 0),
    .operands = g_array_set_size (open->operands, 0),
  };
  self->spare = open;
}

static gboolean
parse_result_names (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrValueName group;

  do
    {
      if (!mlattr_parse_value_name (self, &group))
        return FALSE;

      group.number = 1;
      if (mlattr_lexer_accept (lexer, ':')
          && !mlattr_lexer_read_unsigned (lexer, G_MAXINT, "a count of results", &group.number))
        return FALSE;
      if (group.number == 0)
        return mlattr_lexer_fail (lexer, group.name.end, "expected a count of 1 or more");
      g_array_append_val (open->results, group);
    }
  while (mlattr_lexer_accept (lexer, ','));
  return mlattr_lexer_expect (lexer, '=');
}

static gboolean
parse_successors (MlattrOperationParser *self,
                  MlattrOpenOperation *open,
                  MlattrOpenOperation *parent)
{
  GPtrArray *successors = g_ptr_array_new ();

  while (mlattr_lexer_next_item (&self->parser.lexer, ']', successors->len == 0))
    g_ptr_array_add (successors, mlattr_parse_label (self, parent));
  open->operation->successors = successors;
  return self->parser.lexer.error == NULL;
}

static gboolean
begin_region (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  mlattr_scope_open_region (self, open);
  return mlattr_lexer_expect (&self->parser.lexer, '{');
}

static gboolean
parse_properties (MlattrParser *parser, MlattrOperation *operation)
{
  if (mlattr_lexer_peek (&parser->lexer) == '{')
    operation->properties = mlattr_recall_dictionary (parser);
  else
    operation->properties = mlattr_parse_attribute (parser);
  return operation->properties != NULL && mlattr_lexer_expect (&parser->lexer, '>');
}

/* From after the name, up to the end of the properties or into the first region. */
static gboolean
parse_generic_head (MlattrOperationParser *self,
                    MlattrOpenOperation *open,
                    MlattrOpenOperation *parent)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (!mlattr_lexer_expect (lexer, '(') || !mlattr_parse_operands (self, open, ')')
      || (mlattr_lexer_accept (lexer, '[') && !parse_successors (self, open, parent)))
    return FALSE;
  if (mlattr_lexer_accept (lexer, '<') && !parse_properties (&self->parser, open->operation))
    return FALSE;
  return !mlattr_lexer_accept (lexer, '(') || begin_region (self, open);
}

static gboolean
parse_generic_tail (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;
  gsize n_operands, n_results;

  if ((mlattr_lexer_peek (lexer) == '{'
       && (open->operation->attributes = mlattr_recall_dictionary (&self->parser)) == NULL)
      || !mlattr_lexer_expect (lexer, ':'))
    return FALSE;

  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrType) type = mlattr_recall_function_type (&self->parser);

  if (!MLATTR_IS_FUNCTION_TYPE (type))
    return mlattr_lexer_fail (lexer, at, "expected a function type");

  MlattrType **operands =
      mlattr_function_type_get_inputs (MLATTR_FUNCTION_TYPE (type), &n_operands);
  MlattrType **results = mlattr_function_type_get_results (MLATTR_FUNCTION_TYPE (type), &n_results);
  return mlattr_scope_link (self, open, operands, n_operands, results, n_results);
}

static gboolean
end_operation (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  if (!open->is_custom && !parse_generic_tail (self, open))
    return FALSE;
  if (mlattr_lexer_accept_token (&self->parser.lexer, "loc"))
    {
      g_autoptr (MlattrLocation) location = mlattr_parse_location (&self->parser);

      if (location == NULL)
        return FALSE;
      g_set_object (&open->operation->location, location);
    }

  pop (self);
  return TRUE;
}

static MlattrStringAttr *
read_custom_name (MlattrLexer *lexer, MlattrCustomParseFunc *parse)
{
  MlattrSpan word = mlattr_lexer_read_word (lexer);
  const char *name;

  if ((*parse = mlattr_find_custom_parser (word, &name)) != NULL)
    return mlattr_string_attr_new (name);

  g_autofree char *quoted = mlattr_quote (word.start, mlattr_span_length (word));
  if (word.start == word.end)
    mlattr_lexer_set_expected (lexer, "an operation");
  else
    mlattr_lexer_check (
        lexer, word.start,
        mlattr_fail (&lexer->error, UNSUPPORTED,
                     "operation %s is in a custom form that only its dialect can parse; convert "
                     "the file with mlir-opt --mlir-print-op-generic",
                     quoted));
  return NULL;
}

static gboolean
parse_custom (MlattrOperationParser *self, MlattrOpenOperation *open, MlattrCustomParseFunc parse)
{
  g_auto (MlattrEntries) entries = mlattr_entries_new ();
  MlattrLexer *lexer = &self->parser.lexer;

  open->is_custom = TRUE;
  return parse (self, open, &entries)
         && mlattr_lexer_check (lexer, open->start,
                                mlattr_entries_apply (&entries, open->operation, &lexer->error));
}

static gboolean
begin_operation (MlattrOperationParser *self, MlattrOpenOperation *parent)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrOpenOperation *open = push (self);
  MlattrCustomParseFunc parse = NULL;

  if (mlattr_lexer_peek (lexer) == '%' && !parse_result_names (self, open))
    return FALSE;

  g_autoptr (MlattrStringAttr) name = mlattr_lexer_peek (lexer) == '"'
                                          ? mlattr_recall_string (&self->parser)
                                          : read_custom_name (lexer, &parse);
  if (name == NULL
      || (open->operation = mlattr_lexer_made (lexer, open->start,
                                               mlattr_operation_new_empty (name, &lexer->error)))
             == NULL)
    return FALSE;

  if (parent->block == NULL)
    parent->block = mlattr_region_add_block (parent->region, NULL);
  mlattr_block_attach_operation (parent->block, open->operation);

  return (parse != NULL ? parse_custom (self, open, parse)
                        : parse_generic_head (self, open, parent))
         && (open->region != NULL || end_operation (self, open));
}

static gboolean
parse_argument (MlattrOperationParser *self, MlattrBlock *block)
{
  MlattrValueName name;
  g_autoptr (MlattrType) type =
      mlattr_parse_value_name (self, &name) && mlattr_lexer_expect (&self->parser.lexer, ':')
          ? mlattr_parse_type (&self->parser)
          : NULL;

  return type != NULL && mlattr_scope_add_argument (self, block, name, type);
}

static gboolean
begin_block (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;
  const char *at = lexer->p;

  if (open->block != NULL && open->block->position == 0 && open->block->operations == NULL
      && open->is_custom)
    return mlattr_lexer_fail (lexer, at, "the arguments of the entry block are named already");
  if ((open->block = mlattr_parse_label (self, open)) == NULL)
    return FALSE;
  if (open->block->region != NULL)
    return mlattr_lexer_fail (lexer, at, "the block is defined twice");

  mlattr_region_attach_block (open->region, open->block);
  if (mlattr_lexer_accept (lexer, '('))
    while (mlattr_lexer_next_item (lexer, ')', open->block->arguments == NULL))
      parse_argument (self, open->block);
  return lexer->error == NULL && mlattr_lexer_expect (lexer, ':');
}

static gboolean
end_region (MlattrOperationParser *self, MlattrOpenOperation *open)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (open->is_custom && open->block == NULL)
    mlattr_region_add_block (open->region, NULL);
  if (!mlattr_scope_close_region (self, open))
    return FALSE;
  if (open->is_custom)
    return end_operation (self, open);
  return mlattr_lexer_accept (lexer, ',')
             ? begin_region (self, open)
             : mlattr_lexer_expect (lexer, ')') && end_operation (self, open);
}

/* Uses of aliases and resources find their definitions through the outline. */
static gboolean
parse_top_level (MlattrOperationParser *self, MlattrOpenOperation *file)
{
  MlattrLexer *lexer = &self->parser.lexer;
  char c = mlattr_lexer_peek (lexer);

  if (c == '#' || c == '!')
    return mlattr_parse_alias_definition (&self->parser);
  if (!mlattr_lexer_accept_token (lexer, "{-#"))
    {
      if (self->first_chunk == NULL)
        self->first_chunk = self->parser.chunk;
      self->has_several_chunks |= self->parser.chunk != self->first_chunk;
      return begin_operation (self, file);
    }

  g_auto (MlattrLexer) skipper = *lexer;
  mlattr_scan_resources (&skipper, NULL, &(guint64){ 0 });
  lexer->p = skipper.p;
  return TRUE;
}

static gboolean
parse_next (MlattrOperationParser *self)
{
  MlattrOpenOperation *open = get_innermost (self);
  MlattrLexer *lexer = &self->parser.lexer;

  if (self->open->len == 1)
    return parse_top_level (self, open);
  if (mlattr_lexer_accept (lexer, '}'))
    return end_region (self, open);
  return mlattr_lexer_peek (lexer) == '^' ? begin_block (self, open) : begin_operation (self, open);
}

static MlattrOperation *
choose_root (MlattrOperationParser *self, MlattrOpenOperation *file, const MlattrOutline *outline)
{
  GPtrArray *operations = file->block->operations;
  MlattrOperation *root;

  if (mlattr_list_length (operations) == 1
      && mlattr_operation_is (operations->pdata[0], "builtin.module"))
    root = mlattr_block_take_only_operation (file->block);
  else
    root = g_object_ref (file->operation);

  for (guint i = 0; i < outline->chunks->len; i++)
    if (((MlattrChunk *) outline->chunks->pdata[i])->has_foreign_resources)
      root->obstacle = MLATTR_FOREIGN_RESOURCES;
  if (self->has_several_chunks)
    root->obstacle = MLATTR_SEVERAL_CHUNKS;
  return root;
}

static gboolean
parse_file (MlattrOperationParser *self, MlattrOpenOperation *file, const MlattrOutline *outline)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrChunk **chunk = (MlattrChunk **) outline->chunks->pdata;

  while (mlattr_lexer_mark (lexer) < lexer->end || self->open->len > 1)
    {
      while (lexer->p < lexer->end && lexer->p >= (*chunk)->text.end)
        chunk++;
      self->parser.chunk = *chunk;
      if (!parse_next (self))
        return FALSE;
    }
  return mlattr_scope_close_region (self, file) && mlattr_scope_check_complete (self);
}

MlattrOperation *
mlattr_parse_operations (GBytes *text,
                         const MlattrOutline *outline,
                         GArray *replacements,
                         GError **error)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new_with_free_func (open_operation_free);
  MlattrOperationParser self = { .open = open };

  mlattr_parser_init (&self.parser, g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  self.parser.replacements = replacements;
  self.parser.memo = mlattr_memo_new ();
  mlattr_scope_init (&self);

  MlattrOpenOperation *file = push (&self);
  file->operation = mlattr_operation_new ("builtin.module", NULL, 0, NULL, 0, NULL, NULL, NULL);
  mlattr_scope_open_region (&self, file);
  file->block = mlattr_region_add_block (file->region, NULL);

  MlattrOperation *root =
      parse_file (&self, file, outline) ? choose_root (&self, file, outline) : NULL;

  mlattr_lexer_finish (&self.parser.lexer, error);
  g_clear_pointer (&self.spare, open_operation_free);
  mlattr_scope_clear (&self);
  mlattr_memo_free (self.parser.memo);
  mlattr_parser_clear (&self.parser);
  return root;
}

/**
 * mlattr_operation_parse:
 * @text: the text of an MLIR file
 * @error: return location for a #GError
 *
 * Parses operations in the generic form, and in the custom forms of `module`, `func.func`,
 * `return`, `arith.constant`, `memref.alloc`, `memref.global`, `memref.get_global` and
 * `memref.subview`. Unless the text is one module, its operations are put in a new one, as MLIR
 * does.
 *
 * Names and types of values are checked. The rules of each dialect are not.
 *
 * Returns: (transfer full): the module
 */
MlattrOperation *
mlattr_operation_parse (const char *text, GError **error)
{
  g_return_val_if_fail (text != NULL, NULL);

  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));
  g_auto (MlattrOutline) outline = { 0 };

  return mlattr_scan_text (&outline, bytes, NULL, error)
             ? mlattr_parse_operations (bytes, &outline, NULL, error)
             : NULL;
}
