/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli.h"

/* The two commands that change how data is stored. */

/* Smaller constants are mostly shapes and indices, without which a model does not compile. */
#define DEFAULT_MIN_SIZE 1024

static char *output, *min_size_text, *storage_name;
static gboolean to_zeros;

static const GOptionEntry strip_options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("min-size",
               0,
               min_size_text,
               "Keep constants below this size; the default is 1K",
               "N"),
  FLAG_OPTION ("zeros", to_zeros, "Make resources zero splats too, for compilers that need data"),
  G_OPTION_ENTRY_NULL
};

static const GOptionEntry repack_options[] = {
  OUTPUT_OPTION (output),
  TEXT_OPTION ("storage", 0, storage_name, "Where the data is to go", "inline|resource"),
  TEXT_OPTION ("min-size",
               0,
               min_size_text,
               "Leave constants below this size; the default is 1K for resources, and 0 for inline",
               "N"),
  G_OPTION_ENTRY_NULL
};

typedef gboolean (*EditFunc) (MlattrDocument *document,
                              MlattrConstant *constant,
                              guint64 min_size,
                              GError **error);

static gboolean
edit_each (const char *path, EditFunc edit, guint64 min_size, GError **error)
{
  g_autoptr (MlattrDocument) document =
      require_output (output, error) && parse_size (min_size_text, &min_size, error)
          ? open_document (path, error)
          : NULL;

  if (document == NULL)
    return FALSE;

  for (guint i = 0, count = mlattr_document_get_n_constants (document); i < count; i++)
    {
      g_autoptr (MlattrConstant) constant = mlattr_document_get_constant (document, i, NULL);

      if (!edit (document, constant, min_size, error))
        return FALSE;
      show_progress (i + 1, count, "reading");
    }
  return save_document (document, output, error);
}

/* What could not be put back stays. Only decoding tells that for certain. */
static gboolean
is_recoverable (MlattrConstant *constant)
{
  g_autoptr (GError) obstacle = NULL;
  g_autoptr (MlattrElementsAttr) value = mlattr_constant_check_exportable (constant, &obstacle)
                                             ? mlattr_constant_get_value (constant, &obstacle)
                                             : NULL;

  if (value == NULL)
    report ("kept %s", obstacle->message);
  return value != NULL;
}

static gboolean
strip (MlattrDocument *document, MlattrConstant *constant, guint64 min_size, GError **error)
{
  gboolean is_wanted =
      mlattr_constant_get_storage (constant) == MLATTR_STORAGE_NO_DATA
              && mlattr_constant_check (constant, NULL)
          ? to_zeros
                && mlattr_type_get_element_size (mlattr_shaped_type_get_element_type (
                       mlattr_constant_get_value_type (constant)))
                       > 0
          : (mlattr_constant_get_size (constant) >= min_size
             || !mlattr_constant_check (constant, NULL))
                && is_recoverable (constant);

  return !is_wanted
         || mlattr_document_strip (document, mlattr_constant_get_name (constant), to_zeros, error);
}

static gboolean
repack (MlattrDocument *document, MlattrConstant *constant, guint64 min_size, GError **error)
{
  gboolean to_inline = g_str_equal (storage_name, "inline");

  if (mlattr_constant_get_storage (constant)
          != (to_inline ? MLATTR_STORAGE_RESOURCE : MLATTR_STORAGE_INLINE)
      || mlattr_constant_get_size (constant) < min_size || !is_recoverable (constant))
    return TRUE;
  return mlattr_document_repack (document, mlattr_constant_get_name (constant),
                                 to_inline ? MLATTR_STORAGE_INLINE : MLATTR_STORAGE_RESOURCE,
                                 error);
}

static gboolean
run_strip (char **arguments, GError **error)
{
  return edit_each (arguments[0], strip, DEFAULT_MIN_SIZE, error);
}

static gboolean
run_repack (char **arguments, GError **error)
{
  gboolean to_inline = g_strcmp0 (storage_name, "inline") == 0;

  if (!to_inline && g_strcmp0 (storage_name, "resource") != 0)
    return usage_error (error, "expected --storage inline or --storage resource");
  return edit_each (arguments[0], repack, to_inline ? 0 : DEFAULT_MIN_SIZE, error);
}

const Command strip_command = { "strip",
                                "FILE -o OUT",
                                "Drop the weights, and keep a model that compiles",
                                "model.mlir -o small.mlir --zeros",
                                strip_options,
                                1,
                                1,
                                run_strip };

const Command repack_command = { "repack",
                                 "FILE -o OUT --storage inline|resource",
                                 "Move data between dense and dense_resource",
                                 "model.mlir -o packed.mlir --storage resource",
                                 repack_options,
                                 1,
                                 1,
                                 run_repack };
