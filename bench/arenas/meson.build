bench_sources += files('fixture.c')
