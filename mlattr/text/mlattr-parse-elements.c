/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-decimal-private.h>
#include <mlattr/values/attributes/mlattr-elements-private.h>
#include <mlattr/values/attributes/mlattr-sparse-attr.h>
#include <mlattr/values/mlattr-stored-data-private.h>
#include <mlattr/values/types/mlattr-types-private.h>

/* The elements of a dense literal go here: numbers into a buffer, or strings into a list. */
typedef struct
{
  MlattrParser *parser;
  MlattrType *part_type;
  MlattrEncoding encoding;
  gsize part_size;
  guint8 *next;
  GPtrArray *strings;
  gboolean are_typed; /* each number may have `: type` after it */
} Elements;

static gboolean
parse_part_type (Elements *self)
{
  MlattrLexer *lexer = &self->parser->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrType) type = mlattr_parse_type (self->parser);

  if (type == NULL)
    return FALSE;
  if (!mlattr_equal (type, self->part_type))
    return mlattr_lexer_fail (lexer, at, "expected the element type of the tensor");
  return TRUE;
}

static gboolean
parse_part (Elements *self)
{
  if (!mlattr_parse_number (self->parser, self->part_type, &self->encoding, self->next))
    return FALSE;

  self->next += self->part_size;
  if (self->are_typed && mlattr_lexer_accept (&self->parser->lexer, ':'))
    return parse_part_type (self);
  return TRUE;
}

static gboolean
parse_element (Elements *self)
{
  MlattrLexer *lexer = &self->parser->lexer;

  if (self->strings != NULL)
    {
      MlattrStringAttr *string = mlattr_lexer_read_string (lexer);
      if (string != NULL)
        g_ptr_array_add (self->strings, string);
      return string != NULL;
    }

  if (!self->encoding.is_complex)
    return parse_part (self);
  return mlattr_lexer_expect (lexer, '(') && parse_part (self) && mlattr_lexer_expect (lexer, ',')
         && parse_part (self) && mlattr_lexer_expect (lexer, ')');
}

static gboolean
fail_on_length (MlattrLexer *lexer, gint64 size)
{
  g_autofree char *what =
      g_strdup_printf ("a list of %" G_GINT64_FORMAT ", as the type says", size);

  return mlattr_lexer_expected (lexer, what);
}

/* This is the fast path for a row of floats as MLIR prints it. It stops after the last decimal that
 * it could read, and returns how many it read. */
static gint64
parse_plain_floats (Elements *self, gint64 count)
{
  MlattrLexer *lexer = &self->parser->lexer;
  const char *p = lexer->p;
  gint64 n_done = 0;

  if (self->encoding.kind != MLATTR_NUMBER_FLOAT || self->encoding.is_complex || self->are_typed)
    return 0;

  while (n_done < count
         && (p = mlattr_float_parse (self->encoding.format, p, lexer->end, self->next, NULL))
                != NULL)
    {
      lexer->p = p;
      self->next += self->part_size;
      n_done++;
      if (lexer->end - p < 2 || memcmp (p, ", ", 2) != 0)
        break;
      p += 2;
    }
  return n_done;
}

static gboolean
parse_rows (Elements *self, const gint64 *shape, gsize rank)
{
  MlattrLexer *lexer = &self->parser->lexer;
  char closing = ']';

  if (!self->encoding.is_complex && mlattr_lexer_accept (lexer, '('))
    closing = ')';
  else if (!mlattr_lexer_accept (lexer, '['))
    return fail_on_length (lexer, shape[0]);

  for (gint64 i = rank == 1 ? parse_plain_floats (self, shape[0]) : 0; i < shape[0]; i++)
    {
      if (i > 0 && !mlattr_lexer_accept (lexer, ','))
        return fail_on_length (lexer, shape[0]);
      if (!(rank > 1 ? parse_rows (self, shape + 1, rank - 1) : parse_element (self)))
        return FALSE;
    }
  return mlattr_lexer_accept (lexer, closing) || fail_on_length (lexer, shape[0]);
}

static gpointer
parse_hex (MlattrLexer *lexer, MlattrShapedType *type)
{
  const char *at = lexer->p;
  MlattrSpan digits;

  if (!mlattr_lexer_read_raw_string (lexer, &digits)
      || !mlattr_lexer_check (lexer, at, mlattr_strip_hex_prefix (&digits, &lexer->error)))
    return NULL;

  g_autoptr (GBytes) stored = mlattr_decode_hex (digits, &lexer->error);
  return mlattr_lexer_check_value (
      lexer, at, stored != NULL ? mlattr_decode_stored_data (type, stored, &lexer->error) : NULL);
}

