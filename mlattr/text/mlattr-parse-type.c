/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-parser-private.h>

#include <mlattr/text/mlattr-quantized-text-private.h>
#include <mlattr/values/attributes/mlattr-layout-attrs.h>
#include <mlattr/values/mlattr-opaque.h>
#include <mlattr/values/types/mlattr-list-types.h>
#include <mlattr/values/types/mlattr-tensor-types.h>
#include <mlattr/values/types/mlattr-types-private.h>

typedef struct
{
  gint64 sizes[MLATTR_MAX_RANK];
  gboolean scalable[MLATTR_MAX_RANK];
  gsize rank;
  gboolean is_unranked;
} Shape;

/* Sizes are always decimal: `0xf32` is no hex number here. */
static gboolean
parse_size (MlattrLexer *lexer, gint64 *size)
{
  const char *start = mlattr_lexer_mark (lexer);
  guint64 value;

  *size = MLATTR_DYNAMIC;
  if (mlattr_lexer_accept (lexer, '?'))
    return TRUE;

  while (lexer->p < lexer->end && g_ascii_isdigit (*lexer->p))
    lexer->p++;
  if (lexer->p == start)
    return mlattr_lexer_expected (lexer, "a size");
  if (!mlattr_span_to_unsigned ((MlattrSpan){ start, lexer->p }, 10, &value) || value > G_MAXINT64)
    return mlattr_lexer_fail (lexer, start, "the size overflows 64 bits");

  *size = value;
  return TRUE;
}

static gboolean
parse_shape (MlattrLexer *lexer, gboolean is_vector, Shape *shape)
{
  char c;

  shape->rank = 0;
  shape->is_unranked = !is_vector && mlattr_lexer_accept (lexer, '*');
  if (shape->is_unranked)
    return mlattr_lexer_accept (lexer, 'x') || mlattr_lexer_expected (lexer, "'x'");

  while (g_ascii_isdigit (c = mlattr_lexer_peek (lexer)) || c == '?' || (c == '[' && is_vector))
    {
      if (!mlattr_lexer_check (lexer, lexer->p, mlattr_check_rank (shape->rank + 1, &lexer->error)))
        return FALSE;

      gboolean is_scalable = shape->scalable[shape->rank] = mlattr_lexer_accept (lexer, '[');
      if (!parse_size (lexer, &shape->sizes[shape->rank++])
          || (is_scalable && !mlattr_lexer_expect (lexer, ']'))
          || !mlattr_lexer_expect (lexer, 'x'))
        return FALSE;
    }
  return TRUE;
}

/* Parses `<shape x element, attribute, …>` with at most @n_attributes attributes, and returns the
 * element type. */
static MlattrType *
parse_shaped (MlattrParser *self,
              gboolean is_vector,
              Shape *shape,
              MlattrAttribute **attributes[],
              gsize n_attributes)
{
  MlattrLexer *lexer = &self->lexer;
  g_autoptr (MlattrType) element =
      mlattr_lexer_expect (lexer, '<') && parse_shape (lexer, is_vector, shape)
          ? mlattr_parse_type (self)
          : NULL;

  if (element == NULL)
    return NULL;

  for (gsize i = 0; i + shape->is_unranked < n_attributes && mlattr_lexer_accept (lexer, ','); i++)
    if ((*attributes[i] = mlattr_parse_attribute (self)) == NULL)
      return NULL;
  return mlattr_lexer_expect (lexer, '>') ? g_steal_pointer (&element) : NULL;
}

static gpointer
parse_vector (MlattrParser *self, const char *at)
{
  Shape shape;
  g_autoptr (MlattrType) element = parse_shaped (self, TRUE, &shape, NULL, 0);

  if (element == NULL)
    return NULL;
  return mlattr_lexer_check_value (&self->lexer, at,
                                   mlattr_vector_type_new (shape.sizes, shape.rank, element,
                                                           shape.scalable, shape.rank,
                                                           &self->lexer.error));
}

static gpointer
parse_tensor (MlattrParser *self, const char *at)
{
  Shape shape;
  g_autoptr (MlattrAttribute) encoding = NULL;
  g_autoptr (MlattrType) element =
      parse_shaped (self, FALSE, &shape, (MlattrAttribute * *[]){ &encoding }, 1);

  if (element == NULL)
    return NULL;
  if (shape.is_unranked)
    return mlattr_lexer_check_value (&self->lexer, at,
                                     mlattr_unranked_tensor_type_new (element, &self->lexer.error));
  return mlattr_lexer_check_value (&self->lexer, at,
                                   mlattr_ranked_tensor_type_new (shape.sizes, shape.rank, element,
                                                                  encoding, &self->lexer.error));
}

