/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-origin-private.h>

#include <fcntl.h>
#include <unistd.h>

/* An origin holds a path and no descriptor, since a program may map more files than it may keep
 * open. */
typedef struct
{
  GBytes *bytes;
  guintptr start;
  gsize size;
  MlattrReadPermissions read_permissions;
  char *path;
  gboolean is_mapped;
  dev_t device;
  ino_t inode;
} Origin;

static GTree *origins;
G_LOCK_DEFINE_STATIC (origins);

/* Origins do not overlap, so one that overlaps a probe is the match. */
static int
compare_origins (gconstpointer a, gconstpointer b)
{
  const Origin *x = a, *y = b;

  return (x->start >= y->start + y->size) - (y->start >= x->start + x->size);
}

static void
origin_free (gpointer data)
{
  Origin *self = data;

  G_LOCK (origins);
  g_tree_remove (origins, self);
  G_UNLOCK (origins);

  g_bytes_unref (self->bytes);
  g_free (self->path);
  g_free (self);
}

GBytes *
mlattr_bytes_note_origin (GBytes *bytes, int fd, const char *mapped_path)
{
  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  struct stat status;

  if (size == 0)
    return bytes;

  g_autofree char *descriptor = g_strdup_printf ("/proc/self/fd/%d", fd);
  Origin *self = g_new (Origin, 1);
  *self = (Origin){
    .bytes = bytes,
    .start = (guintptr) data,
    .size = size,
    .read_permissions = mlattr_get_file_read_permissions (fd),
    .path = realpath (mapped_path != NULL ? mapped_path : descriptor, NULL),
  };
  if (mapped_path != NULL && self->path != NULL && fstat (fd, &status) == 0)
    {
      self->is_mapped = TRUE;
      self->device = status.st_dev;
      self->inode = status.st_ino;
    }

  G_LOCK (origins);
  if (origins == NULL)
    origins = g_tree_new (compare_origins);
  g_tree_insert (origins, self, self);
  G_UNLOCK (origins);

  return g_bytes_new_with_free_func (data, size, origin_free, self);
}

/* The result lives as long as the memory at @data does. */
static const Origin *
find_origin (gconstpointer data)
{
  Origin probe = { .start = (guintptr) data, .size = 1 };

  G_LOCK (origins);
  const Origin *found = origins != NULL ? g_tree_lookup (origins, &probe) : NULL;
  G_UNLOCK (origins);
  return found;
}

static const Origin *
find_origin_of_bytes (GBytes *bytes)
{
  return g_bytes_get_size (bytes) > 0 ? find_origin (g_bytes_get_data (bytes, NULL)) : NULL;
}

MlattrReadPermissions
mlattr_bytes_get_read_permissions (GBytes *bytes)
{
  const Origin *origin = find_origin_of_bytes (bytes);

  return origin != NULL ? origin->read_permissions : (MlattrReadPermissions){ .is_limited = FALSE };
}

const char *
mlattr_bytes_get_path (GBytes *bytes)
{
  const Origin *origin = find_origin_of_bytes (bytes);

  return origin != NULL ? origin->path : NULL;
}

int
mlattr_open_origin (gconstpointer data, goffset *offset)
{
  const Origin *origin = find_origin (data);
  struct stat status;

  if (origin == NULL || !origin->is_mapped)
    return -1;

  int fd = open (origin->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return -1;
  if (fstat (fd, &status) != 0 || status.st_dev != origin->device || status.st_ino != origin->inode)
    {
      close (fd);
      return -1;
    }

  *offset = (guintptr) data - origin->start;
  return fd;
}
