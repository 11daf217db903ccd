/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/formats/text/mlattr-text-anonymous-private.h>

#include <mlattr/formats/text/mlattr-text-tokens-private.h>
#include <mlattr/numeric/mlattr-rounding-private.h>
#include <mlattr/source/mlattr-users-private.h>
#include <mlattr/text/program/mlattr-text-file-private.h>

/* Returns the bytes of a string. If it has escapes, @decoded is set to the owner of those bytes. */
static MlattrSpan
decode (const MlattrTextToken *token, MlattrStringAttr **decoded)
{
  MlattrSpan span = token->span;
  gsize length;

  if (!token->is_quoted || !mlattr_span_contains (span, '\\'))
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

/* Collecting the strings and their roles */

typedef struct
{
  MlattrPseudonyms *pseudonyms;
  const char *first_path;
} StringCollector;

static void
note_token (const MlattrTextToken *token, gpointer data)
{
  StringCollector *self = data;
  g_autoptr (MlattrStringAttr) decoded = NULL;

  if (token->kind == MLATTR_TEXT_TOKEN_PATH && self->first_path == NULL)
    self->first_path = token->span.start;
  if (token->kind != MLATTR_TEXT_TOKEN_STRING)
    return;

  MlattrSpan text = decode (token, &decoded);
  mlattr_pseudonyms_note (self->pseudonyms, text.start, mlattr_span_length (text), token->role);
}

gboolean
mlattr_text_source_note_strings (MlattrTextSource *self,
                                 MlattrStringRole role,
                                 MlattrPseudonyms *pseudonyms,
                                 GError **error)
{
  StringCollector collector = { pseudonyms };

  mlattr_text_source_foreach_token (self, role, note_token, &collector);
  return collector.first_path == NULL
         || mlattr_fail (error, UNSUPPORTED,
                         "line %" G_GUINT64_FORMAT
                         ": a path without quotes would stay there, since "
                         "nothing tells where it ends: remove it, print the model without "
                         "--mlir-pretty-debuginfo, or use --allow-leftovers",
                         mlattr_text_source_count_lines (self, collector.first_path));
}

/* Custom syntax has a function's visibility or linkage before its symbol. */
static gboolean
has_private_keyword (const MlattrProgram *program, guint operation)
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
      mlattr_pseudonyms_note_function (pseudonyms, program, i, has_private_keyword (program, i));
  return mlattr_text_source_note_strings ((MlattrTextSource *) source, MLATTR_STRING_UNKNOWN,
                                          pseudonyms, error);
}

/* Replacing names and floats */

typedef struct
{
  MlattrPseudonyms *pseudonyms;
  GHashTable *variables; /* MlattrSpan → its number */
  MlattrReplaceTextFunc func;
  gpointer data;
} Anonymizer;

/* Printers generate names such as `%cst_3` and `%int-1`, which reveal nothing and are kept. None of
 * them can clash with a new name such as `%v1`. */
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
anonymize_variable (Anonymizer *self, MlattrSpan name)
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
anonymize_float (Anonymizer *self, const MlattrTextToken *token)
{
  g_autofree char *old = g_strndup (token->span.start, mlattr_span_length (token->span));
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  if (g_str_has_prefix (old, "0x"))
    {
      guint64 bits = g_ascii_strtoull (old, NULL, 16);

      if (mlattr_float_format_is_wide (token->format)
          || !mlattr_round_learned_floats (token->format, (guint8 *) &bits, 1))
        return;
      g_snprintf (text, sizeof text, "0x%" G_GINT64_MODIFIER "X", bits);
    }
  else
    {
      double number = g_ascii_strtod (old, NULL);
      double rounded = mlattr_round_learned (number, token->format);

      if (rounded == number)
        return;
      g_ascii_formatd (text, sizeof text, "%.6e", rounded);
    }
  self->func (self->data, token->span, text);
}

static void
anonymize_token (const MlattrTextToken *token, gpointer data)
{
  Anonymizer *self = data;
  g_autoptr (MlattrStringAttr) decoded = NULL;

  if (token->kind == MLATTR_TEXT_TOKEN_VARIABLE)
    anonymize_variable (self, token->span);
  if (token->kind == MLATTR_TEXT_TOKEN_FLOAT)
    anonymize_float (self, token);
  if (token->kind != MLATTR_TEXT_TOKEN_STRING || token->role == MLATTR_STRING_KEYWORD)
    return;

  MlattrSpan text = decode (token, &decoded);
  const char *pseudonym =
      mlattr_pseudonyms_get (self->pseudonyms, text.start, mlattr_span_length (text));
  if (pseudonym != NULL)
    self->func (self->data, token->span, pseudonym);
}

void
mlattr_text_source_anonymize (MlattrTextSource *self,
                              MlattrPseudonyms *pseudonyms,
                              MlattrReplaceTextFunc func,
                              gpointer data)
{
  g_autoptr (GHashTable) variables =
      g_hash_table_new_full (mlattr_span_hash, mlattr_span_equal, g_free, NULL);

  mlattr_text_source_foreach_token (self, MLATTR_STRING_UNKNOWN, anonymize_token,
                                    &(Anonymizer){ pseudonyms, variables, func, data });
}
