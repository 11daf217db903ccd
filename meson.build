project(
  'mlattr',
  'c',
  version: '0.3.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

api_version = '1.0'
api_name = 'mlattr-' + api_version

gnome = import('gnome')
cc = meson.get_compiler('c')

if host_machine.endian() != 'little'
  error('mlattr hands out little-endian tensor data in place, so it needs a little-endian host')
endif

if cc.sizeof('void *') != 8
  error('mlattr maps whole models and computes with 128-bit integers, so it needs a 64-bit host')
endif

gio_dep = dependency('gio-2.0', version: '>= 2.74')
json_dep = dependency('jansson', version: '>= 2.14')
gmp_dep = dependency('gmp')
xxhash_dep = dependency('libxxhash')
math_dep = cc.find_library('m', required: false)

add_project_arguments(
  '-D_GNU_SOURCE',
  get_option('optimization') in ['0', '1', 'g'] ? [] : '-DG_DISABLE_CAST_CHECKS',
  '-DG_LOG_DOMAIN="Mlattr"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    '-Wformat=2',
    '-Werror=switch',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-ffp-contract=off',
  ),
  language: 'c',
)

root_include = include_directories('.')

subdir('mlattr')
subdir('docs/reference')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
