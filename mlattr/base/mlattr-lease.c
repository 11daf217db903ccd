/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-lease.h>

#include <mlattr/base/mlattr-origin-private.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/**
 * SECTION:mlattr-lease
 * @title: Leasing files
 * @short_description: A mapping that outlives a rewrite of its file
 *
 * A program that keeps a model open for hours cannot vouch that nothing rewrites the file, as
 * mlattr_map_file() asks, and should not have to copy gigabytes that it may never read. On Linux it
 * can take a lease: the kernel then holds up any writer until mlattr has copied the old contents
 * into memory, at the same address.
 */

#ifdef F_SETLEASE

/* Programs ignore this signal by default, and only the lease's own thread gets it. */
#define BREAK_SIGNAL SIGURG

typedef struct
{
  int fd;
  void *start;
  gsize size;

  GAsyncQueue *answer; /* errno plus one, once the thread has tried to take the lease */
  GThread *thread;
  pthread_t thread_id;
  gboolean is_unused; /* atomic */
} Lease;

/* Replaces the mapping with a copy at the same address. Readers in other threads see the same bytes
 * before and after. */
static gboolean
replace_with_copy (Lease *self)
{
  void *copy = mmap (NULL, self->size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (copy == MAP_FAILED)
    return FALSE;

  madvise (copy, self->size, MADV_HUGEPAGE);
  memcpy (copy, self->start, self->size);
  if (mremap (copy, self->size, self->size, MREMAP_MAYMOVE | MREMAP_FIXED, self->start)
      != MAP_FAILED)
    return TRUE;

  munmap (copy, self->size);
  return FALSE;
}

/* Returns 0 or an errno. The size is read after the lease is taken, when nobody can change it. */
static int
take_and_map (Lease *self)
{
  struct f_owner_ex owner = { .type = F_OWNER_TID, .pid = gettid () };
  struct stat status;

  if (fcntl (self->fd, F_SETSIG, BREAK_SIGNAL) != 0 || fcntl (self->fd, F_SETOWN_EX, &owner) != 0
      || fcntl (self->fd, F_SETLEASE, F_RDLCK) != 0 || fstat (self->fd, &status) != 0)
    return errno;

  self->size = status.st_size;
  self->start =
      mmap (NULL, self->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, self->fd, 0);
  return self->start == MAP_FAILED ? errno : 0;
}

static gpointer
hold_lease (gpointer data)
{
  Lease *self = data;
  gboolean is_mapped;
  sigset_t signals;

  sigemptyset (&signals);
  sigaddset (&signals, BREAK_SIGNAL);
  pthread_sigmask (SIG_BLOCK, &signals, NULL);
  self->thread_id = pthread_self ();

  int cause = take_and_map (self);
  is_mapped = cause == 0;
  g_async_queue_push (self->answer, GINT_TO_POINTER (cause + 1));

  /* The thread stays until the end, so that its ID is always good for a signal. */
  while (!g_atomic_int_get (&self->is_unused))
    {
      if (is_mapped && fcntl (self->fd, F_GETLEASE) != F_RDLCK && replace_with_copy (self))
        {
          is_mapped = FALSE;
          fcntl (self->fd, F_SETLEASE, F_UNLCK);
        }
      sigwaitinfo (&signals, NULL);
    }
  return NULL;
}

static void
lease_free (gpointer data)
{
  Lease *self = data;

  g_atomic_int_set (&self->is_unused, TRUE);
  pthread_kill (self->thread_id, BREAK_SIGNAL);
  g_thread_join (self->thread);
  if (self->start != MAP_FAILED)
    munmap (self->start, self->size);

  /* A child process may share the descriptor, so closing it is not enough. */
  fcntl (self->fd, F_SETLEASE, F_UNLCK);
  close (self->fd);
  g_async_queue_unref (self->answer);
  g_free (self);
}

/* Returns NULL with the cause in errno. */
static GBytes *
lease (const char *filename)
{
  int fd = open (filename, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

  if (fd < 0)
    return NULL;

  Lease *self = g_new (Lease, 1);
  *self = (Lease){ .fd = fd, .start = MAP_FAILED, .answer = g_async_queue_new () };
  self->thread = g_thread_new ("mlattr-lease", hold_lease, self);

  int cause = GPOINTER_TO_INT (g_async_queue_pop (self->answer)) - 1;
  if (cause != 0)
    {
      lease_free (self);
      errno = cause;
      return NULL;
    }

  /* The origin is not marked as mapped, so that a save never copies from the file, which may have
   * changed by then. */
  return mlattr_bytes_note_origin (
      g_bytes_new_with_free_func (self->start, self->size, lease_free, self), fd, NULL);
}

#else

static GBytes *
lease (const char *filename)
{
  errno = ENOSYS;
  return NULL;
}

#endif

/**
 * mlattr_lease_file:
 * @filename: (type filename): the path of the file
 * @error: return location for a #GError
 *
 * Maps a file so that later changes to it cannot reach the bytes. They hold a descriptor and an
 * idle thread for as long as they live, and are not protected in a child made by `fork()`.
 *
 * A writer waits for the copy, but only for the kernel's `lease-break-time`, usually 45 seconds.
 * One that opens the file with `O_NONBLOCK` is told to try again.
 *
 * The file must be the user's own, not empty, and not open for writing. When this fails, use
 * mlattr_read_file().
 *
 * Returns: (transfer full): the contents, or %NULL
 *
 * Since: 0.2
 */
GBytes *
mlattr_lease_file (const char *filename, GError **error)
{
  g_return_val_if_fail (filename != NULL, NULL);

  GBytes *bytes = lease (filename);
  int cause = errno;

  if (bytes != NULL)
    return bytes;

  g_autofree char *name = g_filename_display_name (filename);
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "cannot lease %s: %s", name,
               g_strerror (cause));
  return NULL;
}
