project('wick', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=false'])

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2', '-Wundef',
    '-Wwrite-strings', '-Wpointer-arith', '-Wimplicit-fallthrough'),
  '-D_GNU_SOURCE',
  language: 'c')

threads_dep = dependency('threads')
xxhash_dep = dependency('libxxhash', version: '>= 0.8.0') # XXH3's results are stable from there

# All that a host needs: the headers, and dlopen for the loader.
dl_dep = cc.find_library('dl', required: false)
abi_dep = declare_dependency(include_directories: include_directories('abi'))
wick_dep = declare_dependency(dependencies: [abi_dep, dl_dep])

# A folder of its own keeps the module off the linker's path.
module_folder = get_option('libdir') / 'wick'
with_host = get_option('host').disable_auto_if(meson.is_subproject()).allowed()
with_tests = get_option('tests').disable_auto_if(meson.is_subproject() or not with_host).allowed()

if with_host or get_option('minecraft')
  subdir('minecraft')
endif
subdir('module')
if host_machine.cpu_family() == 'wasm32'
  subdir('bindings/js')
  subdir_done()
endif
subdir('loader')
module_file = import('fs').name(wick_module.full_path())
subdir('release/cmake')

install_subdir('abi/wick', install_dir: get_option('includedir'))
import('pkgconfig').generate(name: 'wick', libraries: dl_dep.found() ? '-ldl' : [],
  description: 'World engine for voxel game servers, loaded with dlopen',
  variables: {'module': '${libdir}/wick' / module_file})
meson.override_dependency('wick',
  declare_dependency(dependencies: wick_dep, variables: {'module': wick_module.full_path()}))

if with_host
  subdir('host-stub')
  subdir('bench')
  install_man('docs/wick-host.1')
endif
if with_tests
  subdir('tests')
endif
