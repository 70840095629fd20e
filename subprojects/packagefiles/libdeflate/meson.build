project('libdeflate', 'c', version: '1.14', license: 'MIT', meson_version: '>= 1.0.0')

sources = []
foreach name : ['adler32', 'arm/cpu_features', 'crc32', 'deflate_compress', 'deflate_decompress',
    'gzip_compress', 'gzip_decompress', 'utils', 'x86/cpu_features', 'zlib_compress',
    'zlib_decompress']
  sources += 'lib' / name + '.c'
endforeach
library = static_library('deflate', sources, c_args: ['-w'],
  gnu_symbol_visibility: 'hidden', pic: true, install: not meson.is_subproject())
library_dep = declare_dependency(link_with: library, include_directories: '.')

if not meson.is_subproject()
  install_headers('libdeflate.h')
  import('pkgconfig').generate(library, filebase: 'libdeflate')
endif
