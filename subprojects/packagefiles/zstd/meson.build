project('zstd', 'c', version: '1.5.5', license: 'BSD-3-Clause', meson_version: '>= 1.0.0')

sources = []
foreach folder, names : {
    'common': ['debug', 'entropy_common', 'error_private', 'fse_decompress', 'xxhash',
      'zstd_common'],
    'compress': ['fse_compress', 'hist', 'huf_compress', 'zstd_compress', 'zstd_compress_literals',
      'zstd_compress_sequences', 'zstd_compress_superblock', 'zstd_double_fast', 'zstd_fast',
      'zstd_lazy', 'zstd_ldm', 'zstd_opt'],
    'decompress': ['huf_decompress', 'zstd_ddict', 'zstd_decompress', 'zstd_decompress_block']}
  foreach name : names
    sources += 'lib' / folder / name + '.c'
  endforeach
endforeach

# Tracing would call any functions of the same names in the host.
settings = ['-DZSTD_TRACE=0', '-DZSTDLIB_VISIBLE=', '-DZSTDERRORLIB_VISIBLE=']
# On macOS, zstd cannot hide the functions that it has in assembly.
if host_machine.system() == 'darwin'
  settings += '-DZSTD_DISABLE_ASM'
else
  sources += 'lib/decompress/huf_decompress_amd64.S' # empty on other processors
endif
library = static_library('zstd', sources, c_args: ['-w', settings],
  gnu_symbol_visibility: 'hidden', pic: true, install: not meson.is_subproject())
library_dep = declare_dependency(link_with: library, include_directories: 'lib')

if not meson.is_subproject()
  install_headers('lib/zstd.h', 'lib/zstd_errors.h')
  import('pkgconfig').generate(library, filebase: 'libzstd')
endif
