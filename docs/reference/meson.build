if not find_program('gtkdoc-scan', required: get_option('gtk_doc')).found()
  subdir_done()
endif

# gtk-doc scans whole folders, and skips files and folders by name.
library_dir = meson.project_source_root() / 'mlattr'
private = run_command('find', library_dir, '-name', '*-private.h', '-printf', '%f ', check: true)
unscanned = private.stdout().split() + [
  'cli', 'inspector', 'python', 'mlattr.h', 'mlattr-enums.h', 'mlattr-macros.h',
]

sections = custom_target(
  input: public_headers,
  output: 'mlattr-sections.txt',
  command: [find_program('python3'), files('make-sections.py'), '@INPUT@'],
  capture: true,
)

if not meson.is_subproject()
  meson.override_find_program('gtkdoc-mkdb', find_program('make-docbook.py'))
endif

glib_docs = gio_dep.get_variable('prefix') / 'share/gtk-doc/html'

# A new header needs a line in mlattr-docs.xml; all else follows from the comments.
gnome.gtkdoc(
  'mlattr',
  main_xml: 'mlattr-docs.xml',
  content_files: ['overview.xml', sections],
  expand_content_files: 'overview.xml',
  src_dir: [library_dir, meson.project_build_root() / 'mlattr'],
  ignore_headers: unscanned,
  dependencies: mlattr_dep,
  gobject_typesfile: 'mlattr.types',
  namespace: 'mlattr',
  scan_args: ['--rebuild-types', '--ignore-decorators=MLATTR_AVAILABLE_IN_[A-Z0-9_]+'],
  mkdb_args: ['--default-includes=mlattr/mlattr.h', '--ignore-files=cli inspector python'],
  fixxref_args: [
    '--extra-dir=' + glib_docs / 'glib',
    '--extra-dir=' + glib_docs / 'gobject',
    '--extra-dir=' + glib_docs / 'gio',
  ],
  check: true,
  install: true,
)
