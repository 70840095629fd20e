# Each folder adds to these lists. Kernel sources are compiled once for each CPU level.
module_sources = []
kernel_sources = []
module_features = []
module_libraries = [abi_dep, xxhash_dep]

# The system's static libraries stay hidden, so that a host's own copies cannot take their place.
if host_machine.system() == 'linux'
  module_libraries += declare_dependency(link_args: '-Wl,--exclude-libs,ALL')
endif

subdir('base')
subdir('section')
subdir('world')
subdir('light')
subdir('edit')
subdir('store')
subdir('gen')
subdir('layers')
subdir('plane')
if get_option('minecraft')
  subdir('minecraft')
endif

module_includes = include_directories('.')
kernel_flags = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_flags += {'avx2': ['-DKERNEL_AVX2', '-mavx2', '-mbmi', '-mbmi2', '-mlzcnt', '-mpopcnt']}
endif
# Left on, it packs the pointers of a step into vectors and unpacks them again, and loads two fields
# as one vector right after their stores, which stalls.
module_tuning = cc.get_supported_arguments('-fno-tree-slp-vectorize')
module_kernels = []
foreach level, flags : kernel_flags
  module_kernels += static_library('kernels-' + level, kernel_sources,
    c_args: flags + module_tuning, dependencies: module_libraries, gnu_symbol_visibility: 'hidden', pic: true)
endforeach

module_link_args = {
  'linux': ['-Wl,--gc-sections', '-Wl,--build-id'],
  'darwin': ['-Wl,-dead_strip'],
}.get(host_machine.system(), [])

feature_list = ''
foreach name : module_features
  feature_list += 'FEATURE(@0@)'.format(name)
endforeach
module_sources += files('entry/handover.c', 'entry/swap.c')
# Only these know the version and the list of features.
entry_sources = files('entry/engine.c', 'entry/entry.c')
wick_module = shared_module('wick', module_sources, entry_sources,
  c_args: ['-DWICK_VERSION="@0@"'.format(meson.project_version()),
           '-DWICK_FEATURES=' + feature_list] + module_tuning,
  link_with: module_kernels, dependencies: module_libraries, gnu_symbol_visibility: 'hidden',
  link_args: module_link_args, install: true, install_dir: module_folder)
