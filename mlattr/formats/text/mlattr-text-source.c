/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-source-private.h>

#include <mlattr/revision/mlattr-parameter-edits-private.h>
#include <mlattr/revision/mlattr-revision-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>

static void
start_parser (MlattrParser *parser, MlattrTextSource *self, const MlattrLiteral *literal)
{
  *parser = (MlattrParser){
    .lexer = mlattr_outline_lex_at (&self->outline, literal->body),
    .chunk = self->outline.chunks->pdata[literal->chunk],
  };
  parser->lexer.anchor = literal->text.start;
  parser->lexer.anchor_line = literal->line;
  parser->lexer.line_start = literal->line_start;
}

static void
source_clear (MlattrSource *source)
{
  MlattrTextSource *self = (MlattrTextSource *) source;

  mlattr_outline_clear (&self->outline);
  g_free (self->record_of_literal);
  g_ptr_array_unref (self->kept);
  g_hash_table_unref (self->keys);
  g_hash_table_unref (self->faults);
}

static gboolean
source_check (MlattrSource *source, guint index, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  GError *fault = g_hash_table_lookup (self->faults, GUINT_TO_POINTER (index));

  if (fault == NULL)
    return TRUE;

  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  g_auto (MlattrParser) parser;
  start_parser (&parser, self, literal);
  parser.lexer.error = g_error_copy (fault);
  mlattr_lexer_place_error (&parser.lexer, literal->text.start);
  return mlattr_lexer_finish (&parser.lexer, error);
}

static MlattrElementsAttr *
decode_placeholder (MlattrShapedType *type, GError **error)
{
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (MLATTR_ELIDED_KEY);

  return (MlattrElementsAttr *) mlattr_dense_resource_elements_attr_new (type, key, NULL, 0, error);
}

static MlattrElementsAttr *
source_decode (MlattrSource *source, guint index, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) source;

  if (!source_check (source, index, error))
    return NULL;
  if (mlattr_source_get_parameter (source, index) != NULL)
    return mlattr_source_decode_parameter (source, index, error);
  if (mlattr_source_get_record (source, index)->is_placeholder)
    return decode_placeholder (mlattr_source_get_record (source, index)->type, error);

  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  g_auto (MlattrParser) parser;
  start_parser (&parser, self, literal);

  MlattrElementsAttr *value = mlattr_parse_elements_body (
      &parser, literal->kind, mlattr_source_get_record (source, index)->type);
  mlattr_lexer_finish (&parser.lexer, error);
  return value;
}

static guint64
source_get_line (MlattrSource *source, guint index)
{
  return mlattr_text_source_get_literal ((MlattrTextSource *) source, index)->line;
}

static char *
source_generate_name (MlattrSource *source, guint index)
{
  guint ordinal = mlattr_text_source_get_literal ((MlattrTextSource *) source, index)->ordinal;
  char text[sizeof "const_" + MLATTR_MAX_DIGITS] = "const_";

  mlattr_spell_unsigned (ordinal, text + strlen (text));
  return g_strdup (text);
}

MlattrStringAttr *
mlattr_text_source_read_key (MlattrTextSource *self, const MlattrLiteral *literal)
{
  g_auto (MlattrLexer) lexer = mlattr_text_source_peek_at (self, literal->body);

  return literal->kind == MLATTR_LITERAL_RESOURCE ? mlattr_lexer_read_key (&lexer) : NULL;
}

MlattrBlob *
mlattr_text_source_find_blob (MlattrTextSource *self, const MlattrLiteral *literal)
{
  g_autoptr (MlattrStringAttr) key = mlattr_text_source_read_key (self, literal);

  if (key == NULL)
    return NULL;
  return mlattr_chunk_find_blob (self->outline.chunks->pdata[literal->chunk], key);
}

static GBytes *
source_slice_stored (MlattrSource *source, guint index)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  MlattrBlob *blob = mlattr_text_source_find_blob (self, literal);
  MlattrSpan span = blob != NULL ? blob->value : literal->text;
  const char *text = g_bytes_get_data (source->bytes, NULL);

  return g_bytes_new_from_bytes (source->bytes, span.start - text, mlattr_span_length (span));
}

static MlattrStringAttr *
source_dup_key (MlattrSource *source, guint index, guint *alignment)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, index);
  MlattrBlob *blob = mlattr_text_source_find_blob (self, literal);

  if (blob == NULL || !mlattr_blob_measure (blob, alignment, &(guint64){ 0 }, NULL))
    *alignment = 0;
  return mlattr_text_source_read_key (self, literal);
}

static gboolean
source_is_key_taken (MlattrSource *source, MlattrStringAttr *key)
{
  return g_hash_table_contains (((MlattrTextSource *) source)->keys, key);
}

static gboolean
source_check_edit (MlattrSource *source, const MlattrEdit *edit, GError **error)
{
  MlattrTextSource *self = (MlattrTextSource *) source;
  const MlattrLiteral *literal = mlattr_text_source_get_literal (self, edit->index);

  if (!literal->is_closed)
    return source_check (source, edit->index, error);
  if (literal->is_in_dialect && literal->kind != MLATTR_LITERAL_RESOURCE
      && mlattr_storage_has_key (edit->storage))
    return mlattr_fail (error, UNSUPPORTED,
                        "MLIR may keep a dialect's attribute as text, which cannot refer to a "
                        "resource");
  if (self->outline.has_broken_body && edit->storage == MLATTR_STORAGE_PARAMETER)
    return mlattr_fail (error, SYNTAX,
                        "a dialect's attribute is not closed, and could swallow a parameter");
  if (self->unclosed_line != 0 && edit->storage == MLATTR_STORAGE_RESOURCE)
    return mlattr_fail (error, SYNTAX,
                        "line %" G_GUINT64_FORMAT
                        ": a literal is not closed, and could swallow the data of a resource",
                        self->unclosed_line);
  return TRUE;
}

static const MlattrSourceClass text_class = {
  .format = MLATTR_FILE_FORMAT_TEXT,
  .clear = source_clear,
  .check = source_check,
  .decode = source_decode,
  .slice_stored = source_slice_stored,
  .get_line = source_get_line,
  .generate_name = source_generate_name,
  .read_program = mlattr_text_source_read_program,
  .list_release_1 = mlattr_text_source_list_release_1,
  .dup_key = source_dup_key,
  .is_key_taken = source_is_key_taken,
  .check_edit = source_check_edit,
  .write = mlattr_text_source_write,
  .read_edited_program = mlattr_text_source_read_edited_program,
  .write_program = mlattr_text_source_write_program,
  .check_data_runs = mlattr_text_source_check_data_runs,
  .count_floats = mlattr_text_source_count_floats,
  .note_names = mlattr_text_source_note_names,
};

MlattrSource *
mlattr_text_source_new (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  g_autoptr (MlattrSource) source =
      mlattr_source_new (&text_class, sizeof (MlattrTextSource), bytes);
  MlattrTextSource *self = (MlattrTextSource *) source;

  self->kept = g_ptr_array_new_with_free_func (g_object_unref);
  self->keys = g_hash_table_new_full (mlattr_hash, mlattr_equal, g_object_unref, NULL);
  self->faults = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_error_free);
  if (!mlattr_scan_text (&self->outline, bytes, cancellable, error))
    return NULL;

  mlattr_text_source_find_constants (self);
  return g_steal_pointer (&source);
}