/* Parses the body of a dense literal, which is a list, one element for a splat, hex, or empty. */
static gpointer
parse_dense (MlattrParser *self, MlattrShapedType *type, gboolean are_typed)
{
  MlattrLexer *lexer = &self->lexer;
  char first = mlattr_lexer_peek (lexer);
  const char *at = lexer->p;
  MlattrType *element_type = mlattr_shaped_type_get_element_type (type);
  Elements elements = { self, MLATTR_IS_COMPLEX_TYPE (element_type)
                                  ? mlattr_part (element_type, 0)
                                  : mlattr_type_get_stored_type (element_type) };
  g_autoptr (GPtrArray) strings = NULL;
  g_autoptr (GBytes) data = NULL;
  gsize rank;
  const gint64 *shape = mlattr_shaped_type_get_shape (type, &rank);
  gint64 count = mlattr_shaped_type_get_n_elements (type, &lexer->error);
  gboolean is_list = mlattr_starts_list (first, element_type) && rank > 0;

  if (!mlattr_lexer_check (lexer, at, count >= 0))
    return NULL;
  if (first == '"' && mlattr_type_is_number (element_type))
    return parse_hex (lexer, type);

  if (!is_list)
    count = first != '>' || count > 0;
  if (count > lexer->end - lexer->p)
    {
      mlattr_lexer_set_error (lexer, at, "expected %" G_GINT64_FORMAT " elements, as the type says",
                              count);
      return NULL;
    }

  if (!mlattr_type_is_number (element_type))
    elements.strings = strings = g_ptr_array_new_with_free_func (g_object_unref);
  else if (!mlattr_lexer_check (
               lexer, at,
               mlattr_type_get_encoding (element_type, &elements.encoding, &lexer->error)
                   && (data = mlattr_bytes_allocate (count,
                                                     mlattr_encoding_get_size (&elements.encoding),
                                                     &elements.next, &lexer->error))
                          != NULL))
    return NULL;

  elements.are_typed = are_typed;
  elements.part_size = mlattr_encoding_get_part_size (&elements.encoding);
  if (is_list ? !parse_rows (&elements, shape, rank) : count > 0 && !parse_element (&elements))
    return NULL;

  if (strings != NULL)
    return mlattr_lexer_check_value (
        lexer, at,
        mlattr_dense_string_elements_attr_new (type, (MlattrStringAttr **) strings->pdata,
                                               strings->len, &lexer->error));
  return mlattr_lexer_check_value (lexer, at,
                                   mlattr_dense_elements_attr_new (type, data, &lexer->error));
}

/* Finds the shape of a list of indices from its brackets and commas, without moving the caller's
 * lexer. */
static void
measure_indices (MlattrLexer ahead, gint64 *count, gboolean *is_flat)
{
  gint64 depth = 1;
  char c;

  *count = mlattr_lexer_peek (&ahead) != '>';
  *is_flat = FALSE;
  if (!mlattr_lexer_accept (&ahead, '['))
    return;

  *count = mlattr_lexer_peek (&ahead) != ']';
  *is_flat = mlattr_lexer_peek (&ahead) != '[';
  for (; depth > 0 && (c = mlattr_lexer_peek (&ahead)) != '\0' && c != '>'; ahead.p++)
    {
      depth += (c == '[') - (c == ']');
      *count += c == ',' && depth == 1;
    }
}

static gpointer
parse_sparse (MlattrParser *self, MlattrShapedType *type)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  gint64 shape[] = { 0, mlattr_shaped_type_get_rank (type) };
  gboolean is_flat;

  measure_indices (*lexer, &shape[0], &is_flat);

  g_autoptr (MlattrShapedType) indices_type =
      mlattr_tensor_of (shape, is_flat ? 1 : 2, mlattr_type_peek_i64 (), NULL);
  g_autoptr (MlattrShapedType) values_type = mlattr_lexer_check_value (
      lexer, at,
      mlattr_tensor_of (shape, 1, mlattr_shaped_type_get_element_type (type), &lexer->error));
  if (values_type == NULL
      || (mlattr_lexer_peek (lexer) == '"' && !mlattr_lexer_expected (lexer, "indices")))
    return NULL;

  gboolean is_empty = mlattr_lexer_peek (lexer) == '>';
  g_autoptr (MlattrDenseElementsAttr) indices = parse_dense (self, indices_type, FALSE);
  g_autoptr (MlattrElementsAttr) values =
      indices != NULL && (is_empty || mlattr_lexer_expect (lexer, ','))
          ? parse_dense (self, values_type, FALSE)
          : NULL;
  return values != NULL ? mlattr_lexer_check_value (
             lexer, at, mlattr_sparse_elements_attr_new (type, indices, values, &lexer->error))
                        : NULL;
}

