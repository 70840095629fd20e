bench_sources += files('edit_case.c', 'light_case.c', 'maps.c')
bench_cases += ['plane_light', 'plane_edit']

# Debian's pkg-config file asks for SDL, which the field of view does not need.
tcod_dep = cc.find_library('tcod', has_headers: ['libtcod/fov.h'], required: false)
bench_libraries += tcod_dep
bench_sources += files(tcod_dep.found() ? 'shadowcast_tcod.c' : 'shadowcast_none.c')
