project('xxhash', 'c', version: '0.8.1', license: 'BSD-2-Clause', meson_version: '>= 1.0.0')

sources = ['xxhash.c']
library = static_library('xxhash', sources, c_args: ['-w'],
  gnu_symbol_visibility: 'hidden', pic: true, install: not meson.is_subproject())
library_dep = declare_dependency(link_with: library, include_directories: '.')

if not meson.is_subproject()
  install_headers('xxhash.h')
  import('pkgconfig').generate(library, filebase: 'libxxhash')
endif
