/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-quantized-text-private.h>

#include <mlattr/numeric/mlattr-float-format-private.h>
#include <mlattr/text/mlattr-parser-private.h>

/* A type that fails here stays opaque, so no failure needs a message. */
typedef struct
{
  MlattrParser parser;
  MlattrQuantization parts;
  gint64 axes[MLATTR_MAX_RANK];
  gint64 block_sizes[MLATTR_MAX_RANK];
  gint64 scale_shape[MLATTR_MAX_RANK];
  GArray *scales;
  GArray *zero_points;
} Reader;

static gboolean
read_integer (MlattrLexer *lexer, gint64 *value)
{
  gboolean is_negative = mlattr_lexer_accept (lexer, '-');
  guint64 magnitude;

  if (!mlattr_lexer_read_unsigned (lexer, (guint64) G_MAXINT64 + is_negative, "an integer",
                                   &magnitude))
    return FALSE;

  *value = is_negative ? -magnitude : magnitude;
  return TRUE;
}

static gboolean
read_pair (MlattrLexer *lexer, gint64 *first, gint64 *second)
{
  return read_integer (lexer, first) && mlattr_lexer_accept (lexer, ':')
         && read_integer (lexer, second);
}

static gboolean
read_storage (MlattrLexer *lexer, MlattrQuantizedStorage *storage)
{
  static const char *const prefixes[] = { "ui", "u", "si", "i" };
  MlattrSpan word = mlattr_lexer_read_word (lexer), digits = { word.end, word.end };
  gboolean is_known = FALSE;
  guint64 width;

  while (digits.start > word.start && g_ascii_isdigit (digits.start[-1]))
    digits.start--;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    is_known |= mlattr_span_is ((MlattrSpan){ word.start, digits.start }, prefixes[i]);

  if (!is_known || !mlattr_span_to_unsigned (digits, 10, &width)
      || !mlattr_quantized_storage_init (storage, width, *word.start != 'u', NULL))
    return FALSE;

  if (!mlattr_lexer_accept (lexer, '<'))
    return TRUE;
  return read_pair (lexer, &storage->min, &storage->max) && mlattr_lexer_accept (lexer, '>');
}

/* What follows the expressed type: nothing, `:1` or `:{0:1, 1:32}`. */
static gboolean
read_axes (Reader *self)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrQuantization *parts = &self->parts;

  if (!mlattr_lexer_accept (lexer, ':'))
    return TRUE;

  parts->granularity = MLATTR_GRANULARITY_AXIS;
  if (!mlattr_lexer_accept (lexer, '{'))
    return read_integer (lexer, &self->axes[0]);

  parts->granularity = MLATTR_GRANULARITY_BLOCK;
  for (; mlattr_lexer_next_item (lexer, '}', parts->n_axes == 0); parts->n_axes++)
    if (parts->n_axes == MLATTR_MAX_RANK
        || !read_pair (lexer, &self->axes[parts->n_axes], &self->block_sizes[parts->n_axes]))
      return FALSE;
  return lexer->error == NULL;
}

static gboolean
read_scale (Reader *self)
{
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  MlattrLexer *lexer = &self->parser.lexer;
  gint64 zero_point = 0;
  double scale;

  if (!mlattr_parse_number (&self->parser, NULL, &f64, (guint8 *) &scale))
    return FALSE;
  if (mlattr_lexer_accept (lexer, ':') && !read_integer (lexer, &zero_point))
    return FALSE;

  g_array_append_val (self->scales, scale);
  g_array_append_val (self->zero_points, zero_point);
  return TRUE;
}

/* The first scale sets the rank, and the first list of each depth a size. */
static gboolean
read_scales (Reader *self, gsize depth)
{
  MlattrLexer *lexer = &self->parser.lexer;
  gint64 count = 0;

  if (!mlattr_lexer_accept (lexer, '{'))
    {
      if (self->scales->len == 0)
        self->parts.rank = depth;
      return depth == self->parts.rank && read_scale (self);
    }

  for (; mlattr_lexer_next_item (lexer, '}', count == 0); count++)
    if (depth == MLATTR_MAX_RANK || !read_scales (self, depth + 1))
      return FALSE;
  if (lexer->error != NULL || count == 0)
    return FALSE;

  if (self->scale_shape[depth] == 0)
    self->scale_shape[depth] = count;
  return self->scale_shape[depth] == count;
}

static gboolean
read_uniform (Reader *self, MlattrFloatFormat *expressed)
{
  MlattrLexer *lexer = &self->parser.lexer;

  if (!mlattr_lexer_accept_token (lexer, "uniform") || !mlattr_lexer_accept (lexer, '<')
      || !read_storage (lexer, &self->parts.storage) || !mlattr_lexer_accept (lexer, ':'))
    return FALSE;

  MlattrSpan name = mlattr_lexer_read_word (lexer);
  if (!mlattr_float_format_from_name (name.start, mlattr_span_length (name), expressed))
    return FALSE;

  if (!read_axes (self) || !mlattr_lexer_accept (lexer, ',') || !read_scales (self, 0))
    return FALSE;
  if (self->parts.granularity == MLATTR_GRANULARITY_TENSOR && self->parts.rank != 0)
    return FALSE;
  if (self->parts.granularity == MLATTR_GRANULARITY_AXIS && self->parts.rank != 1)
    return FALSE;
  return mlattr_lexer_accept (lexer, '>') && mlattr_lexer_mark (lexer) == lexer->end;
}

MlattrQuantizedType *
mlattr_parse_quantized_type (GBytes *body)
{
  g_autoptr (GArray) scales = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) zero_points = g_array_new (FALSE, FALSE, sizeof (gint64));
  Reader self = { .scales = scales, .zero_points = zero_points };
  MlattrFloatFormat format;

  if (g_bytes_get_size (body) == 0)
    return NULL;

  mlattr_parser_init (&self.parser, g_bytes_get_data (body, NULL), g_bytes_get_size (body));
  gboolean is_read = read_uniform (&self, &format);
  mlattr_parser_clear (&self.parser);
  if (!is_read)
    return NULL;

  g_autoptr (MlattrFloatType) expressed_type = mlattr_float_type_new (format);
  self.parts.expressed_type = MLATTR_TYPE (expressed_type);
  self.parts.axes = self.axes;
  self.parts.block_sizes = self.block_sizes;
  self.parts.scale_shape = self.scale_shape;
  self.parts.scales = (double *) scales->data;
  self.parts.zero_points = (gint64 *) zero_points->data;
  self.parts.n_scales = scales->len;
  return mlattr_quantized_type_new_full (&self.parts, NULL);
}
