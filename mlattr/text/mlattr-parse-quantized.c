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
find_format (MlattrSpan name, MlattrFloatFormat *format)
{
  return mlattr_float_format_from_name (name.start, mlattr_span_length (name), format);
}

static gboolean
init_storage (MlattrQuantizedStorage *storage, MlattrSpan word)
{
  static const char *const prefixes[] = { "ui", "u", "si", "i" };
  MlattrSpan digits = { word.end, word.end };
  gboolean is_known = FALSE;
  MlattrFloatFormat format;
  guint64 width;

  if (find_format (word, &format))
    return mlattr_quantized_storage_init_float (storage, format, NULL);

  while (digits.start > word.start && g_ascii_isdigit (digits.start[-1]))
    digits.start--;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    is_known |= mlattr_span_is ((MlattrSpan){ word.start, digits.start }, prefixes[i]);

  if (!is_known || !mlattr_span_to_unsigned (digits, 10, &width)
      || !mlattr_quantized_storage_init (storage, width, *word.start != 'u', NULL))
    return FALSE;

  storage->is_signless = digits.start - word.start == 1;
  return TRUE;
}

static gboolean
read_storage (MlattrLexer *lexer, MlattrQuantizedStorage *storage)
{
  if (!init_storage (storage, mlattr_lexer_read_word (lexer)))
    return FALSE;

  if (!mlattr_lexer_accept (lexer, '<'))
    return TRUE;
  return read_pair (lexer, &storage->min, &storage->max) && mlattr_lexer_accept (lexer, '>');
}

/* Reads what follows the expressed type: nothing, `:1` or `:{0:1, 1:32}`. */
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
read_bare_scale (Reader *self)
{
  const MlattrEncoding f64 = mlattr_encoding_for_float (MLATTR_FLOAT_FORMAT_F64);
  double scale;

  if (!mlattr_parse_number (&self->parser, NULL, &f64, (guint8 *) &scale))
    return FALSE;

  g_array_append_val (self->scales, scale);
  return TRUE;
}

static gboolean
read_scale (Reader *self)
{
  MlattrLexer *lexer = &self->parser.lexer;
  gint64 zero_point = 0;

  if (!read_bare_scale (self))
    return FALSE;
  if (mlattr_lexer_accept (lexer, ':') && !read_integer (lexer, &zero_point))
    return FALSE;

  g_array_append_val (self->zero_points, zero_point);
  return TRUE;
}

/* The first scale sets the rank, and the first list at each depth sets the size of that
 * dimension. */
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

  if (!find_format (mlattr_lexer_read_word (lexer), expressed))
    return FALSE;

  if (!read_axes (self) || !mlattr_lexer_accept (lexer, ',') || !read_scales (self, 0))
    return FALSE;
  if (self->parts.granularity == MLATTR_GRANULARITY_TENSOR && self->parts.rank != 0)
    return FALSE;
  if (self->parts.granularity == MLATTR_GRANULARITY_AXIS && self->parts.rank != 1)
    return FALSE;
  return mlattr_lexer_accept (lexer, '>') && mlattr_lexer_mark (lexer) == lexer->end;
}

/* Reads a name such as `!vhlo.i8_v1` and returns its `i8`. Any other name gives an empty span. */
static MlattrSpan
read_vhlo_name (MlattrLexer *lexer)
{
  static const char prefix[] = "!vhlo.", suffix[] = "_v1";
  MlattrSpan name = mlattr_lexer_read_name (lexer);

  if (mlattr_span_length (name) < strlen (prefix) + strlen (suffix))
    return (MlattrSpan){ name.end, name.end };

  MlattrSpan middle = { name.start + strlen (prefix), name.end - strlen (suffix) };
  if (!mlattr_span_is ((MlattrSpan){ name.start, middle.start }, prefix)
      || !mlattr_span_is ((MlattrSpan){ middle.end, name.end }, suffix))
    return (MlattrSpan){ name.end, name.end };
  return middle;
}

