bench_sources += files('chunk_pile.c', 'terrain_nbt.c', 'tool_cases.c')
bench_cases += ['relight', 'verify']