/* All uses of a key share one copy of its data. */
static GBytes *
get_blob_data (MlattrParser *self, MlattrBlob *blob, guint *alignment)
{
  guint64 size;

  if (self->blobs == NULL)
    self->blobs = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);

  GBytes *data = g_hash_table_lookup (self->blobs, blob);
  if (data != NULL)
    mlattr_blob_measure (blob, alignment, &size, NULL);
  else if ((data = mlattr_blob_decode (blob, alignment, &self->lexer.error)) != NULL)
    g_hash_table_insert (self->blobs, blob, data);
  return data;
}

static gpointer
parse_resource (MlattrParser *self, MlattrShapedType *type)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  g_autoptr (MlattrStringAttr) key = mlattr_lexer_read_key (lexer);
  MlattrBlob *blob = key != NULL ? mlattr_chunk_find_blob (self->chunk, key) : NULL;
  GBytes *data = NULL;
  guint alignment = 0;

  if (key == NULL
      || (blob != NULL
          && (data = mlattr_lexer_check_value (lexer, at, get_blob_data (self, blob, &alignment)))
                 == NULL))
    return NULL;
  return mlattr_lexer_check_value (
      lexer, at,
      mlattr_dense_resource_elements_attr_new (type, key, data, alignment, &lexer->error));
}

static gpointer
skip_data (MlattrLexer *lexer, MlattrShapedType *type)
{
  g_autoptr (MlattrStringAttr) key = mlattr_string_attr_new (MLATTR_ELIDED_KEY);
  const char *at = lexer->p;

  lexer->p = mlattr_find_literal_end (mlattr_skip_leading_type (at, lexer->end) ?: at, lexer->end,
                                      &(guint64){ 0 });
  return mlattr_lexer_check_value (
      lexer, at, mlattr_dense_resource_elements_attr_new (type, key, NULL, 0, &lexer->error));
}

static gpointer
parse_body (MlattrParser *self, MlattrLiteralKind kind, MlattrShapedType *type)
{
  MlattrLexer *lexer = &self->lexer;

  if (self->omits_data)
    return skip_data (lexer, type);
  if (kind == MLATTR_LITERAL_SPARSE)
    return parse_sparse (self, type);
  if (kind == MLATTR_LITERAL_RESOURCE)
    return parse_resource (self, type);

  const char *elements = mlattr_skip_leading_type (lexer->p, lexer->end);
  if (elements != NULL)
    lexer->p = elements;
  return parse_dense (self, type, elements != NULL);
}

gpointer
mlattr_parse_elements_body (MlattrParser *self, MlattrLiteralKind kind, MlattrShapedType *type)
{
  MlattrLexer *lexer = &self->lexer;
  const MlattrReplacement *replacement = mlattr_parser_find_replacement (self, lexer->p, lexer->p);

  if (replacement != NULL)
    {
      lexer->p = replacement->literal->text.end;
      return g_object_ref (replacement->value);
    }

  g_autoptr (MlattrElementsAttr) value = parse_body (self, kind, type);
  return value != NULL && mlattr_lexer_expect (lexer, '>') ? g_steal_pointer (&value) : NULL;
}

static gpointer
parse_with_leading_type (MlattrParser *self)
{
  const char *body = self->lexer.p;
  g_autoptr (MlattrShapedType) type = mlattr_parse_shaped_type (self);

  if (type == NULL)
    return NULL;

  self->lexer.p = body;
  return mlattr_parse_elements_body (self, MLATTR_LITERAL_DENSE, type);
}

/* The type is read first, so that elements go straight to their place. */
gpointer
mlattr_parse_elements (MlattrParser *self, MlattrLiteralKind kind)
{
  MlattrLexer *lexer = &self->lexer;
  guint64 n_lines = 0;

  if (!mlattr_lexer_expect (lexer, '<'))
    return NULL;

  if (kind == MLATTR_LITERAL_DENSE && mlattr_skip_leading_type (lexer->p, lexer->end) != NULL)
    return parse_with_leading_type (self);

  const char *body = lexer->p;
  lexer->p = mlattr_find_literal_end (body, lexer->end, &n_lines);

  g_autoptr (MlattrShapedType) type =
      mlattr_lexer_expect (lexer, '>') && mlattr_lexer_expect (lexer, ':')
          ? mlattr_parse_shaped_type (self)
          : NULL;
  if (type == NULL)
    return NULL;

  const char *end = lexer->p;
  lexer->p = body;
  gpointer value = mlattr_parse_elements_body (self, kind, type);
  lexer->p = end;
  return value;
}
