# Beside that of its folder, a test may be in these suites:
#   threaded   it runs code on more than one thread. ThreadSanitizer runs no others
#   once       no compiler, processor or sanitizer changes its result, so only plain `./dev test`
#              runs it

cmocka_dep = dependency('cmocka')
if host_machine.system() == 'windows'
  cmocka_dep = declare_dependency(dependencies: cmocka_dep,
    compile_args: ['-include', meson.current_source_dir() / 'support' / 'windows_gaps.h'])
endif
test_includes = include_directories('.')

# Tests that read real worlds say that they skipped when WICK_DATA does not exist.
test_env = {
  'WICK_MODULE': wick_module.full_path(),
  'WICK_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  'WICK_TESTS': meson.current_source_dir(),
}
# The tests of the host need wick.minecraft/1.
with_host = with_host and get_option('minecraft')
subdir('support')

# The tests that need nothing but the module, as in a cross build or for another game.
if not with_host
  foreach folder : ['module', 'platform', 'frozen', 'edit', 'store', 'gen',
                    'layers', 'plane', 'scale']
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

# Tests start in this order. Slow ones come early, so that no core is idle at the end.
foreach folder : [
  'module', 'faults', 'anvil', 'commands', 'store', 'serve', 'docs', 'frozen', 'learn', 'pack',
  'layers', 'plane', 'scale', 'edit', 'gen', 'demo', 'limits', 'bench', 'scenarios', 'blocks', 'install',
  'fuzz', 'examples', 'minecraft', 'platform', 'dist', 'bindings']
  subdir(folder)
endforeach
