bench_sources += files('arenas_case.c', 'fixture.c', 'soak_case.c')
bench_races += 'arenas'
bench_cases += 'soak'
