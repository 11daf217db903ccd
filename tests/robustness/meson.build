c_tests = ['limits', 'threads']
python_tests = ['damage', 'faults', 'variants']

if get_option('b_sanitize') == 'thread'
  wrapped = [
    'g_atomic_rc_box_release_full',
    'g_mutex_lock',
    'g_mutex_unlock',
    'g_object_unref',
    'g_once_init_enter',
    'g_once_init_leave',
  ]
  test(
    'races',
    executable(
      'test-races',
      'test-threads.c',
      'glib-for-tsan.c',
      dependencies: mlattr_internal_dep,
      link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
    ),
    env: {
      'G_TEST_SRCDIR': meson.current_source_dir() / '..',
      'TSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'tsan.supp',
    },
    protocol: 'tap',
    timeout: 180,
  )
endif
