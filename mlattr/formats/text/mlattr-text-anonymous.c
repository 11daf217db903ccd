/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-anonymous-private.h>

#include <mlattr/formats/text/mlattr-text-details-private.h>
#include <mlattr/numeric/mlattr-rounding-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

/* Gives what a string stands for, whose bytes @decoded owns if it has escapes. */
static MlattrSpan
decode (const MlattrDetail *detail, MlattrStringAttr **decoded)
{
  MlattrSpan span = detail->span;
  gsize length;

  if (!detail->is_quoted || memchr (span.start, '\\', mlattr_span_length (span)) == NULL)
    return span;

  g_autofree char *quoted =
      g_strdup_printf ("\"%.*s\"", (int) mlattr_span_length (span), span.start);
  g_auto (MlattrLexer) lexer = { .p = quoted, .end = quoted + strlen (quoted) };
  *decoded = mlattr_lexer_read_string (&lexer);
  if (*decoded == NULL)
    return span;

  const char *text = (const char *) mlattr_string_attr_get_data (*decoded, &length);
  return (MlattrSpan){ text, text + length };
}

/* What must stay */

typedef struct
{
  MlattrPseudonyms *pseudonyms;
  const char *first_path;
} Survey;

static void
note_detail (const MlattrDetail *detail, gpointer data)
{
  Survey *self = data;
  g_autoptr (MlattrStringAttr) decoded = NULL;

  if (detail->kind == MLATTR_DETAIL_PATH && self->first_path == NULL)
    self->first_path = detail->span.start;
  if (detail->kind != MLATTR_DETAIL_STRING)
    return;

  MlattrSpan text = decode (detail, &decoded);
  mlattr_pseudonyms_note (self->pseudonyms, text.start, mlattr_span_length (text), detail->role);
}

gboolean
mlattr_text_source_note_strings (MlattrTextSource *self,
                                 MlattrStringRole role,
                                 MlattrPseudonyms *pseudonyms,
                                 GError **error)
{
  Survey survey = { pseudonyms };

  mlattr_text_source_find_details (self, role, note_detail, &survey);
  return survey.first_path == NULL
         || mlattr_fail (error, UNSUPPORTED,
                         "line %" G_GUINT64_FORMAT
                         ": a path without quotes would stay there, since "
                         "nothing tells where it ends: remove it, print the model without "
                         "--mlir-pretty-debuginfo, or use --allow-leftovers",
                         mlattr_text_source_count_lines (self, survey.first_path));
}

/* Custom syntax has a function's visibility or linkage before its symbol. */
static gboolean
is_spelled_private (const MlattrProgram *program, guint operation)
{
  const MlattrOperationText *text =
      mlattr_text_file_get_operation (mlattr_program_get_text_file (program), operation);
  MlattrLexer lexer = { .p = text->name.end, .end = text->end };
  MlattrSpan word = mlattr_lexer_read_word (&lexer);

  return mlattr_span_is (word, "private") || mlattr_span_is (word, "nested")
         || mlattr_span_is (word, "internal");
}

gboolean
mlattr_text_source_note_names (MlattrSource *source, MlattrPseudonyms *pseudonyms, GError **error)
{
  const MlattrProgram *program = mlattr_source_get_program (source);

  for (guint i = 0; i < program->file->n_operations; i++)
    if (mlattr_program_has_trait (program, i, MLATTR_TRAIT_FUNCTION))
      mlattr_pseudonyms_note_function (pseudonyms, program, i, is_spelled_private (program, i));
  return mlattr_text_source_note_strings ((MlattrTextSource *) source, MLATTR_STRING_UNKNOWN,
                                          pseudonyms, error);
}

/* What takes the place of the rest */

typedef struct
{
  MlattrPseudonyms *pseudonyms;
  GHashTable *variables; /* MlattrSpan → its number */
  MlattrRespellFunc func;
  gpointer data;
} Respeller;

/* Printers make names such as `%cst_3` and `%int-1`, which are worth keeping. None is like `%v1`. */
static gboolean
is_generated (MlattrSpan name)
{
  static const char *const stems[] = {
    "",    "arg", "bb",   "c",   "cst", "d",   "false", "in",
    "int", "map", "none", "out", "s",   "set", "true",
  };

  while (name.end > name.start
         && (g_ascii_isdigit (name.end[-1]) || name.end[-1] == '_' || name.end[-1] == '-'))
    name.end--;
  for (gsize i = 0; i < G_N_ELEMENTS (stems); i++)
    if (mlattr_span_is (name, stems[i]))
      return TRUE;
  return FALSE;
}

static void
respell_variable (Respeller *self, MlattrSpan name)
{
  char text[16];

  if (is_generated (name))
    return;

  if (!g_hash_table_contains (self->variables, &name))
    g_hash_table_insert (self->variables, g_memdup2 (&name, sizeof name),
                         GUINT_TO_POINTER (g_hash_table_size (self->variables) + 1));
  g_snprintf (text, sizeof text, "v%u",
              GPOINTER_TO_UINT (g_hash_table_lookup (self->variables, &name)));
  self->func (self->data, name, text);
}

static void
respell_float (Respeller *self, const MlattrDetail *detail)
{
  g_autofree char *old = g_strndup (detail->span.start, mlattr_span_length (detail->span));
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_str_has_prefix (old, "0x"))
    {
      guint64 bits = g_ascii_strtoull (old, NULL, 16);

      if (mlattr_float_format_is_wide (detail->format)
          || !mlattr_round_learned_floats (detail->format, (guint8 *) &bits, 1))
        return;
      g_snprintf (text, sizeof text, "0x%" G_GINT64_MODIFIER "X", bits);
    }
  else
    {
      double number = g_ascii_strtod (old, NULL);
      double rounded = mlattr_round_learned (number, detail->format);

      if (rounded == number)
        return;
      g_ascii_formatd (text, sizeof text, "%.6e", rounded);
    }
  self->func (self->data, detail->span, text);
}

static void
respell_detail (const MlattrDetail *detail, gpointer data)
{
  Respeller *self = data;
  g_autoptr (MlattrStringAttr) decoded = NULL;

  if (detail->kind == MLATTR_DETAIL_VARIABLE)
    respell_variable (self, detail->span);
  if (detail->kind == MLATTR_DETAIL_FLOAT)
    respell_float (self, detail);
  if (detail->kind != MLATTR_DETAIL_STRING || detail->role == MLATTR_STRING_KEYWORD)
    return;

  MlattrSpan text = decode (detail, &decoded);
  const char *pseudonym =
      mlattr_pseudonyms_get (self->pseudonyms, text.start, mlattr_span_length (text));
  if (pseudonym != NULL)
    self->func (self->data, detail->span, pseudonym);
}

void
mlattr_text_source_respell (MlattrTextSource *self,
                            MlattrPseudonyms *pseudonyms,
                            MlattrRespellFunc func,
                            gpointer data)
{
  g_autoptr (GHashTable) variables =
      g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);

  mlattr_text_source_find_details (self, MLATTR_STRING_UNKNOWN, respell_detail,
                                   &(Respeller){ pseudonyms, variables, func, data });
}
