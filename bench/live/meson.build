bench_sources += files('change.c', 'change_cases.c', 'flight_case.c', 'places.c', 'scale_cases.c',
  'stage.c')
bench_cases += ['torch', 'stone', 'roof_hole', 'platform', 'kept', 'idle', 'flight', 'workers', 'swap']
