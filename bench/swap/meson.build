bench_sources += files('arena_loads.c', 'plane_load.c', 'swap_case.c', 'world_loads.c')
bench_races += 'swap'
