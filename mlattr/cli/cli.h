/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <mlattr/mlattr.h>

#include <stdio.h>

typedef enum
{
  STATUS_OK,
  STATUS_FAILED, /* also: diff found a difference */
  STATUS_USAGE,  /* also: diff cannot tell */
} Status;

typedef struct
{
  const char *name;
  const char *arguments;
  const char *summary;
  const char *example;
  const GOptionEntry *options;
  int min_arguments;
  int max_arguments;

  /* An error in the domain G_OPTION_ERROR is a usage error. A command may also fail without an
   * error, if it has already reported why. */
  gboolean (*run) (char **arguments, GError **error);

  /* As with diff(1), the status 1 is an answer, so every error has the status 2. */
  gboolean answers_by_status;
} Command;

extern const Command info_command, list_command, show_command, extract_command, replace_command,
    strip_command, repack_command, match_command, diff_command, layout_command, convert_command,
    ops_command, cut_command, reduce_command, expose_command, lift_command, freeze_command;

/* This declares an option that takes text. It uses the type for file names, so that GLib passes the
 * text on unchanged in any locale. */
#define TEXT_OPTION(name, letter, variable, help, placeholder)                                     \
  {                                                                                                \
    name, letter, 0, G_OPTION_ARG_FILENAME, &(variable), help, placeholder                         \
  }
#define FLAG_OPTION(name, variable, help)                                                          \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_NONE, &(variable), help                                               \
  }
#define LIST_OPTION(name, variable, help, placeholder)                                             \
  {                                                                                                \
    name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(variable), help, placeholder                        \
  }
#define OUTPUT_OPTION(variable)                                                                    \
  TEXT_OPTION ("output", 'o', variable, "Where to write; - is standard output", "OUT")

#define ARCHIVE_OPTION(variable)                                                                   \
  TEXT_OPTION ("archive", 0, variable, "Where to write the parameters", "OUT.irpa")

#define FORCE_OPTION(variable)                                                                     \
  FLAG_OPTION ("force", variable, "Overwrite a file of weights even if some would be lost")

#define usage_error(error, ...)                                                                    \
  (g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), FALSE)

/* terminal.c */

/* Prints a line on standard error, with its control characters escaped. */
void report (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Draws a bar on a terminal once the work has taken a while. It is a MlattrProgressFunc. */
void show_progress (guint64 done, guint64 total, gpointer label);
/* Shows the elapsed time and the bytes written until hide_progress(), for work whose total is
 * unknown. */
void show_activity (const char *label);
/* Shows a line on a terminal, until the next or until hide_progress(). */
void show_status (const char *text);
void hide_progress (void);

/* Parses a number of bytes such as `4096`, `64K` or `1.5MiB`. If @text is NULL, @size stays as it
 * is. */
gboolean parse_size (const char *text, guint64 *size, GError **error);
char *format_size (guint64 size);

/* files.c */

/* Maps a regular file, and reads any other; `-` is standard input. No output may replace what this
 * or open_weights() has read. */
GBytes *read_input (const char *path, GError **error);

/* Loads the files of --layouts for every document that is opened from now on. @paths may be
 * NULL. */
gboolean load_layouts (char **paths, GError **error);

MlattrDocument *open_document (const char *path, GError **error);
MlattrWeights *open_weights (const char *path, GError **error);
MlattrNameMap *open_name_map (const char *path, GError **error);

/* Loads the files of --parameters, to bind them to every document that is opened from now on.
 * @arguments may be NULL. */
gboolean load_parameters (char **arguments, GError **error);

/* Puts the path before the error's message, and returns FALSE. */
gboolean prefix_filename (const char *path, GError **error);

gboolean require_output (const char *path, GError **error);

/* A file changes only when its stream is committed. */
GOutputStream *open_output (const char *path, gboolean is_binary, GError **error);
gboolean commit_output (GOutputStream *stream, GError **error);

/* Writes an edited root of the document at @source. The suffix of @path chooses the format, if it
 * names one. */
gboolean write_root (MlattrOperation *root,
                     const char *source,
                     GOutputStream *stream,
                     const char *path,
                     GError **error);
gboolean save_root (MlattrOperation *root,
                    MlattrDocument *document,
                    const char *source,
                    const char *path,
                    GError **error);

/* @archive may be NULL. */
gboolean save_document (MlattrDocument *document,
                        const char *path,
                        const char *archive,
                        gboolean is_forced,
                        GError **error);

/* Commits the batch and saves the document. With a @verb, such as "replaced", it reports how many
 * weights the batch changed, for which it may have to read the whole program. @archive may be
 * NULL. */
gboolean save_batch (MlattrDocument *document,
                     MlattrBatch *batch,
                     const char *verb,
                     const char *path,
                     const char *archive,
                     gboolean is_forced,
                     GError **error);

/* table.c */

typedef struct Table Table;

/* @alignments has an `l` or an `r` for each column. */
Table *table_new (const char *alignments);
void table_free (Table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Table, table_free)

/* These fill the next cell. A highlighted one is red on a terminal. */
void table_add (Table *self, const char *text);
void table_add_highlighted (Table *self, const char *text);
void table_print (Table *self);

/* slice.c */

typedef struct
{
  gsize rank;
  gint64 offsets[MLATTR_MAX_RANK];
  gint64 sizes[MLATTR_MAX_RANK];
  gint64 steps[MLATTR_MAX_RANK];
  gboolean is_index[MLATTR_MAX_RANK]; /* a single index, which takes the dimension away */
} Slice;

/* Reads numpy's notation, such as `0:4,::2,-1`. Dimensions that it leaves out are whole. */
gboolean parse_slice (const char *text, MlattrShapedType *type, Slice *slice, GError **error);

/* values.c */

/* Prints the elements of a slice, shortened as numpy does. They come from @real if that is given,
 * and otherwise from @value. */
gboolean
print_values (MlattrElementsAttr *value, MlattrView *real, const Slice *slice, GError **error);
