/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/text/mlattr-scanner-private.h>

#include <mlattr/base/mlattr-checked-private.h>
#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/numeric/mlattr-bulk-private.h>
#include <mlattr/values/mlattr-immutable-private.h>

gboolean
mlattr_strip_hex_prefix (MlattrSpan *text, GError **error)
{
  if (!mlattr_span_has_prefix (*text, "0x") || mlattr_span_length (*text) % 2 != 0)
    return mlattr_fail (error, SYNTAX, "expected \"0x\" and an even number of hex digits");

  text->start += 2;
  return TRUE;
}

static gboolean
decode_into (const char *digits, guint8 *bytes, gsize size, GError **error)
{
  gsize n_good = mlattr_hex_decode (digits, bytes, size);

  if (n_good == size)
    return TRUE;

  g_autofree char *found = mlattr_quote (digits + 2 * n_good, 2);
  return mlattr_fail (error, SYNTAX, "expected hex digits for byte %zu of the data, found %s",
                      n_good, found);
}

GBytes *
mlattr_decode_hex (MlattrSpan digits, GError **error)
{
  guint8 *data;
  g_autoptr (GBytes) bytes =
      mlattr_bytes_allocate (mlattr_span_length (digits) / 2, 1, &data, error);

  return bytes != NULL && decode_into (digits.start, data, g_bytes_get_size (bytes), error)
             ? g_steal_pointer (&bytes)
             : NULL;
}

/* A blob starts with its alignment, in four bytes. */
static gboolean
read_header (MlattrSpan *digits, guint *alignment, GError **error)
{
  if (!mlattr_strip_hex_prefix (digits, error))
    return FALSE;
  if (mlattr_span_length (*digits) < 2 * sizeof (guint32))
    return mlattr_fail (error, SYNTAX, "expected four bytes of alignment at the start of the blob");

  const char *header = digits->start;
  digits->start += 2 * sizeof (guint32);
  return decode_into (header, (guint8 *) alignment, sizeof (guint32), error)
         && mlattr_check_alignment (*alignment, error);
}

static gboolean
prefix_error (const MlattrBlob *self, GError **error)
{
  g_prefix_error (error, "the blob on line %" G_GUINT64_FORMAT ": ", self->line);
  return FALSE;
}

gboolean
mlattr_blob_measure (const MlattrBlob *self, guint *alignment, guint64 *size, GError **error)
{
  MlattrSpan digits = self->value;

  if (!read_header (&digits, alignment, error))
    return prefix_error (self, error);

  *size = mlattr_span_length (digits) / 2;
  return TRUE;
}

GBytes *
mlattr_blob_decode (const MlattrBlob *self, guint *alignment, GError **error)
{
  MlattrSpan digits = self->value;
  GBytes *data = read_header (&digits, alignment, error) ? mlattr_decode_hex (digits, error) : NULL;

  if (data == NULL)
    prefix_error (self, error);
  return data;
}

MlattrBlob *
mlattr_chunk_find_blob (const MlattrChunk *self, MlattrStringAttr *key)
{
  if (self == NULL)
    return NULL;

  MlattrBlob *blob = g_hash_table_lookup (self->blobs_by_key, key);
  if (blob != NULL)
    return blob;

  blob = g_hash_table_lookup (self->file_blobs, key);
  return blob != NULL && !blob->is_key_ambiguous ? blob : NULL;
}

static void
add_blob (MlattrChunk *chunk, MlattrBlob *blob)
{
  MlattrBlob *earlier = g_hash_table_lookup (chunk->file_blobs, blob->key);

  g_ptr_array_add (chunk->blobs, blob);
  if (g_hash_table_contains (chunk->blobs_by_key, blob->key))
    return;

  g_hash_table_insert (chunk->blobs_by_key, blob->key, blob);
  if (earlier != NULL)
    blob->is_key_ambiguous = earlier->is_key_ambiguous = TRUE;
  else
    g_hash_table_insert (chunk->file_blobs, blob->key, blob);
}

/* Counts the lines from the lexer's anchor to @at, and moves the anchor there. */
static void
count_lines (MlattrLexer *lexer, const char *at)
{
  guint64 line = lexer->anchor_line;

  for (const char *p = lexer->anchor; p < at; p++)
    line += *p == '\n';
  mlattr_lexer_move_anchor (lexer, at, line);
}

static gboolean
have_same_digits (MlattrSpan a, MlattrSpan b)
{
  return mlattr_span_length (a) == mlattr_span_length (b)
         && g_ascii_strncasecmp (a.start, b.start, mlattr_span_length (a)) == 0;
}

static gboolean
scan_entry (MlattrLexer *lexer, MlattrChunk *chunk, gboolean is_builtin, gboolean is_first)
{
  count_lines (lexer, mlattr_lexer_mark (lexer));

  MlattrBlob blob = { .start = lexer->p, .line = lexer->anchor_line, .is_first = is_first };
  g_autoptr (MlattrStringAttr) key = mlattr_lexer_read_key (lexer);

  if (key == NULL || !mlattr_lexer_expect (lexer, ':'))
    return FALSE;

  count_lines (lexer, mlattr_lexer_mark (lexer));
  if ((is_builtin
       || (!mlattr_lexer_accept_token (lexer, "true")
           && !mlattr_lexer_accept_token (lexer, "false")))
      && !mlattr_lexer_read_raw_string (lexer, &blob.value))
    return FALSE;
  lexer->anchor = lexer->p;

  if (chunk == NULL)
    return TRUE;
  chunk->has_foreign_resources |= !is_builtin;
  if (!is_builtin)
    return TRUE;

  const MlattrBlob *earlier = g_hash_table_lookup (chunk->blobs_by_key, key);
  if (earlier != NULL && !have_same_digits (earlier->value, blob.value))
    return mlattr_lexer_check (
        lexer, blob.start,
        mlattr_refuse (key, "is repeated as the key of a resource, with other data",
                       &lexer->error));

  blob.key = g_steal_pointer (&key);
  add_blob (chunk, g_memdup2 (&blob, sizeof blob));
  return TRUE;
}

static gboolean
read_heading (MlattrLexer *lexer, MlattrSpan *name)
{
  *name = mlattr_lexer_read_word (lexer);
  return (name->start < name->end || mlattr_lexer_expected (lexer, "a name"))
         && mlattr_lexer_expect (lexer, ':') && mlattr_lexer_expect (lexer, '{');
}

gboolean
mlattr_scan_resources (MlattrLexer *lexer, MlattrChunk *chunk, guint64 *line)
{
  MlattrSpan section, owner;

  mlattr_lexer_move_anchor (lexer, lexer->p, *line);
  for (guint i = 0; lexer->error == NULL && !mlattr_lexer_accept_token (lexer, "#-}"); i++)
    {
      if ((i > 0 && !mlattr_lexer_accept (lexer, ',')
           && !mlattr_lexer_expected (lexer, "',' or '#-}'"))
          || !read_heading (lexer, &section))
        return FALSE;

      for (guint j = 0; mlattr_lexer_next_item (lexer, '}', j == 0) && read_heading (lexer, &owner);
           j++)
        {
          gboolean is_builtin =
              mlattr_span_is (section, "dialect_resources") && mlattr_span_is (owner, "builtin");

          for (guint k = 0; mlattr_lexer_next_item (lexer, '}', k == 0); k++)
            scan_entry (lexer, chunk, is_builtin, k == 0);
        }
    }

  count_lines (lexer, lexer->p);
  *line = lexer->anchor_line;
  return lexer->error == NULL;
}
