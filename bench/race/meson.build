bench_sources += files('change_cases.c', 'changes.c', 'race.c', 'sweep_cases.c', 'view_cases.c')
bench_races += ['view', 'join', 'ticking_thread', 'crater', 'live_torch', 'get_level', 'sweep_cells',
  'sweep_lights']
