public_headers = []
library_sources = []

# A wheel holds the library, the typelib and the tool in its package, and nothing for compilers.
is_wheel = get_option('wheel')
python = import('python').find_installation(
  pure: false,
  required: is_wheel ? true : get_option('python'),
)
package_dir = python.found() ? python.get_install_dir() / 'mlattr' : ''
package_rpath = is_wheel ? '$ORIGIN' : ''

# A folder includes only those before it. Each sets `headers` (the public ones) and `sources`.
foreach folder : [
  'base', 'numeric', 'values', 'analysis', 'ir', 'text', 'bytecode', 'weights', 'source',
  'revision', 'formats', 'document', 'edit', 'transfer', 'compare', 'transform',
]
  subdir(folder)
  if not is_wheel
    install_headers(headers, subdir: api_name / 'mlattr' / folder, preserve_path: true)
  endif
  public_headers += headers
  library_sources += sources
endforeach

generated_install = is_wheel ? {} : {'install_dir': get_option('includedir') / api_name / 'mlattr'}
version_numbers = meson.project_version().split('.')

version_header = configure_file(
  input: 'mlattr-version.h.in',
  output: '@BASENAME@',
  configuration: {
    'MAJOR': version_numbers[0],
    'MINOR': version_numbers[1],
    'MICRO': version_numbers[2],
  },
  kwargs: generated_install,
)
library_sources += files('mlattr-version.c')

enums = gnome.mkenums(
  'mlattr-enums',
  sources: public_headers,
  c_template: 'mlattr-enums.c.in',
  h_template: 'mlattr-enums.h.in',
  install_header: not is_wheel,
  kwargs: generated_install,
)
enums_header = enums[1]
public_headers += version_header

library_deps = [
  gio_dep, dependency('gio-unix-2.0'), json_dep, gmp_dep, xxhash_dep, math_dep,
  cc.find_library('pthread'), # a library of its own before glibc 2.34
]

# Padding between thousands of short functions is a twentieth of the code. Loops stay aligned.
# Small functions and those marked `inline` are still inlined. A section for each function lets the
# linker drop those that only tests call.
compact_args = cc.get_supported_arguments(
  '-fno-align-functions',
  '-fno-align-jumps',
  '-ffunction-sections',
  '-fno-inline-functions',
)

# Tests link this to reach private functions.
mlattr_internal = static_library(
  'mlattr-internal',
  library_sources,
  enums,
  packed_table,
  c_args: ['-DMLATTR_COMPILATION', compact_args],
  include_directories: root_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
mlattr_internal_dep = declare_dependency(
  link_with: mlattr_internal,
  sources: enums_header,
  compile_args: '-DMLATTR_COMPILATION',
  include_directories: root_include,
  dependencies: library_deps,
)

link_args = ['-Wl,-Bsymbolic-functions', '-Wl,--gc-sections']

# Packed relocations make tables of pointers small. A C library that loads them also names them.
if cc.has_header_symbol('elf.h', 'DT_RELR')
  link_args += '-Wl,-z,pack-relative-relocs'
endif

# meson-python would read the ".0.so" of the usual name as the tag of an extension module.
mlattr_library = shared_library(
  is_wheel ? 'mlattr' : api_name,
  link_whole: mlattr_internal,
  include_directories: root_include, # for the pkg-config file of the build folder
  link_args: cc.get_supported_link_arguments(link_args),
  dependencies: library_deps,
  install: true,
  kwargs: is_wheel ? {'install_dir': package_dir} : {'version': meson.project_version()},
)
mlattr_dep = declare_dependency(
  link_with: mlattr_library,
  sources: enums_header,
  include_directories: root_include,
  dependencies: gio_dep,
)
meson.override_dependency(api_name, mlattr_dep)

if not is_wheel
  install_headers('mlattr.h', subdir: api_name / 'mlattr')
  import('pkgconfig').generate(
    mlattr_library,
    name: api_name,
    description: 'MLIR types, attributes and model weights without LLVM',
    subdirs: api_name,
    requires: gio_dep,
  )
endif

gir_scanner = find_program('g-ir-scanner', required: get_option('introspection'))
if gir_scanner.found()
  mlattr_gir = gnome.generate_gir(
    mlattr_library,
    sources: [public_headers, enums_header, library_sources],
    namespace: 'Mlattr',
    nsversion: api_version,
    identifier_prefix: 'Mlattr',
    symbol_prefix: 'mlattr',
    includes: 'Gio-2.0',
    header: 'mlattr/mlattr.h',
    export_packages: api_name,
    include_directories: root_include,
    extra_args: ['--quiet', '--warn-all', '-DMLATTR_COMPILATION'],
    fatal_warnings: get_option('werror'),
    install: true,
    kwargs: is_wheel ? {'install_gir': false, 'install_dir_typelib': package_dir} : {},
  )
endif

vapigen = find_program(
  'vapigen',
  required: get_option('vapi').require(
    gir_scanner.found(),
    error_message: 'the Vala bindings need introspection',
  ),
)
if vapigen.found()
  mlattr_vapi = gnome.generate_vapi(
    api_name,
    sources: [mlattr_gir[0], 'Mlattr-1.0-custom.vala'],
    packages: 'gio-2.0',
    install: true,
  )
endif

subdir('cli')
subdir('python')
subdir('inspector')
