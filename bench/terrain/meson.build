bench_sources += files('generate.c', 'landscape.c', 'load.c', 'square.c', 'terrain.c', 'town.c')
