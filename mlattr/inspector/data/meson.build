datadir = get_option('datadir')

i18n.merge_file(
  input: app_id + '.desktop',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
i18n.merge_file(
  input: app_id + '.metainfo.xml',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)
install_man('mlattr-inspector.1')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

# Meson insists on each tool that it is asked to run, and a build machine may have none.
icon_tool = find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false)
gnome.post_install(
  gtk_update_icon_cache: icon_tool.found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
