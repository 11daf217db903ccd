/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-file-private.h>

#include <mlattr/base/mlattr-foreign-private.h>
#include <mlattr/base/mlattr-origin-private.h>

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

/**
 * SECTION:mlattr-save-stream
 * @title: MlattrSaveStream
 * @short_description: Replaces a file whole or not at all
 *
 * What is written goes to a temporary file beside the target. mlattr_save_stream_commit() syncs it,
 * renames it over the target and syncs the folder; closing or dropping the stream without that
 * removes it. So a failure, a cancellation or a crash leaves the old file, and whoever has that
 * file mapped keeps seeing the old bytes.
 *
 * Symbolic links are followed. The target keeps its permissions, ACL and extended attributes,
 * except that nobody may read it who could not read the files that it was made from. A target that
 * is not a regular file, such as a pipe, is written directly. So is an open descriptor, such as
 * `/dev/stdout`, at its own position.
 *
 * mlattr's writers refuse a stream whose name ends in the suffix of another of their formats.
 */

#define MAX_LINKS 40
#define BLOCK_SIZE 4096

struct _MlattrSaveStream
{
  GOutputStream parent_instance;

  int fd;
  char *name; /* as it was given, before links are followed */
  char *target;
  char *temporary;     /* NULL if the target is written directly */
  gboolean is_unnamed; /* `temporary` is still a template, so a killed process leaves no file */
  mode_t new_mode;     /* what the umask or the folder gives a new file */
  gboolean is_renamed;
  gboolean has_failed;
  gboolean cannot_copy;
};

struct _MlattrSaveStreamClass
{
  GOutputStreamClass parent_class;
};

G_DEFINE_TYPE (MlattrSaveStream, mlattr_save_stream, G_TYPE_OUTPUT_STREAM)

static gboolean
fail_with (MlattrSaveStream *self, int number, GError **error)
{
  g_autofree char *name = g_filename_display_name (self->target != NULL ? self->target : "");

  /* Writing from a mapping of a file that was cut short is EFAULT, not SIGBUS. */
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "cannot write %s: %s", name,
               number == EFAULT ? "the file changed while being read" : g_strerror (number));
  self->has_failed = TRUE;
  return FALSE;
}

gboolean
mlattr_save_stream_check_room (MlattrSaveStream *self, guint64 size, GError **error)
{
  struct statvfs system;

  return self->temporary == NULL || fstatvfs (self->fd, &system) != 0 || system.f_blocks == 0
         || size / MAX (system.f_frsize, 1) <= system.f_bfree || fail_with (self, ENOSPC, error);
}

