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
prefix_filename (const char *path, GError **error)
{
  g_prefix_error (error, "%s: ", is_standard (path) ? "standard input" : path);
  return FALSE;
}

/* No output may replace these files. FILE is not among them, since the library knows which outputs
 * are a new version of it. */
static GPtrArray *inputs, *parameter_inputs;

static void
note_input (GPtrArray **list, const char *path)
{
  if (*list == NULL)
    *list = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_ptr_array_add (*list, g_strdup (is_standard (path) ? "/dev/stdin" : path));
}

static gboolean
check_not_among (const char *path, GPtrArray *list, GError **error)
{
  return list == NULL || mlattr_check_output (path, (const char *const *) list->pdata, error);
}

/* Standard input can be mapped by its name if it is a whole file that this user may open. */
static gboolean
can_map_standard_input (void)
{
  return g_file_test ("/dev/stdin", G_FILE_TEST_IS_REGULAR) && access ("/dev/stdin", R_OK) == 0
         && lseek (STDIN_FILENO, 0, SEEK_CUR) == 0;
}

static GBytes *
read_bytes (const char *path, GError **error)
{
  if (is_standard (path) && can_map_standard_input ())
    return mlattr_map_file ("/dev/stdin", error);
  if (is_standard (path))
    {
      g_autoptr (GInputStream) stream = g_unix_input_stream_new (STDIN_FILENO, FALSE);
      return mlattr_read_stream (stream, NULL, error);
    }
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR) || !g_file_test (path, G_FILE_TEST_EXISTS))
    return mlattr_map_file (path, error);

  g_autoptr (GFile) file = mlattr_file_new_for_path (path, error);
  return file != NULL ? mlattr_read_file (file, NULL, error) : NULL;
}

GBytes *
read_input (const char *path, GError **error)
{
  note_input (&inputs, path);
  return read_bytes (path, error);
}

static MlattrLayouts *layouts;

gboolean
load_layouts (char **paths, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  if (paths == NULL)
    return TRUE;

  for (char **path = paths; *path != NULL; path++)
    {
      GFile *file = mlattr_file_new_for_path (*path, error);

      if (file == NULL)
        return FALSE;
      g_ptr_array_add (files, file);
      note_input (&inputs, *path);
    }
  layouts = mlattr_layouts_new_from_files ((GFile **) files->pdata, files->len, NULL, error);
  return layouts != NULL;
}

/* A shard index names other files, so it cannot be read as mere bytes. */
static gboolean
has_path (const char *path)
{
  return !is_standard (path)
         && (g_file_test (path, G_FILE_TEST_IS_REGULAR) || g_file_test (path, G_FILE_TEST_IS_DIR));
}

static MlattrWeights *
read_weights (const char *path, GPtrArray **list, GError **error)
{
  MlattrWeights *weights;

  if (has_path (path))
    weights = mlattr_weights_new_from_mapped_file (path, error);
  else
    {
      g_autoptr (GBytes) bytes = read_bytes (path, error);

      if (bytes == NULL)
        return NULL;
      weights = mlattr_weights_new_from_bytes (bytes, error);
    }
  if (weights == NULL)
    {
      prefix_filename (path, error);
      return NULL;
    }

  g_auto (GStrv) files = mlattr_weights_list_files (weights);
  for (char **file = files; *file != NULL; file++)
    note_input (list, *file);
  return weights;
}

MlattrWeights *
open_weights (const char *path, GError **error)
{
  return read_weights (path, &inputs, error);
}

MlattrNameMap *
open_name_map (const char *path, GError **error)
{
  g_autoptr (GBytes) json = read_input (path, error);

  if (json == NULL)
    return NULL;

  MlattrNameMap *map = mlattr_name_map_new_from_json (json, error);
  if (map == NULL)
    prefix_filename (path, error);
  return map;
}

typedef struct
{
  char *path;
  char *scope;
  MlattrWeights *weights;
} Parameters;

static GArray *parameters;

gboolean
load_parameters (char **arguments, GError **error)
{
  parameters = g_array_new (FALSE, FALSE, sizeof (Parameters));
  for (; arguments != NULL && *arguments != NULL; arguments++)
    {
      const char *sign =
          g_file_test (*arguments, G_FILE_TEST_EXISTS) ? NULL : strchr (*arguments, '=');
      const char *path = sign != NULL ? sign + 1 : *arguments;
      Parameters given = { .weights = read_weights (path, &parameter_inputs, error) };

      if (given.weights == NULL)
        return FALSE;
      given.path = g_strdup (path);
      given.scope = sign != NULL ? g_strndup (*arguments, sign - *arguments) : NULL;
      g_array_append_val (parameters, given);
    }
  return TRUE;
}

static MlattrDocument *
read_document (const char *path, GError **error)
{
  if (has_path (path))
    return mlattr_document_new_from_mapped_file_with_layouts (path, layouts, error);

  g_autoptr (GBytes) bytes = read_bytes (path, error);
  if (bytes == NULL)
    return NULL;

  MlattrDocument *document = mlattr_document_new_with_layouts (bytes, layouts, NULL, error);
  if (document == NULL)
    prefix_filename (path, error);
  return document;
}

