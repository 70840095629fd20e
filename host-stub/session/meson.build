host_sources += files('arena.c', 'session.c')

# jemalloc and the sanitizers each replace malloc, and a sanitizer must see the module's memory.
if get_option('b_sanitize') in ['none', 'undefined']
  host_sources += files('heap_jemalloc.c')
  host_libraries += dependency('jemalloc')
else
  host_sources += files('heap_libc.c')
endif

# Both are relative to the program's folder, so that a tree can be moved, unless libdir lies
# outside the prefix.
prefix_from_bindir = '.'
foreach folder : get_option('bindir').split('/')
  prefix_from_bindir = prefix_from_bindir == '.' ? '..' : prefix_from_bindir / '..'
endforeach
module_location = configuration_data()
module_location.set_quoted('MODULE_IN_BUILD_TREE', '../module/libwick.so')
module_location.set_quoted('MODULE_WHEN_INSTALLED',
  prefix_from_bindir / get_option('libdir') / 'libwick.so')
configure_file(output: 'module_location.h', configuration: module_location)