/* Starts writing to disk now, so that the final sync has little left to wait for. */
static void
start_sync (MlattrSaveStream *self, gssize written)
{
  if (written >= 1 << 20)
    sync_file_range (self->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

gsize
mlattr_save_stream_copy_mapped (MlattrSaveStream *self, gconstpointer data, gsize size)
{
  goffset offset;

  if (self->temporary == NULL || self->cannot_copy)
    return 0;

  int source = mlattr_open_origin (data, &offset);
  if (source < 0)
    return 0;

  /* A file system can share only whole blocks, so this copy stops at the next block boundary. */
  if (offset % BLOCK_SIZE != 0)
    size = MIN (size, (gsize) (BLOCK_SIZE - offset % BLOCK_SIZE));

  gssize copied = copy_file_range (source, &offset, self->fd, NULL, size, 0);
  close (source);

  self->cannot_copy = copied <= 0;
  start_sync (self, copied);
  return MAX (copied, 0);
}

static gssize
mlattr_save_stream_write (GOutputStream *stream,
                          const void *buffer,
                          gsize count,
                          GCancellable *cancellable,
                          GError **error)
{
  MlattrSaveStream *self = MLATTR_SAVE_STREAM (stream);
  gssize written;

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      self->has_failed = TRUE;
      return -1;
    }

  do
    written = write (self->fd, buffer, count);
  while (written < 0 && errno == EINTR);
  if (written < 0)
    fail_with (self, errno, error);

  start_sync (self, written);
  return written;
}

static gboolean
mlattr_save_stream_close (GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  MlattrSaveStream *self = MLATTR_SAVE_STREAM (stream);

  if (self->fd >= 0)
    close (g_steal_fd (&self->fd));
  if (self->temporary != NULL && !self->is_unnamed)
    g_unlink (self->temporary);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

static void
mlattr_save_stream_finalize (GObject *object)
{
  g_free (MLATTR_SAVE_STREAM (object)->name);
  g_free (MLATTR_SAVE_STREAM (object)->target);
  G_OBJECT_CLASS (mlattr_save_stream_parent_class)->finalize (object);
}

static void
mlattr_save_stream_class_init (MlattrSaveStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mlattr_save_stream_finalize;
  G_OUTPUT_STREAM_CLASS (klass)->write_fn = mlattr_save_stream_write;
  G_OUTPUT_STREAM_CLASS (klass)->close_fn = mlattr_save_stream_close;
}

static void
mlattr_save_stream_init (MlattrSaveStream *self)
{
  self->fd = -1;
}

/* Gives the number in a name like /dev/fd/1, or -1. */
static int
find_descriptor (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *real_folder = realpath (folder, NULL);
  g_autofree char *descriptors = realpath ("/proc/self/fd", NULL);
  guint64 number;

  if (real_folder == NULL || g_strcmp0 (real_folder, descriptors) != 0
      || !g_ascii_string_to_unsigned (name, 10, 0, G_MAXINT, &number, NULL))
    return -1;
  return number;
}

/* Unlike realpath(), this also follows a link to a file that does not exist yet. It stops at one
 * of our descriptors, and returns that or else -1. */
static int
follow_links (MlattrSaveStream *self)
{
  for (int i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (self->target, NULL);
      if (link == NULL)
        break;

      int descriptor = find_descriptor (self->target);
      if (descriptor >= 0)
        return descriptor;

      g_autofree char *folder = g_path_get_dirname (self->target);
      g_free (self->target);
      self->target = g_build_filename (g_path_is_absolute (link) ? "/" : folder, link, NULL);
    }
  return -1;
}

static void
open_temporary (MlattrSaveStream *self, int mode)
{
  g_autofree char *folder = g_path_get_dirname (self->target);

  self->temporary = g_build_filename (folder, ".mlattr-XXXXXX", NULL);
  self->is_unnamed = g_access ("/proc/self/fd", X_OK) == 0
                     && (self->fd = g_open (folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)) >= 0;
  if (!self->is_unnamed)
    self->fd = g_mkstemp_full (self->temporary, O_WRONLY | O_CLOEXEC, mode);
}

/* Who may read the result is known only at the end, so nobody may open the file until then. */
static gboolean
open_private_temporary (MlattrSaveStream *self)
{
  struct stat status;

  open_temporary (self, 0666);
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    return FALSE;

  self->new_mode = status.st_mode & ACCESSPERMS;
  if (!self->is_unnamed)
    {
      mlattr_save_stream_close (G_OUTPUT_STREAM (self), NULL, NULL);
      open_temporary (self, 0600);
    }
  return self->fd >= 0;
}

static gboolean
set_permissions (MlattrSaveStream *self)
{
  struct stat old;
  mode_t mode = self->new_mode;

  if (stat (self->target, &old) == 0)
    mode = mlattr_copy_permissions (self->fd, self->target, &old);
  return mlattr_set_mode_for_read_permissions (self->fd, mode,
                                               mlattr_object_get_read_permissions (self));
}

/* linkat() cannot replace the target, so the file gets a temporary name first. */
static gboolean
name_temporary (MlattrSaveStream *self)
{
  g_autofree char *descriptor = g_strdup_printf ("/proc/self/fd/%d", self->fd);

  do
    g_snprintf (strrchr (self->temporary, '-') + 1, sizeof "XXXXXX", "%06x",
                g_random_int_range (0, 1 << 24));
  while ((self->is_unnamed =
              linkat (AT_FDCWD, descriptor, AT_FDCWD, self->temporary, AT_SYMLINK_FOLLOW) != 0)
         && errno == EEXIST);
  return !self->is_unnamed;
}

/* Leaves the cause of a failure in errno. */
static gboolean
open_target (MlattrSaveStream *self)
{
  GStatBuf old;
  gboolean exists = g_stat (self->target, &old) == 0;

  if (exists ? g_access (self->target, W_OK) != 0 : errno != ENOENT)
    return FALSE;
  if (exists && !S_ISREG (old.st_mode))
    return (self->fd = g_open (self->target, O_WRONLY | O_CLOEXEC, 0)) >= 0;

  int descriptor = follow_links (self);
  if (descriptor >= 0)
    return (self->fd = fcntl (descriptor, F_DUPFD_CLOEXEC, 0)) >= 0;
  return open_private_temporary (self);
}

/**
 * mlattr_save_stream_new:
 * @file: the file to create or replace; it must have a local path
 * @error: return location for a #GError
 *
 * Starts replacing a file.
 *
 * Returns: (transfer full): the stream, or %NULL if the file or its folder cannot be written
 */
MlattrSaveStream *
mlattr_save_stream_new (GFile *file, GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  g_autoptr (MlattrSaveStream) self = g_object_new (MLATTR_TYPE_SAVE_STREAM, NULL);

  self->target = g_file_get_path (file);
  if (self->target == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   "only a file with a local path can be replaced safely");
      return NULL;
    }

  self->name = g_file_get_basename (file);
  if (!open_target (self))
    {
      fail_with (self, errno, error);
      return NULL;
    }
  return g_steal_pointer (&self);
}

/**
 * mlattr_save_stream_add_source:
 * @self: a stream
 * @source: a document, weights, or a constant's value or view
 *
 * Says that the output holds data of @source, so that it becomes no more readable than the files
 * which @source came from. mlattr's own writers do this; call it when you write such data yourself.
 *
 * Since: 0.2
 */
void
mlattr_save_stream_add_source (MlattrSaveStream *self, GObject *source)
{
  g_return_if_fail (MLATTR_IS_SAVE_STREAM (self));
  g_return_if_fail (G_IS_OBJECT (source));

  mlattr_object_inherit_read_permissions (self, source);
}

void
mlattr_stream_add_source (GOutputStream *stream, gpointer source)
{
  if (MLATTR_IS_SAVE_STREAM (stream))
    mlattr_object_inherit_read_permissions (stream, source);
}

/* Fails if output other than weights would replace a file of weights. transfer/ has the rule for
 * weights that replace weights. */
static gboolean
check_keeps_weights (const char *path, MlattrContentKind content, GError **error)
{
  if (path == NULL || content == MLATTR_CONTENT_SAFETENSORS || content == MLATTR_CONTENT_IRPA
      || content == MLATTR_CONTENT_NPY)
    return TRUE;

  g_autoptr (GBytes) old = mlattr_map_file (path, NULL);
  if (old == NULL || !mlattr_may_hold_weights (old))
    return TRUE;

  g_autofree char *name = g_path_get_basename (path), *quoted = mlattr_quote (name, -1);
  return mlattr_fail (error, INVALID,
                      "%s holds weights, which the output would destroy: write another file, or "
                      "remove this one first",
                      quoted);
}

gboolean
mlattr_stream_check_suffix (GOutputStream *stream, MlattrContentKind content, GError **error)
{
  if (!MLATTR_IS_SAVE_STREAM (stream) || MLATTR_SAVE_STREAM (stream)->name == NULL)
    return TRUE;
  return mlattr_check_suffix (MLATTR_SAVE_STREAM (stream)->name, content, error)
         && check_keeps_weights (mlattr_stream_get_replaced_path (stream), content, error);
}

const char *
mlattr_stream_get_replaced_path (GOutputStream *stream)
{
  if (!MLATTR_IS_SAVE_STREAM (stream) || MLATTR_SAVE_STREAM (stream)->temporary == NULL)
    return NULL;
  return MLATTR_SAVE_STREAM (stream)->target;
}

gboolean
mlattr_stream_can_start_over (GOutputStream *stream)
{
  return mlattr_stream_get_replaced_path (stream) != NULL
         && lseek (MLATTR_SAVE_STREAM (stream)->fd, 0, SEEK_CUR) == 0;
}

gboolean
mlattr_stream_start_over (GOutputStream *stream, GError **error)
{
  MlattrSaveStream *self = MLATTR_SAVE_STREAM (stream);

  if (ftruncate (self->fd, 0) != 0 || lseek (self->fd, 0, SEEK_SET) != 0)
    return fail_with (self, errno, error);
  return TRUE;
}

static char *
dup_real_target (MlattrSaveStream *self)
{
  g_autofree char *folder = g_path_get_dirname (self->target);
  g_autofree char *name = g_path_get_basename (self->target);
  g_autofree char *real_folder = realpath (folder, NULL);

  return g_build_filename (real_folder != NULL ? real_folder : folder, name, NULL);
}

gboolean
mlattr_save_stream_check_distinct (MlattrSaveStream *self, MlattrSaveStream *other, GError **error)
{
  if (self->temporary == NULL || other->temporary == NULL)
    return TRUE;

  g_autofree char *target = dup_real_target (self), *other_target = dup_real_target (other);
  return !g_str_equal (target, other_target)
         || mlattr_fail (error, INVALID, "a model and its weights cannot be one file");
}

static gboolean
sync_file (MlattrSaveStream *self, GError **error)
{
  if (self->fd < 0 || self->has_failed)
    return fail_with (self, self->has_failed ? EIO : EBADF, error);
  return self->temporary == NULL || (set_permissions (self) && g_fsync (self->fd) == 0)
         || fail_with (self, errno, error);
}

static gboolean
link_file (MlattrSaveStream *self, GError **error)
{
  return !self->is_unnamed || name_temporary (self) || fail_with (self, errno, error);
}

static gboolean
rename_file (MlattrSaveStream *self, GError **error)
{
  if (self->temporary == NULL)
    return TRUE;
  if (g_rename (self->temporary, self->target) != 0)
    return fail_with (self, errno, error);

  g_clear_pointer (&self->temporary, g_free);
  self->is_renamed = TRUE;
  return TRUE;
}

/* A folder that may be written but not read cannot be synced, nor can one on some file systems. */
static gboolean
sync_folder (MlattrSaveStream *self, GError **error)
{
  if (!self->is_renamed)
    return TRUE;

  g_autofree char *folder = g_path_get_dirname (self->target);
  int fd = g_open (folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  int cause = fd >= 0 && g_fsync (fd) == 0 ? 0 : errno;

  if (fd >= 0)
    close (fd);
  return cause == 0 || cause == EACCES || cause == EINVAL || fail_with (self, cause, error);
}

static gboolean
close_file (MlattrSaveStream *self, GError **error)
{
  return g_output_stream_close (G_OUTPUT_STREAM (self), NULL, error);
}

static gboolean
do_for_both (gboolean (*step) (MlattrSaveStream *, GError **),
             MlattrSaveStream *first,
             MlattrSaveStream *second,
             GError **error)
{
  return (first == NULL || step (first, error)) && step (second, error);
}

/**
 * mlattr_save_stream_commit:
 * @self: a stream
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Puts what was written in place of the target, and closes the stream. This fails if any write
 * did.
 *
 * Returns: whether the target was replaced
 */
gboolean
mlattr_save_stream_commit (MlattrSaveStream *self, GCancellable *cancellable, GError **error)
{
  return mlattr_save_stream_commit_after (self, NULL, cancellable, error);
}

/**
 * mlattr_save_stream_commit_after:
 * @self: a stream
 * @first: (nullable): the stream of a file that goes with it
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Commits two streams, and syncs both before it renames either. @first is renamed first. Make that
 * the weights, since the old model may have the only other copy of them.
 *
 * Returns: whether both targets were replaced
 *
 * Since: 0.3
 */
gboolean
mlattr_save_stream_commit_after (MlattrSaveStream *self,
                                 MlattrSaveStream *first,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_return_val_if_fail (MLATTR_IS_SAVE_STREAM (self), FALSE);
  g_return_val_if_fail (first == NULL || MLATTR_IS_SAVE_STREAM (first), FALSE);

  return (first == NULL || mlattr_save_stream_check_distinct (self, first, error))
         && do_for_both (sync_file, first, self, error)
         && !g_cancellable_set_error_if_cancelled (cancellable, error)
         && do_for_both (link_file, first, self, error)
         && do_for_both (rename_file, first, self, error)
         && do_for_both (sync_folder, first, self, error)
         && do_for_both (close_file, first, self, error);
}
