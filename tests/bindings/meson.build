if not gir_scanner.found()
  subdir_done()
endif

python_tests = ['exports', 'headers']
if build_python
  python_tests += [
    'arrays', 'calls', 'documents', 'elements', 'interpreters', 'misuse', 'mlir_ir', 'plain',
    'snippets', 'values',
  ]
endif

run_target(
  'update-symbols',
  command: [files('list-symbols.sh'), mlattr_library, files('symbols.txt')],
)

gjs = find_program('gjs', required: false)
if gjs.found()
  test(
    'gjs',
    gjs,
    args: ['-m', files('test-gjs.js')],
    depends: mlattr_gir,
    env: test_env,
    protocol: 'tap',
    suite: 'bindings',
  )
endif

if vapigen.found() and add_languages('vala', native: false, required: false)
  test(
    'vala',
    executable(
      'test-bindings-vala',
      'test-vala.vala',
      c_args: '-w', # valac's C is not ours to tidy
      dependencies: [mlattr_dep, mlattr_vapi],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'bindings',
  )
endif
