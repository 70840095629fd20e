bench_sources += files('crowd.c', 'layers_cases.c', 'lookup.c')
bench_cases += ['layers_copy', 'layers_spans', 'layers_sparse']
