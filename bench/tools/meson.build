bench_sources += files('sample_chunks.c', 'terrain_nbt.c', 'tool_cases.c')
bench_cases += ['relight', 'verify']
