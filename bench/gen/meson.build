bench_sources += files('gen_cases.c')
bench_cases += ['gen_overhead', 'gen_workers']
