cmocka_dep = dependency('cmocka')
test_includes = include_directories('.')

# Tests that read real worlds say that they skipped when WICK_DATA does not exist.
test_env = {
  'WICK_MODULE': wick_module.full_path(),
  'WICK_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  'WICK_TESTS': meson.current_source_dir(),
}
subdir('support')

# The tests that need nothing but the module, as in a cross build.
if not with_host
  foreach folder : ['module', 'frozen', 'edit', 'store', 'layers', 'plane']
    subdir(folder)
  endforeach
  subdir_done()
endif

test_env += {'WICK_HOST': wick_host.full_path()}
test_depends = [wick_module, wick_host]

# For tests that compile a host. Only a sanitized one can load a sanitized module.
host_compiler = cc.cmd_array()
if get_option('b_sanitize') != 'none'
  host_compiler += '-fsanitize=' + get_option('b_sanitize')
endif

subdir('module')
subdir('frozen')
subdir('examples')
subdir('blocks')
subdir('anvil')
subdir('commands')
subdir('learn')
subdir('pack')
subdir('demo')
subdir('install')
subdir('limits')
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
subdir('docs')
