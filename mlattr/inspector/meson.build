feature = get_option('inspector').require(
  is_variable('mlattr_vapi'),
  error_message: 'mlattr-inspector needs the Vala bindings',
)
gtk_dep = dependency('gtk4', version: '>= 4.8', required: feature)
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: feature)
msgfmt = find_program('msgfmt', required: feature)
has_toolkit = gtk_dep.found() and adwaita_dep.found() and msgfmt.found()
if not (has_toolkit and add_languages('vala', native: false, required: feature))
  subdir_done()
endif

app_id = 'local.mlattr.Inspector'
gettext_domain = 'mlattr-inspector'
i18n = import('i18n')
subdir('po')
subdir('data')

# The C that valac writes is not ours to mend.
inspector_c_args = ['-w', '-DGETTEXT_PACKAGE="@0@"'.format(gettext_domain)]
pangocairo_dep = dependency('pangocairo')
inspector_deps = [mlattr_vapi, mlattr_dep, gtk_dep, adwaita_dep, pangocairo_dep, math_dep]

# All but main(), which the tests replace.
inspector_sources = files(
  'activity-bar.vala',
  'activity.vala',
  'application.vala',
  'background.vala',
  'command.vala',
  'commands.vala',
  'comparison-page.vala',
  'constant-list.vala',
  'constant-page.vala',
  'constant-row.vala',
  'context-view.vala',
  'destination.vala',
  'dialogs.vala',
  'entry-list.vala',
  'export-format.vala',
  'file-picker.vala',
  'file-watch.vala',
  'flaw-report.vala',
  'format.vala',
  'model-file.vala',
  'model-report.vala',
  'model-view.vala',
  'numbers/axis-chooser.vala',
  'numbers/color-scale.vala',
  'numbers/coordinates.vala',
  'numbers/heat-map.vala',
  'numbers/histogram.vala',
  'numbers/legend.vala',
  'numbers/map-image.vala',
  'numbers/mark.vala',
  'numbers/number-table.vala',
  'numbers/numbers-view.vala',
  'numbers/numbers.vala',
  'numbers/sheet-view.vala',
  'numbers/statistics-view.vala',
  'overview-page.vala',
  'program/flow-view.vala',
  'program/line-list.vala',
  'program/line-row.vala',
  'program/line-search.vala',
  'program/neighbor.vala',
  'program/operation-view.vala',
  'program/program-page.vala',
  'program/program.vala',
  'program/selection.vala',
  'recent-files.vala',
  'sidebar.vala',
  'string-view.vala',
  'transfers.vala',
  'widgets.vala',
  'window-state.vala',
  'window.vala',
)
inspector_sources += configure_file(
  input: 'config.vala.in',
  output: 'config.vala',
  configuration: {
    'APP_ID': app_id,
    'GETTEXT_DOMAIN': gettext_domain,
    'LOCALE_DIR': get_option('prefix') / get_option('localedir'),
    'VERSION': meson.project_version(),
  },
)
inspector_sources += gnome.compile_resources(
  'inspector-resources',
  'inspector.gresource.xml',
  c_name: 'inspector',
)

mlattr_inspector = executable(
  'mlattr-inspector',
  inspector_sources + files('main.vala'),
  c_args: inspector_c_args,
  dependencies: inspector_deps,
  install: true,
)
