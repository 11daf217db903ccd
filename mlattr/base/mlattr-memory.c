/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <mlattr/base/mlattr-memory-private.h>

#include <string.h>
#include <sys/mman.h>

#define ALIGNMENT 64
#define HUGE_PAGE ((gsize) 2 << 20)

typedef struct
{
  void *start;
  gsize size;
} Mapping;

static void
unmap (gpointer data)
{
  Mapping *mapping = data;

  munmap (mapping->start, mapping->size);
  g_free (mapping);
}

GBytes *
mlattr_bytes_take_mapping (void *start, gsize length, gconstpointer data, gsize size)
{
  return g_bytes_new_with_free_func (data, size, unmap,
                                     g_memdup2 (&(Mapping){ start, length }, sizeof (Mapping)));
}

static void
ask_for_huge_pages (guint8 *data, gsize size)
{
#ifdef MADV_HUGEPAGE
  gsize skipped = -(guintptr) data % HUGE_PAGE;

  if (size >= skipped + HUGE_PAGE)
    madvise (data + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

GArray *
mlattr_array_grow (GArray *array, guint length)
{
  g_array_set_size (array, length);
  ask_for_huge_pages ((guint8 *) array->data, (gsize) length * g_array_get_element_size (array));
  return array;
}

/* Large blocks bypass malloc(), so that they return to the system as soon as they are dropped. */
static GBytes *
allocate (guint64 count, gsize item_size, gboolean zeroed, guint8 **data, GError **error)
{
  gssize size;
  Mapping mapping = { MAP_FAILED };

  if (__builtin_mul_overflow (count, item_size, &size))
    return mlattr_fail_null (error, LIMIT,
                             "%" G_GUINT64_FORMAT " elements of %zu bytes do not fit in memory",
                             count, item_size);

  if ((gsize) size < HUGE_PAGE)
    {
      /* Aligning by hand is several times as fast as posix_memalign(). */
      guint8 *start = g_malloc (size + ALIGNMENT);

      *data = start + -(guintptr) start % ALIGNMENT;
      if (zeroed)
        memset (*data, 0, size);
      return g_bytes_new_with_free_func (*data, size, g_free, start);
    }

  mapping.size = size + HUGE_PAGE;
  mapping.start =
      mmap (NULL, mapping.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping.start == MAP_FAILED)
    return mlattr_fail_null (error, LIMIT, "%zd bytes do not fit in memory", size);

  *data = (guint8 *) mapping.start + -(guintptr) mapping.start % HUGE_PAGE;
  if (!zeroed)
    ask_for_huge_pages (*data, size);
  return mlattr_bytes_take_mapping (mapping.start, mapping.size, *data, size);
}

GBytes *
mlattr_bytes_allocate (guint64 count, gsize item_size, guint8 **data, GError **error)
{
  return allocate (count, item_size, FALSE, data, error);
}

GBytes *
mlattr_bytes_allocate_zeroed (guint64 count, gsize item_size, guint8 **data, GError **error)
{
  return allocate (count, item_size, TRUE, data, error);
}
