bench_sources += files('edit_cases.c', 'house.c', 'large_case.c', 'paste_case.c', 'rows.c',
  'sphere_cases.c')
bench_cases += ['edit_fill', 'edit_fill_offgrid', 'edit_sparse', 'edit_sphere', 'edit_surface',
  'edit_large']
bench_races += 'edit_paste'
