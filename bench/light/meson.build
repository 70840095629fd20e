bench_sources += files('chunk_case.c', 'light_copy.c', 'plain_arrays.c', 'falco_sections.c',
  'section_case.c')
bench_cases += ['section', 'chunk', 'arrays']
