fs = import('fs')
python = find_program('python3')
todays_headers = meson.project_source_root() / 'abi' / 'wick'
releases = fs.read('releases.txt').split()

# The releases' loaders so far are for POSIX.
if host_machine.system() == 'windows'
  subdir_done()
endif

test('one symbol', find_program('exports_test.sh'),
  env: test_env, depends: wick_module, suite: 'frozen')
test('breaks are found', python,
  args: ['-B', files('compare_test.py'), meson.current_source_dir() / '1.0' / 'wick', cc.cmd_array()],
  suite: ['frozen', 'once'], timeout: 300)

# The headers of a made-up next minor, and the whole module built from them.
if get_option('grown_module')
  grown_header = custom_target(output: 'grown.h', depfile: 'grown.d',
    command: [python, '-B', files('grow.py'), todays_headers, '@OUTPUT@', '@DEPFILE@'],
    depend_files: 'headers.py')
  grown_dep = declare_dependency(sources: grown_header, dependencies: wick_dep,
    compile_args: ['-include', grown_header.full_path(), '-Wno-missing-field-initializers'])
  grown_settings = {
    'include_directories': module_includes,
    'dependencies': [grown_dep, module_libraries],
    'override_options': ['optimization=0'],
    'gnu_symbol_visibility': 'hidden',
  }
  grown_kernels = []
  foreach level, flags : kernel_flags
    grown_kernels += static_library('grown-kernels-' + level, kernel_sources, c_args: flags,
      pic: true, kwargs: grown_settings)
  endforeach
  # minecraft/ shares the ABI's structs with the module, so it must grow with it.
  grown_sources = module_sources + entry_sources + (get_option('minecraft') ? minecraft_sources : [])
  grown_module = shared_module('grown', grown_sources, link_with: grown_kernels,
    c_args: ['-DWICK_VERSION="grown"', '-DWICK_FEATURES=' + feature_list], kwargs: grown_settings)
endif

frozen_sources = ['clipboard_scene.c', 'fixtures.c', 'host.c', 'layers_scene.c',
  'minecraft_scene.c', 'plane_scene.c', 'store_scene.c', 'world_scene.c']
frozen_dep = declare_dependency(include_directories: test_includes,
  dependencies: [cmocka_dep, xxhash_dep, cc.find_library('dl', required: false)])

upgrading_host = executable('upgrade_test', frozen_sources, 'upgrade_test.c',
  dependencies: [wick_dep, frozen_dep])

# Each release's host has that release's headers on its path, and not today's.
foreach release : releases
  folder = meson.current_source_dir() / release
  release_dep = declare_dependency(include_directories: release, dependencies: frozen_dep)
  if release == releases[-1]
    scenes = static_library('scenes', frozen_sources, dependencies: release_dep)
    executable('record', 'record.c', link_with: scenes, dependencies: release_dep)
    old_host = executable('host-' + release, 'frozen_test.c', link_with: scenes,
      dependencies: release_dep)
  else
    # It compiles copies, as clang-tidy misreads a source that the build lists twice.
    copies = []
    foreach source : frozen_sources + ['frozen_test.c']
      copies += fs.copyfile(source, release + '_' + source)
    endforeach
    old_host = executable('host-' + release, copies, dependencies: release_dep)
  endif
  test('headers of ' + release, python,
    args: ['-B', files('compare.py'), folder / 'wick', todays_headers, cc.cmd_array()],
    suite: 'frozen', timeout: 120)
  test('host of ' + release, old_host,
    args: [folder, wick_module, get_variable('grown_module', wick_module), 'neither'],
    suite: 'frozen', timeout: 120)
  test('upgrade from ' + release, upgrading_host, args: [folder, wick_module], suite: 'frozen')
  if get_option('grown_module')
    test('host of @0@ with a grown module'.format(release), old_host,
      args: [folder, grown_module, wick_module, 'module'], suite: 'frozen', timeout: 120)
  endif
endforeach

if get_option('grown_module')
  test('grown host',
    executable('host-grown', frozen_sources, 'frozen_test.c', dependencies: [grown_dep, frozen_dep]),
    args: [meson.current_source_dir() / releases[-1], wick_module, grown_module, 'host'],
    suite: 'frozen', timeout: 120)
endif
