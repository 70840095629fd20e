bench_sources += files('change.c', 'change_cases.c', 'flight_case.c', 'places.c', 'scale_cases.c',
  'scale_growth_case.c', 'tall_roof_case.c', 'fixture.c')
bench_cases += ['torch', 'stone', 'roof_hole', 'platform', 'kept', 'idle', 'flight', 'workers',
  'scale', 'tall_roof']
