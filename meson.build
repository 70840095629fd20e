project('wick', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=true'])

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2', '-Wundef',
    '-Wwrite-strings', '-Wpointer-arith', '-Wimplicit-fallthrough'),
  '-D_GNU_SOURCE',
  language: 'c')

threads_dep = dependency('threads')
xxhash_dep = dependency('libxxhash')

# All that a host needs: the headers, and dlopen for the loader.
wick_dep = declare_dependency(
  include_directories: include_directories('abi'),
  dependencies: cc.find_library('dl', required: false))

subdir('module')
if get_option('host')
  subdir('host-stub')
  subdir('bench')
  if get_option('tests')
    subdir('tests')
  endif
endif
