other_major = shared_module('other-major', 'impostor.c',
  c_args: '-DENTRY=wick_entry', dependencies: wick_dep)
no_entry = shared_module('no-entry', 'impostor.c',
  c_args: '-DENTRY=something_else', dependencies: wick_dep)

# A build to swap to, with other addresses, another version, and only two features.
# It compiles copies, as clang-tidy misreads a source that the build lists twice.
other_sources = []
foreach source : entry_sources
  other_sources += import('fs').copyfile(source, '@0@'.format(source).underscorify() + '.c')
endforeach
other_build = shared_module('other-build', other_sources, include_directories: module_includes,
  c_args: ['-DWICK_VERSION="other"', '-DWICK_FEATURES=FEATURE(light)FEATURE(world)'],
  objects: wick_module.extract_objects(module_sources),
  link_with: module_kernels, dependencies: module_libraries, gnu_symbol_visibility: 'hidden')

module_env = test_env + {
  'WICK_OTHER_BUILD': other_build.full_path(),
  'WICK_OTHER_MAJOR': other_major.full_path(),
  'WICK_NO_ENTRY': no_entry.full_path(),
}
module_depends = [wick_module, other_build, other_major, no_entry]
if with_host
  module_env += {'WICK_MINIMAL': minimal_host.full_path(), 'WICK_LIVE': live_example.full_path()}
  module_depends += [minimal_host, live_example]
endif

with_viewer = ['live_random', 'published']
threaded = with_viewer + ['light', 'live_costs', 'loader', 'scheduler', 'swap', 'swap_steps']
foreach name : threaded + ['conventions', 'incremental', 'live_borders', 'live_faults',
                           'live_queries', 'refusals', 'swap_work']
  sources = [name + '_test.c'] + (name in with_viewer ? ['viewer.c'] : [])
  test(name, executable(name + '_test', sources, dependencies: support_dep),
    env: module_env, depends: module_depends, timeout: 900,
    suite: ['module'] + (name in threaded ? ['threaded'] : []))
endforeach