MlattrDocument *
open_document (const char *path, GError **error)
{
  g_autoptr (MlattrDocument) document = read_document (path, error);

  for (guint i = 0; document != NULL && i < parameters->len; i++)
    {
      const Parameters *given = &g_array_index (parameters, Parameters, i);

      if (!mlattr_document_bind_parameters (document, given->scope, given->weights, error))
        {
          prefix_filename (given->path, error);
          return NULL;
        }
    }
  return g_steal_pointer (&document);
}

gboolean
require_output (const char *path, GError **error)
{
  return path != NULL || usage_error (error, "expected -o OUT");
}

static GFile *
find_output (const char *path, gboolean is_archive, GError **error)
{
  if (!check_not_among (path, inputs, error)
      || (!is_archive && !check_not_among (path, parameter_inputs, error)))
    return NULL;
  return mlattr_file_new_for_path (path, error);
}

GOutputStream *
open_output (const char *path, gboolean is_binary, GError **error)
{
  if (!is_standard (path))
    {
      g_autoptr (GFile) file = find_output (path, FALSE, error);
      return file != NULL ? (GOutputStream *) mlattr_save_stream_new (file, error) : NULL;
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

gboolean
write_root (MlattrOperation *root,
            const char *source,
            GOutputStream *stream,
            const char *path,
            GError **error)
{
  return mlattr_operation_write (root, stream, mlattr_operation_choose_format (root, path), NULL,
                                 error)
         || ((*error)->domain == MLATTR_DATA_ERROR && prefix_filename (source, error));
}

gboolean
save_root (MlattrOperation *root,
           MlattrDocument *document,
           const char *source,
           const char *path,
           GError **error)
{
  g_autoptr (GError) misnamed = NULL;
  MlattrFileFormat format;

  if (!mlattr_file_format_from_name (path, &format)
      && !mlattr_document_check_filename (document, path, &misnamed))
    return usage_error (error, "%s", misnamed->message);

  format = mlattr_operation_choose_format (root, path);

  g_autoptr (GOutputStream) stream =
      open_output (path, format == MLATTR_FILE_FORMAT_BYTECODE, error);
  return stream != NULL && write_root (root, source, stream, path, error)
         && commit_output (stream, error);
}

static gboolean
write_document (MlattrDocument *document,
                const char *path,
                const char *archive,
                gboolean is_forced,
                GError **error)
{
  if (archive != NULL)
    {
      if (is_standard (path) || is_standard (archive))
        return usage_error (error, "a model and its archive are written to files, not to -");

      g_autoptr (GFile) file = find_output (path, FALSE, error);
      g_autoptr (GFile) archive_file = file != NULL ? find_output (archive, TRUE, error) : NULL;
      return archive_file != NULL
             && mlattr_document_save_with_archive_full (
                 document, file, archive_file, is_forced ? MLATTR_SAVE_FORCE : MLATTR_SAVE_DEFAULT,
                 NULL, show_progress, "writing", error);
    }

  /* Even text is copied byte for byte, so its strings could hold a terminal's escapes. */
  g_autoptr (GOutputStream) stream = open_output (path, TRUE, error);
  return stream != NULL
         && mlattr_document_write (document, stream, NULL, show_progress, "writing", error)
         && commit_output (stream, error);
}

gboolean
save_document (MlattrDocument *document,
               const char *path,
               const char *archive,
               gboolean is_forced,
               GError **error)
{
  g_autoptr (GError) misnamed = NULL;

  if (!mlattr_document_check_filename (document, path, &misnamed))
    return usage_error (error, "%s", misnamed->message);
  if (!write_document (document, path, archive, is_forced, error))
    return FALSE;

  g_auto (GStrv) leftovers = mlattr_document_list_leftovers (document);
  for (char **name = leftovers; *name != NULL; name++)
    report ("constant '%s': its old data stays in the file, since a dialect's own encoding may use "
            "it too",
            *name);
  return TRUE;
}

static char *
count_weights (MlattrBatch *batch)
{
  guint n_reached, n_weights, n_others;

  mlattr_batch_count (batch, &n_reached, &n_weights, &n_others);
  if (n_others == 0)
    return g_strdup_printf ("%u of %u weights", n_reached, n_weights);
  return g_strdup_printf ("%u of %u weights, and %u other constant%s", n_reached, n_weights,
                          n_others, n_others == 1 ? "" : "s");
}

gboolean
save_batch (MlattrDocument *document,
            MlattrBatch *batch,
            const char *verb,
            const char *path,
            const char *archive,
            gboolean is_forced,
            GError **error)
{
  g_auto (GStrv) notes = mlattr_batch_list_notes (batch);
  g_autofree char *count = verb != NULL ? count_weights (batch) : NULL;

  if (!mlattr_batch_commit (batch, error)
      || !save_document (document, path, archive, is_forced, error))
    return FALSE;

  for (char **note = notes; *note != NULL; note++)
    report ("%s", *note);
  if (verb != NULL)
    report ("%s %s", verb, count);
  return TRUE;
}
