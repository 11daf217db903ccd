/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-literal-size-private.h>

#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

static guint64
measure_sparse (MlattrLexer *lexer, MlattrShapedType *type)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  gsize rank = mlattr_shaped_type_get_rank (type);
  gsize n_entries = 0, depth = 0;

  if (mlattr_lexer_peek (lexer) == '>')
    return 0;

  /* The indices come first, and are never hex. */
  for (const char *p = lexer->p; p < lexer->end && (*p != ',' || depth > 0); p++)
    {
      depth += (*p == '[') - (*p == ']');
      n_entries += *p == ',' && depth == 1;
    }
  return (n_entries + 1) * (rank * sizeof (gint64) + mlattr_type_get_element_size (element_type));
}

static gboolean
measure_hex (MlattrLexer *lexer, MlattrConstantRecord *record, gboolean *is_splat, GError **error)
{
  MlattrSpan digits = { lexer->p + 1, lexer->end - 2 };
  guint8 first_byte = 0;

  /* Only a comment can put a quote after the one that closes the data. */
  if (*digits.end != '"' || digits.end <= lexer->p)
    digits.end = mlattr_find_string_end (lexer->p, lexer->end);
  if (!mlattr_strip_hex_prefix (&digits, error))
    return FALSE;

  if (mlattr_span_length (digits) == 2)
    first_byte = (g_ascii_xdigit_value (digits.start[0]) & 15) << 4
                 | (g_ascii_xdigit_value (digits.start[1]) & 15);
  return mlattr_measure_stored_data (record->type, mlattr_span_length (digits) / 2, first_byte,
                                     is_splat, &record->size, error);
}

static gboolean
measure_dense (MlattrLexer *lexer, MlattrConstantRecord *record, gboolean *is_splat, GError **error)
{
  MlattrType *element_type = mlattr_shaped_type_get_element_type (record->type);
  char first = mlattr_lexer_peek (lexer);

  *is_splat = first != '>' && !mlattr_starts_list (first, element_type);
  if (!mlattr_type_is_number (element_type))
    record->size = lexer->end - 1 - lexer->p;
  else if (first == '"')
    return measure_hex (lexer, record, is_splat, error);
  else if (*is_splat)
    record->size = mlattr_type_get_element_size (element_type);
  else
    return mlattr_shaped_type_get_data_size (record->type, &record->size, error);
  return TRUE;
}

gboolean
mlattr_measure_literal (const MlattrLiteral *literal, MlattrConstantRecord *record, GError **error)
{
  MlattrLexer lexer = { .p = literal->body, .end = literal->text.end };
  gboolean is_splat;

  if (mlattr_shaped_type_get_n_elements (record->type, error) < 0)
    return FALSE;

  if (literal->kind == MLATTR_LITERAL_SPARSE)
    {
      record->size = measure_sparse (&lexer, record->type);
      return TRUE;
    }

  if (literal->has_leading_type)
    lexer.p = mlattr_skip_leading_type (lexer.p, lexer.end);
  if (!measure_dense (&lexer, record, &is_splat, error))
    return FALSE;

  record->storage = is_splat ? MLATTR_STORAGE_SPLAT : MLATTR_STORAGE_INLINE;
  return TRUE;
}
