/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-file-private.h>

#include <mlattr/base/mlattr-memory-private.h>
#include <mlattr/base/mlattr-origin-private.h>

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

/**
 * SECTION:mlattr-file
 * @title: Reading files
 * @short_description: The bytes of a file, mapped or copied
 *
 * Every reader in mlattr takes a #GBytes and shares it with the values that it makes. These
 * functions make one in the ways that suit large files. mlattr remembers who may read the file, so
 * that #MlattrSaveStream can keep what is made of these bytes as private.
 */

#define PIECE_SIZE ((gsize) 8 << 20)
#define PIPE_SIZE (1 << 20)
#define FIRST_MAPPING_SIZE ((gsize) 256 << 10)

/* Returns NULL with the cause in errno. */
static GBytes *
map_descriptor (int fd)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return NULL;
  if (!S_ISREG (status.st_mode))
    {
      errno = S_ISDIR (status.st_mode) ? EISDIR : ENODEV;
      return NULL;
    }
  if (status.st_size == 0)
    return g_bytes_new (NULL, 0);

  /* The mapping is writable, because gjs lets scripts write to any GBytes; such writes never reach
   * the file. GMappedFile would reserve swap for that, and so refuse files larger than memory. */
  void *start =
      mmap (NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
  return start != MAP_FAILED
             ? mlattr_bytes_take_mapping (start, status.st_size, start, status.st_size)
             : NULL;
}

/**
 * mlattr_map_file:
 * @filename: (type filename): the path of the file
 * @error: return location for a #GError
 *
 * Maps a regular file into memory. Nothing is read until it is used. The caller vouches that
 * nothing rewrites the file meanwhile: the bytes would change, and reading past a new end raises
 * `SIGBUS`. Replacing the file, as #MlattrSaveStream does, is safe.
 *
 * Returns: (transfer full): the contents, or %NULL
 */
GBytes *
mlattr_map_file (const char *filename, GError **error)
{
  g_return_val_if_fail (filename != NULL, NULL);

  int fd = g_open (filename, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  GBytes *bytes = fd >= 0 ? map_descriptor (fd) : NULL;
  int cause = errno;

  if (bytes != NULL)
    bytes = mlattr_bytes_note_origin (bytes, fd, filename);
  if (fd >= 0)
    close (fd);
  if (bytes != NULL)
    return bytes;

  g_autofree char *name = g_filename_display_name (filename);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "cannot open %s: %s", name,
               cause == ENODEV ? "only a regular file can be mapped" : g_strerror (cause));
  return NULL;
}

/* Takes @bytes, and records that they came from the file of @stream, if it has one. */
static GBytes *
note_stream (GBytes *bytes, gpointer stream)
{
  if (bytes == NULL || !G_IS_FILE_DESCRIPTOR_BASED (stream))
    return bytes;
  return mlattr_bytes_note_origin (bytes, g_file_descriptor_based_get_fd (stream), NULL);
}

/* Doubles a mapping, which moves its pages and copies nothing. */
static gboolean
grow_mapping (guint8 **start, gsize *length, GError **error)
{
  void *moved = mremap (*start, *length, 2 * *length, MREMAP_MAYMOVE);

  if (moved == MAP_FAILED)
    return mlattr_fail (error, LIMIT, "the input does not fit in memory after %zu bytes", *length);

  *start = moved;
  *length *= 2;
  return TRUE;
}

/**
 * mlattr_read_stream:
 * @stream: the stream; it stays open
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reads a stream to its end.
 *
 * Returns: (transfer full): the contents, or %NULL
 */
GBytes *
mlattr_read_stream (GInputStream *stream, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (G_IS_INPUT_STREAM (stream), NULL);

  gsize size = 0, length = FIRST_MAPPING_SIZE;
  guint8 *start = mmap (NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  gssize count;

  if (start == MAP_FAILED)
    return mlattr_fail_null (error, LIMIT, "the input does not fit in memory");

  /* Page faults and waits for a pipe's writer cost more than the copy. Huge pages and a large pipe
   * make both rare. */
  madvise (start, length, MADV_HUGEPAGE);
  if (G_IS_FILE_DESCRIPTOR_BASED (stream))
    fcntl (g_file_descriptor_based_get_fd ((gpointer) stream), F_SETPIPE_SZ, PIPE_SIZE);

  do
    {
      count = size < length || grow_mapping (&start, &length, error) ? g_input_stream_read (
                  stream, start + size, MIN (length - size, PIECE_SIZE), cancellable, error)
                                                                     : -1;
      size += MAX (count, 0);
    }
  while (count > 0);

  g_autoptr (GBytes) bytes = mlattr_bytes_take_mapping (start, length, start, size);
  return count == 0 ? note_stream (g_steal_pointer (&bytes), stream) : NULL;
}

GBytes *
mlattr_read_file_with_progress (GFile *file,
                                GCancellable *cancellable,
                                MlattrProgressFunc progress,
                                gpointer progress_data,
                                GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  g_autoptr (GFileInfo) info = stream != NULL ? g_file_input_stream_query_info (
                                   stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, error)
                                              : NULL;
  guint8 *data;

  if (info == NULL)
    return NULL;

  /* A pipe has no size. */
  gsize size = g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE);
  if (size == 0)
    return mlattr_read_stream (G_INPUT_STREAM (stream), cancellable, error);

  g_autoptr (GBytes) bytes = mlattr_bytes_allocate (size, 1, &data, error);
  for (gsize done = 0, count; bytes != NULL && done < size; done += count)
    {
      if (!g_input_stream_read_all (G_INPUT_STREAM (stream), data + done,
                                    MIN (size - done, PIECE_SIZE), &count, cancellable, error))
        return NULL;
      if (count == 0)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                       "the file changed while being read");
          return NULL;
        }
      if (progress != NULL)
        progress (done + count, size, progress_data);
    }
  return note_stream (g_steal_pointer (&bytes), stream);
}

/**
 * mlattr_read_file:
 * @file: the file
 * @cancellable: (nullable): a #GCancellable
 * @error: return location for a #GError
 *
 * Reads a private copy of a file, which later changes to the file cannot reach.
 *
 * Returns: (transfer full): the contents, or %NULL
 */
GBytes *
mlattr_read_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail (G_IS_FILE (file), NULL);

  return mlattr_read_file_with_progress (file, cancellable, NULL, NULL, error);
}