static gpointer
parse_memref (MlattrParser *self, const char *at)
{
  Shape shape;
  g_autoptr (MlattrAttribute) first = NULL, second = NULL;
  g_autoptr (MlattrType) element =
      parse_shaped (self, FALSE, &shape, (MlattrAttribute * *[]){ &first, &second }, 2);

  if (element == NULL)
    return NULL;
  if (shape.is_unranked)
    return mlattr_lexer_check_value (
        &self->lexer, at, mlattr_unranked_memref_type_new (element, first, &self->lexer.error));

  gboolean has_layout =
      second != NULL || MLATTR_IS_STRIDED_LAYOUT_ATTR (first) || MLATTR_IS_AFFINE_MAP_ATTR (first);
  return mlattr_lexer_check_value (
      &self->lexer, at,
      mlattr_memref_type_new (shape.sizes, shape.rank, element, has_layout ? first : NULL,
                              has_layout ? second : first, &self->lexer.error));
}

static gpointer
parse_complex (MlattrParser *self, const char *at)
{
  g_autoptr (MlattrType) element =
      mlattr_lexer_expect (&self->lexer, '<') ? mlattr_parse_type (self) : NULL;

  if (element == NULL || !mlattr_lexer_expect (&self->lexer, '>'))
    return NULL;
  return mlattr_lexer_check_value (&self->lexer, at,
                                   mlattr_complex_type_new (element, &self->lexer.error));
}

static gpointer
parse_tuple (MlattrParser *self, const char *at)
{
  g_autoptr (GPtrArray) types = mlattr_lexer_expect (&self->lexer, '<')
                                    ? mlattr_parse_list (self, '>', mlattr_parse_type)
                                    : NULL;

  if (types == NULL)
    return NULL;
  return mlattr_lexer_check_value (
      &self->lexer, at,
      mlattr_tuple_type_new ((MlattrType **) types->pdata, types->len, &self->lexer.error));
}

GPtrArray *
mlattr_parse_result_types (MlattrParser *self)
{
  if (mlattr_lexer_accept (&self->lexer, '('))
    return mlattr_parse_list (self, ')', mlattr_parse_type);

  MlattrType *type = mlattr_parse_type (self);
  if (type == NULL)
    return NULL;

  GPtrArray *types = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (types, type);
  return types;
}

static gpointer
parse_function (MlattrParser *self, const char *at)
{
  g_autoptr (GPtrArray) inputs = mlattr_parse_list (self, ')', mlattr_parse_type);
  g_autoptr (GPtrArray) results = inputs != NULL && mlattr_lexer_expect_token (&self->lexer, "->")
                                      ? mlattr_parse_result_types (self)
                                      : NULL;

  if (results == NULL)
    return NULL;
  return mlattr_lexer_check_value (
      &self->lexer, at,
      mlattr_function_type_new ((MlattrType **) inputs->pdata, inputs->len,
                                (MlattrType **) results->pdata, results->len, &self->lexer.error));
}

/* Reads `i32`, `si32` or `ui32`. A width that overflows comes out as one that is too large. */
static gboolean
split_integer_name (MlattrSpan word, MlattrSignedness *signedness, guint *width)
{
  guint64 value;

  *signedness = *word.start == 's'   ? MLATTR_SIGNEDNESS_SIGNED
                : *word.start == 'u' ? MLATTR_SIGNEDNESS_UNSIGNED
                                     : MLATTR_SIGNEDNESS_SIGNLESS;
  word.start += *signedness != MLATTR_SIGNEDNESS_SIGNLESS;
  if (mlattr_span_length (word) < 2 || *word.start++ != 'i')
    return FALSE;

  for (const char *p = word.start; p < word.end; p++)
    if (!g_ascii_isdigit (*p))
      return FALSE;
  *width = mlattr_span_to_unsigned (word, 10, &value) ? MIN (value, G_MAXUINT) : G_MAXUINT;
  return TRUE;
}

