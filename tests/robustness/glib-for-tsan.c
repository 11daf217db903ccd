/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <glib-object.h>

#include <sanitizer/tsan_interface.h>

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

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  __tsan_acquire (box);
  clear_box (box);
}

WRAP (void, g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear))
{
  clear_box = clear;
  __tsan_release (box);
  __real_g_atomic_rc_box_release_full (box, acquire_and_clear);
}

WRAP (void, g_once_init_leave, (void *location, gsize result))
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}
