/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/mlattr.h>

#include <glib/gstdio.h>

/* Shared by the C tests. Statements check `error`, a GError * that the test declares. */

#define LIST(...) (gint64[]){ __VA_ARGS__ }, G_N_ELEMENTS (((gint64[]){ __VA_ARGS__ }))

/* The call must fail, with @words in its message. */
#define assert_refused(call, words)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (GError) error = NULL;                                                               \
    g_assert_false (call);                                                                         \
    g_assert_nonnull (error);                                                                      \
    if (strstr (error->message, words) == NULL)                                                    \
      g_error ("%s: expected \"%s\" in: %s", G_STRLOC, words, error->message);                     \
  }                                                                                                \
  G_STMT_END

static inline gpointer
parse_type (const char *text)
{
  GError *error = NULL;
  MlattrType *type = mlattr_type_parse (text, &error);

  g_assert_no_error (error);
  return type;
}

static inline gpointer
parse_attribute (const char *text)
{
  GError *error = NULL;
  MlattrAttribute *attribute = mlattr_attribute_parse (text, &error);

  g_assert_no_error (error);
  return attribute;
}

static inline void
assert_text (gpointer value, const char *expected)
{
  g_assert_nonnull (value);

  g_autofree char *text = MLATTR_IS_TYPE (value)          ? mlattr_type_to_string (value)
                          : MLATTR_IS_AFFINE_EXPR (value) ? mlattr_affine_expr_to_string (value)
                                                          : mlattr_attribute_to_string (value);
  g_assert_cmpstr (text, ==, expected);
}

/* Takes @value. */
static inline void
assert_new (gpointer value, const char *expected)
{
  assert_text (value, expected);
  g_object_unref (value);
}

static inline GBytes *
read_sample (const char *name)
{
  GBytes *bytes = mlattr_map_file (g_test_get_filename (G_TEST_DIST, "samples", name, NULL), NULL);

  g_assert_nonnull (bytes);
  return bytes;
}

static inline char **
read_sample_lines (const char *name)
{
  g_autoptr (GBytes) bytes = read_sample (name);
  g_autofree char *text = g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) - 1);

  return g_strsplit (text, "\n", -1);
}

static inline MlattrDocument *
open_bytes (GBytes *bytes)
{
  GError *error = NULL;
  MlattrDocument *document = mlattr_document_new_from_bytes (bytes, &error);

  g_assert_no_error (error);
  return document;
}

static inline MlattrDocument *
open_sample (const char *name)
{
  g_autoptr (GBytes) bytes = read_sample (name);

  return open_bytes (bytes);
}

static inline MlattrDocument *
open_text (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return open_bytes (bytes);
}

static inline gpointer
get_value (MlattrDocument *document, const char *name)
{
  GError *error = NULL;
  g_autoptr (MlattrConstant) constant = mlattr_document_lookup (document, name, &error);

  g_assert_no_error (error);

  MlattrElementsAttr *value = mlattr_constant_get_value (constant, &error);
  g_assert_no_error (error);
  return value;
}

/* The path of an empty folder, which goes away with its files. */
typedef char Scratch;

static inline Scratch *
scratch_new (void)
{
  return g_dir_make_tmp ("mlattr-test-XXXXXX", NULL);
}

static inline void
scratch_free (Scratch *self)
{
  g_autoptr (GDir) folder = g_dir_open (self, 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (self, name, NULL);
      g_unlink (path);
    }
  g_rmdir (self);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scratch, scratch_free)

static inline GBytes *
finish_stream (GOutputStream *stream)
{
  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static inline GBytes *
save_to_bytes (MlattrDocument *document)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();

  g_assert_true (mlattr_document_write (document, stream, NULL, NULL, NULL, NULL));
  return finish_stream (stream);
}

static inline gboolean
bytes_contain (GBytes *bytes, gconstpointer part, gsize size)
{
  return memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), part, size) != NULL;
}

/* @opening and @closing, each @depth times, around @middle. */
static inline char *
nest (const char *opening, const char *middle, const char *closing, guint depth)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i <= 2 * depth; i++)
    g_string_append (text, i < depth ? opening : i == depth ? middle : closing);
  return g_string_free (text, FALSE);
}
