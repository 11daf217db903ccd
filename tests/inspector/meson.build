if not is_variable('mlattr_inspector')
  subdir_done()
endif

python_tests = ['desktop']

xvfb_run = find_program('xvfb-run', required: false)
dbus_run_session = find_program('dbus-run-session', required: false)
xdotool = find_program('xdotool', required: false)
if not (xvfb_run.found() and dbus_run_session.found() and xdotool.found())
  warning('mlattr-inspector is not tested, for lack of xvfb-run, dbus-run-session or xdotool')
  subdir_done()
endif

test_sources = files(
  'driver.vala',
  'fixtures.vala',
  'main.vala',
  'screen.vala',
  'test-editing.vala',
  'test-files.vala',
  'test-list.vala',
  'test-model.vala',
  'test-numbers.vala',
  'test-program.vala',
  'test-weights.vala',
  'test-window.vala',
)

test(
  'app',
  xvfb_run,
  args: [
    '--auto-servernum',
    '--server-args=-screen 0 1280x1024x24',
    dbus_run_session.full_path(),
    executable(
      'test-inspector-app',
      inspector_sources + test_sources,
      c_args: inspector_c_args,
      dependencies: inspector_deps,
      # The test waits for the screen, so optimizing would only lengthen the build.
      override_options: ['optimization=0'],
    ),
  ],
  depends: mlattr_inspector,
  env: test_env,
  protocol: 'tap',
  suite: ['inspector', 'vala'],
  timeout: 300,
)
