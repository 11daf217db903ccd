/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/mlattr-data-runs-private.h>

#include <mlattr/base/mlattr-error-private.h>
#include <mlattr/values/mlattr-opaque-private.h>

/* Binary data in a string has printable bytes between its escapes, but hardly ever more than
 * this. */
#define MAX_BETWEEN_ESCAPES 16

typedef struct
{
  const char *start; /* NULL between runs */
  const char *last;
  gsize n_data_chars;
} Run;

/* Adds the data character at @p to a run. Returns whether the run is now long enough, and has at
 * least one data character for every @sparseness of the minimum length. */
static gboolean
extend (Run *run, const char *p, gsize sparseness)
{
  if (run->start == NULL)
    *run = (Run){ .start = p };
  run->last = p;
  run->n_data_chars++;

  gsize length = p + 1 - run->start;
  return length >= MLATTR_MIN_DATA_RUN && run->n_data_chars * sparseness >= MLATTR_MIN_DATA_RUN;
}

static gboolean
may_separate_numbers (char c)
{
  return g_ascii_isspace (c) || (c != '\0' && strchr (",.+-/[]()>xX\\\"", c) != NULL);
}

/* The letters are for hex digits, for types as in `1.0 : f32`, and for `inf`. */
static gboolean
may_be_part_of_number (char c)
{
  return g_ascii_isxdigit (c) || c == ':' || c == 'i' || c == 'n' || c == 'u';
}

static gboolean
is_base64 (char c)
{
  return g_ascii_isalnum (c) || c == '+' || c == '/';
}

/* Returns the last character of a quantized type at @p, or @p if there is none. */
static const char *
skip_quantized_type (const char *p, const char *end, gboolean *has_broken_type)
{
  MlattrLexer lexer = { .p = p, .end = end };

  if (*has_broken_type
      || (!mlattr_span_has_prefix ((MlattrSpan){ p, end }, "!quant.")
          && !mlattr_span_has_prefix ((MlattrSpan){ p, end }, "!vhlo.quant")))
    return p;

  MlattrSpan name = mlattr_lexer_read_name (&lexer);
  if (name.end == end || *name.end != '<')
    return p;

  /* Searching again after a body that does not close could take quadratic time. */
  gsize length = mlattr_measure_opaque_body (name.end, end);
  *has_broken_type = length == 0;
  return name.end + length - 1;
}

const char *
mlattr_find_data_run (MlattrSpan text)
{
  Run numbers = { NULL }, word = { NULL }, escapes = { NULL };
  gboolean has_broken_type = FALSE;

  for (const char *p = text.start; p < text.end; p++)
    {
      if (*p == '!')
        p = skip_quantized_type (p, text.end, &has_broken_type);

      if (g_ascii_isdigit (*p))
        {
          if (extend (&numbers, p, 10))
            return numbers.start;
        }
      else if (*p == 'a' && mlattr_span_has_prefix ((MlattrSpan){ p, text.end }, "array<"))
        p += strlen ("array"); /* dense arrays in a row count as one run */
      else if (!may_separate_numbers (*p) && !may_be_part_of_number (*p))
        numbers.start = NULL;

      if (!is_base64 (*p) || (*p == '/' && word.start == NULL))
        word.start = NULL;
      else if (extend (&word, p, 1))
        return word.start;

      if (escapes.start != NULL && p - escapes.last > MAX_BETWEEN_ESCAPES)
        escapes.start = NULL;
      if (*p == '\\' && extend (&escapes, p, 8))
        return escapes.start;
    }
  return NULL;
}

gboolean
mlattr_refuse_data_run (const char *place, GError **error)
{
  return mlattr_fail (error, UNSUPPORTED,
                      "%s: 1 KiB or more of what may be weights would stay there, in a form that "
                      "mlattr cannot strip: remove it, or use --allow-leftovers",
                      place);
}
