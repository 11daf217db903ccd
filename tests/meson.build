test_env = environment({
  'G_DEBUG': 'fatal-criticals',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'MLATTR_BUILD_DIR': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
})
test_env.prepend('PATH', meson.project_build_root() / 'mlattr/cli')
test_env.prepend('PYTHONPATH', meson.project_build_root() / 'mlattr/python')
test_env.prepend('GI_TYPELIB_PATH', meson.project_build_root() / 'mlattr')
test_env.prepend('LD_LIBRARY_PATH', meson.project_build_root() / 'mlattr')

test_python = import('python').find_installation(required: get_option('python'))

# pytest runs in the `python3` of whoever runs the tests, which needs what requirements.txt lists.
env_program = find_program('env')

# Each folder may set `c_tests` (GTest programs, test-NAME.c) and `python_tests` (test_NAME.py).
foreach area : [
  'base', 'numeric', 'values', 'analysis', 'ir', 'text', 'bytecode', 'weights', 'document', 'edits',
  'transform', 'cli', 'bindings', 'inspector', 'install', 'fuzz', 'robustness', 'benchmarks',
]
  c_tests = []
  python_tests = []
  subdir(area)

  foreach name : c_tests
    test(
      name,
      executable(
        'test-@0@-@1@'.format(area, name),
        area / 'test-@0@.c'.format(name),
        dependencies: mlattr_internal_dep,
      ),
      env: test_env,
      protocol: 'tap',
      suite: [area, 'c'],
      timeout: 180,
    )
  endforeach

  foreach name : test_python.found() ? python_tests : []
    test(
      name,
      env_program,
      args: [
        'python3', '-m', 'pytest', '-p', 'no:terminal', '-p', 'no:cacheprovider', '--tap',
        files(area / 'test_@0@.py'.format(name)),
      ],
      env: test_env,
      protocol: 'tap',
      suite: [area, 'python'],
      timeout: 600,
    )
  endforeach
endforeach
