host_sources += files('arena.c', 'session.c')

# jemalloc and the sanitizers each replace malloc, and a sanitizer must see the module's memory.
if get_option('jemalloc') and get_option('b_sanitize') in ['none', 'undefined']
  host_sources += files('heap_jemalloc.c')
  host_libraries += dependency('jemalloc')
else
  host_sources += files('heap_libc.c')
endif

# Both paths are relative to the program's folder, so that a tree can be staged or moved.
from_parts = (get_option('prefix') / get_option('bindir')).split('/')
to_parts = (get_option('prefix') / module_folder).split('/')
shared_parts = 0
way_up = []
foreach part : from_parts
  if way_up == [] and part == to_parts.get(shared_parts, '..')
    shared_parts += 1
  elif part not in ['', '.']
    way_up += '..'
  endif
endforeach
way_down = []
foreach i : range(shared_parts, to_parts.length())
  way_down += to_parts[i]
endforeach

module_location = configuration_data()
module_location.set_quoted('MODULE_IN_BUILD_TREE', '../module/libwick.so')
module_location.set_quoted('MODULE_WHEN_INSTALLED', '/'.join(way_up + way_down + 'libwick.so'))
configure_file(output: 'module_location.h', configuration: module_location)
