mlattr_tool = executable(
  'mlattr',
  files(
    'convert.c',
    'cut.c',
    'diff.c',
    'expose.c',
    'extract.c',
    'files.c',
    'freeze.c',
    'info.c',
    'layout.c',
    'lift.c',
    'list.c',
    'main.c',
    'match.c',
    'ops.c',
    'reduce.c',
    'repack.c',
    'replace.c',
    'show.c',
    'slice.c',
    'strip.c',
    'table.c',
    'terminal-stream.c',
    'terminal.c',
    'trial.c',
    'values.c',
  ),
  c_args: '-DPACKAGE_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [mlattr_dep, dependency('gio-unix-2.0'), json_dep, math_dep],
  install: true,
  install_dir: is_wheel ? package_dir : get_option('bindir'),
  build_rpath: package_rpath, # meson-python 0.12 packs the file as it was built
  install_rpath: package_rpath,
)
meson.override_find_program('mlattr', mlattr_tool)

if not is_wheel
  install_man('mlattr.1')
  install_data(
    'mlattr.bash',
    rename: 'mlattr',
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endif

configure_file(
  input: 'make_layouts.py',
  output: 'mlattr-make-layouts',
  copy: true,
  kwargs: is_wheel ? {} : {'install_dir': get_option('bindir'), 'install_mode': 'rwxr-xr-x'},
)
if is_wheel
  python.install_sources('make_layouts.py', subdir: 'mlattr')
endif
