bench_sources += files('grid.c', 'light.c', 'search.c', 'sky.c', 'traits.c', 'update.c')
