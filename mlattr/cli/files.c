/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"
#include "terminal-stream.h"

#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <unistd.h>

static gboolean
is_standard (const char *path)
{
  return g_str_equal (path, "-");
}

gboolean
blame_file (const char *path, GError **error)
{
  g_prefix_error (error, "%s: ", is_standard (path) ? "standard input" : path);
  return FALSE;
}

GBytes *
read_input (const char *path, GError **error)
{
  if (is_standard (path))
    {
      g_autoptr (GInputStream) stream = g_unix_input_stream_new (STDIN_FILENO, FALSE);
      return mlattr_read_stream (stream, NULL, error);
    }
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR) || !g_file_test (path, G_FILE_TEST_EXISTS))
    return mlattr_map_file (path, error);

  g_autoptr (GFile) file = g_file_new_for_path (path);
  return mlattr_read_file (file, NULL, error);
}

static MlattrLayouts *layouts;

gboolean
load_layouts (char **paths, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  if (paths == NULL)
    return TRUE;

  for (char **path = paths; *path != NULL; path++)
    g_ptr_array_add (files, g_file_new_for_path (*path));
  layouts = mlattr_layouts_new_from_files ((GFile **) files->pdata, files->len, NULL, error);
  return layouts != NULL;
}

MlattrDocument *
new_document (GBytes *bytes, GError **error)
{
  return mlattr_document_new_with_layouts (bytes, layouts, NULL, error);
}

MlattrDocument *
open_document (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = read_input (path, error);
  MlattrDocument *document = bytes != NULL ? new_document (bytes, error) : NULL;

  if (bytes != NULL && document == NULL)
    blame_file (path, error);
  return document;
}

gboolean
require_output (const char *path, GError **error)
{
  return path != NULL || usage_error (error, "expected -o OUT");
}

GOutputStream *
open_output (const char *path, gboolean is_binary, GError **error)
{
  if (!is_standard (path))
    {
      g_autoptr (GFile) file = g_file_new_for_path (path);
      return (GOutputStream *) mlattr_save_stream_new (file, error);
    }
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  if (!isatty (STDOUT_FILENO))
    return g_steal_pointer (&stream);
  if (!is_binary)
    return terminal_stream_new (stream);

  (void) usage_error (error, "the output is not for a terminal: redirect it, or name a file");
  return NULL;
}

gboolean
commit_output (GOutputStream *stream, GError **error)
{
  return !MLATTR_IS_SAVE_STREAM (stream)
         || mlattr_save_stream_commit (MLATTR_SAVE_STREAM (stream), NULL, error);
}

static gboolean
save_document (MlattrDocument *document, const char *path, GError **error)
{
  g_autoptr (GError) misnamed = NULL;

  if (!mlattr_document_check_filename (document, path, &misnamed))
    return usage_error (error, "%s", misnamed->message);

  /* Even text is copied byte for byte, so its strings could hold a terminal's escapes. */
  g_autoptr (GOutputStream) stream = open_output (path, TRUE, error);
  if (stream == NULL
      || !mlattr_document_write (document, stream, NULL, show_progress, "writing", error)
      || !commit_output (stream, error))
    return FALSE;

  g_auto (GStrv) leftovers = mlattr_document_list_leftovers (document);
  for (char **name = leftovers; *name != NULL; name++)
    report ("constant '%s': its old data stays in the file, since a dialect's own encoding may use "
            "it too",
            *name);
  return TRUE;
}

gboolean
save_batch (MlattrDocument *document,
            MlattrBatch *batch,
            const char *verb,
            const char *path,
            GError **error)
{
  g_auto (GStrv) notes = mlattr_batch_list_notes (batch);
  guint n_reached, n_weights, n_others;

  mlattr_batch_count (batch, &n_reached, &n_weights, &n_others);
  if (!mlattr_batch_commit (batch, error) || !save_document (document, path, error))
    return FALSE;

  for (char **note = notes; *note != NULL; note++)
    report ("%s", *note);
  if (n_others == 0)
    report ("%s %u of %u weights", verb, n_reached, n_weights);
  else
    report ("%s %u of %u weights, and %u other constant%s", verb, n_reached, n_weights, n_others,
            n_others == 1 ? "" : "s");
  return TRUE;
}