/* A quantized type that cannot be read stays opaque, as any other dialect's type does. */
static gpointer
parse_dialect_type (MlattrParser *self, const char *at)
{
  g_autoptr (MlattrType) type = mlattr_parse_extended (self);

  if (type == NULL)
    return NULL;

  /* The type behind an alias was converted when the alias was parsed. */
  MlattrSpan start = { at, MIN (at + strlen ("!quant."), self->lexer.p) };
  if (!mlattr_span_is (start, "!quant.") && !mlattr_span_is (start, "!quant<"))
    return g_steal_pointer (&type);

  gpointer quantized =
      mlattr_parse_quantized_type (mlattr_opaque_type_get_body (MLATTR_OPAQUE_TYPE (type)));
  return quantized != NULL ? quantized : g_steal_pointer (&type);
}

gpointer
mlattr_parse_optional_type (MlattrParser *self)
{
  MlattrLexer *lexer = &self->lexer;
  const char *at = mlattr_lexer_mark (lexer);
  MlattrFloatFormat format;
  MlattrSignedness signedness;
  guint width;

  if (mlattr_lexer_peek (lexer) == '!')
    return parse_dialect_type (self, at);
  if (mlattr_lexer_accept (lexer, '('))
    return parse_function (self, at);

  MlattrSpan word = mlattr_lexer_read_word (lexer);
  if (word.start == word.end)
    return NULL;
  if (mlattr_span_is (word, "tensor"))
    return parse_tensor (self, at);
  if (mlattr_span_is (word, "memref"))
    return parse_memref (self, at);
  if (mlattr_span_is (word, "vector"))
    return parse_vector (self, at);
  if (mlattr_span_is (word, "complex"))
    return parse_complex (self, at);
  if (mlattr_span_is (word, "tuple"))
    return parse_tuple (self, at);
  if (mlattr_span_is (word, "index"))
    return mlattr_index_type_new ();
  if (mlattr_span_is (word, "none"))
    return mlattr_none_type_new ();
  if (mlattr_span_is (word, "token"))
    return mlattr_token_type_new ();
  if (mlattr_span_is (word, "mxi8"))
    return mlattr_mxi8_type_new ();
  if (split_integer_name (word, &signedness, &width))
    return mlattr_lexer_check_value (lexer, at,
                                     mlattr_integer_type_new (width, signedness, &lexer->error));
  if (mlattr_float_format_from_name (word.start, mlattr_span_length (word), &format))
    return mlattr_float_type_new (format);

  lexer->p = at;
  return NULL;
}

/* Returns the text of the next type, if nothing nests in it, as in `f32` or `tensor<2x?xf32>`.
 * Otherwise it returns only a part of the type. */
static MlattrSpan
find_plain_type (MlattrLexer *lexer)
{
  const char *start = mlattr_lexer_mark (lexer), *p = start;
  gboolean is_open = FALSE;

  for (; p < lexer->end && (mlattr_is_word_char (*p) || *p == (is_open ? '?' : '<')); p++)
    is_open |= *p == '<';
  return (MlattrSpan){ start, p + (is_open && p < lexer->end && *p == '>') };
}

/* A file repeats a few types many times, so the parser caches them by their text. */
gpointer
mlattr_parse_type (MlattrParser *self)
{
  MlattrSpan text = self->chunk != NULL ? find_plain_type (&self->lexer) : (MlattrSpan){ NULL };
  MlattrType *type = self->types != NULL && text.start < text.end
                         ? g_hash_table_lookup (self->types, &text)
                         : NULL;

  if (type != NULL)
    {
      self->lexer.p = text.end;
      return g_object_ref (type);
    }

  if ((type = mlattr_parse_nested (self, mlattr_parse_optional_type)) == NULL)
    mlattr_lexer_set_expected (&self->lexer, "a type");
  else if (self->lexer.p == text.end)
    {
      if (self->types == NULL)
        self->types =
            g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, g_object_unref);
      g_hash_table_insert (self->types, g_memdup2 (&text, sizeof text), g_object_ref (type));
    }
  return type;
}

MlattrShapedType *
mlattr_parse_shaped_type (MlattrParser *self)
{
  const char *at = mlattr_lexer_mark (&self->lexer);
  g_autoptr (MlattrType) type = mlattr_parse_type (self);

  if (type == NULL
      || !mlattr_lexer_check (
          &self->lexer, at,
          MLATTR_IS_SHAPED_TYPE (type)
              || mlattr_refuse (type, "is not a tensor or vector type", &self->lexer.error)))
    return NULL;
  return MLATTR_SHAPED_TYPE (g_steal_pointer (&type));
}
