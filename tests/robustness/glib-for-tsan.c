/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <glib-object.h>

/* As in <sanitizer/tsan_interface.h>, which clang-tidy lacks without clang's runtime. */
void __tsan_acquire (void *address);
void __tsan_release (void *address);

/* ThreadSanitizer cannot see the futexes and atomic counters inside a distribution's GLib. The
 * linker routes the library's calls through these, which tell it what order each one guarantees. */

#define WRAP(result, name, parameters)                                                             \
  result __real_##name parameters;                                                                 \
  result __wrap_##name parameters;                                                                 \
  result __wrap_##name parameters

WRAP (void, g_mutex_lock, (GMutex * mutex))
{
  __real_g_mutex_lock (mutex);
  __tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, (GMutex * mutex))
{
  __tsan_release (mutex);
  __real_g_mutex_unlock (mutex);
}

WRAP (gboolean, g_once_init_enter, (void *location))
{
  gboolean is_first = __real_g_once_init_enter (location);

  __tsan_acquire (location);
  return is_first;
}

/* Dropping a reference follows every earlier drop of one to the same thing. The lock, which the
 * sanitizer does not see either, makes the announcement and the drop one step. */
static GMutex drop_lock;
static _Thread_local guint drop_depth;

static void
begin_drop (gpointer counted)
{
  if (drop_depth++ == 0)
    __real_g_mutex_lock (&drop_lock);
  __tsan_acquire (counted);
  __tsan_release (counted);
}

static void
end_drop (void)
{
  if (--drop_depth == 0)
    __real_g_mutex_unlock (&drop_lock);
}

WRAP (void, g_object_unref, (gpointer object))
{
  begin_drop (object);
  __real_g_object_unref (object);
  end_drop ();
}

WRAP (void, g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear))
{
  begin_drop (box);
  __real_g_atomic_rc_box_release_full (box, clear);
  end_drop ();
}

WRAP (void, g_once_init_leave, (void *location, gsize result))
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}
