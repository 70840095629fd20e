project('lz4', 'c', version: '1.9.4', license: 'BSD-2-Clause', meson_version: '>= 1.0.0')

sources = ['lib/lz4.c', 'lib/lz4hc.c']
library = static_library('lz4', sources, c_args: ['-w', '-DLZ4LIB_VISIBILITY='],
  gnu_symbol_visibility: 'hidden', pic: true, install: not meson.is_subproject())
library_dep = declare_dependency(link_with: library, include_directories: 'lib')

if not meson.is_subproject()
  install_headers('lib/lz4.h', 'lib/lz4hc.h')
  import('pkgconfig').generate(library, filebase: 'liblz4')
endif