/* Reads an axis, its scales and its zero points, as in `0, [0.5, 2.0], [1, 0]`. */
static gboolean
read_vhlo_axis (Reader *self)
{
  MlattrLexer *lexer = &self->parser.lexer;

  self->parts.granularity = MLATTR_GRANULARITY_AXIS;
  if (!read_integer (lexer, &self->axes[0]) || !mlattr_lexer_accept (lexer, ',')
      || !mlattr_lexer_accept (lexer, '['))
    return FALSE;

  while (mlattr_lexer_next_item (lexer, ']', self->scales->len == 0))
    if (!read_bare_scale (self))
      return FALSE;
  if (lexer->error != NULL || !mlattr_lexer_accept (lexer, ',')
      || !mlattr_lexer_accept (lexer, '['))
    return FALSE;

  for (gint64 zero_point; mlattr_lexer_next_item (lexer, ']', self->zero_points->len == 0);)
    {
      if (!read_integer (lexer, &zero_point))
        return FALSE;
      g_array_append_val (self->zero_points, zero_point);
    }
  return lexer->error == NULL && self->zero_points->len == self->scales->len;
}

/* Reads `!vhlo.quant_v1<!vhlo.i8_v1:!vhlo.f32_v1, 0.5:1, -128:127, 1>`. The last number says
 * whether the storage is signed. */
static gboolean
read_vhlo (Reader *self, MlattrFloatFormat *expressed)
{
  MlattrLexer *lexer = &self->parser.lexer;
  MlattrQuantizedStorage *storage = &self->parts.storage;
  gboolean is_per_axis = mlattr_span_is (read_vhlo_name (lexer), "quant_per_axis");
  gint64 flags;

  if (!mlattr_lexer_accept (lexer, '<') || !init_storage (storage, read_vhlo_name (lexer))
      || !mlattr_lexer_accept (lexer, ':') || !find_format (read_vhlo_name (lexer), expressed)
      || !mlattr_lexer_accept (lexer, ','))
    return FALSE;
  if (!(is_per_axis ? read_vhlo_axis (self) : read_scale (self)))
    return FALSE;
  if (!mlattr_lexer_accept (lexer, ',') || !read_pair (lexer, &storage->min, &storage->max)
      || !mlattr_lexer_accept (lexer, ',') || !read_integer (lexer, &flags))
    return FALSE;

  storage->is_signless |= storage->is_signed != (flags == 1);
  storage->is_signed = flags == 1;
  return (flags == 1 || (flags == 0 && !storage->is_float)) && mlattr_lexer_accept (lexer, '>');
}

static MlattrQuantizedType *
parse_type (MlattrSpan text, gboolean (*read) (Reader *, MlattrFloatFormat *))
{
  g_autoptr (GArray) scales = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) zero_points = g_array_new (FALSE, FALSE, sizeof (gint64));
  Reader self = { .scales = scales, .zero_points = zero_points };
  MlattrFloatFormat format;

  mlattr_parser_init (&self.parser, text.start, mlattr_span_length (text));
  gboolean is_read = read (&self, &format);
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

MlattrQuantizedType *
mlattr_parse_quantized_type (GBytes *body)
{
  gsize size;
  const char *text = g_bytes_get_data (body, &size);

  return size > 0 ? parse_type ((MlattrSpan){ text, text + size }, read_uniform) : NULL;
}

/* A quantized type that cannot be read stays opaque, so that it still shows as one. */
static MlattrType *
parse_vhlo_element_type (MlattrSpan text)
{
  g_auto (MlattrLexer) lexer = { .p = text.start, .start = text.start, .end = text.end };
  MlattrSpan kind = read_vhlo_name (&lexer);
  MlattrParser parser;

  if (!mlattr_span_is (kind, "quant") && !mlattr_span_is (kind, "quant_per_axis"))
    return NULL;

  MlattrType *type = (MlattrType *) parse_type (text, read_vhlo);
  if (type != NULL)
    return type;

  mlattr_parser_init (&parser, text.start, mlattr_span_length (text));
  type = mlattr_parse_type (&parser);
  mlattr_parser_clear (&parser);
  return type;
}

MlattrShapedType *
mlattr_parse_vhlo_quantized_tensor (MlattrSpan text)
{
  g_auto (MlattrLexer) lexer = { .p = text.start, .start = text.start, .end = text.end };
  gint64 shape[MLATTR_MAX_RANK];
  gsize rank = 0;

  if (!mlattr_span_is (read_vhlo_name (&lexer), "tensor") || !mlattr_lexer_accept (&lexer, '<'))
    return NULL;

  for (; mlattr_lexer_peek (&lexer) != '!'; rank++)
    if (rank == MLATTR_MAX_RANK || !read_integer (&lexer, &shape[rank])
        || !mlattr_lexer_accept (&lexer, 'x'))
      return NULL;

  g_autoptr (MlattrType) type = parse_vhlo_element_type ((MlattrSpan){ lexer.p, text.end });
  return type != NULL ? mlattr_tensor_of (shape, rank, type, NULL) : NULL;
}
