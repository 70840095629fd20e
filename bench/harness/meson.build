bench_sources += files('engine.c', 'memory.c', 'report.c', 'timing.c')
