pygobject_dep = dependency('pygobject-3.0', include_type: 'system', required: get_option('python'))

build_python = get_option('python').require(
  gir_scanner.found(),
  error_message: 'the Python package needs introspection',
).allowed() and python.found() and pygobject_dep.found()

if build_python
  python_dep = python.dependency(
    version: '>= 3.11',
    include_type: 'system',
    required: get_option('python'),
  )
  build_python = python_dep.found()
endif

if build_python
  subdir('mlattr')
  meson.add_devenv({'PYTHONPATH': meson.current_build_dir()}, method: 'prepend')
endif
