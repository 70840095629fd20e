cmocka_dep = dependency('cmocka')
test_includes = include_directories('.')

# Tests that read real worlds say that they skipped when WICK_DATA does not exist.
test_env = {
  'WICK_MODULE': wick_module.full_path(),
  'WICK_HOST': wick_host.full_path(),
  'WICK_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  'WICK_TESTS': meson.current_source_dir(),
}
test_depends = [wick_module, wick_host]

subdir('support')
subdir('module')
subdir('examples')
subdir('blocks')
subdir('anvil')
subdir('commands')
subdir('demo')
subdir('bench')
subdir('scenarios')
subdir('edit')
subdir('store')
subdir('gen')
subdir('layers')
subdir('plane')
subdir('serve')
subdir('faults')
subdir('fuzz')
