bench_sources += files('sample.c', 'store_cases.c')
bench_cases += ['store_pack', 'store_unpack', 'store_clone']
