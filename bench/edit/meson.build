bench_sources += files('house.c', 'large_case.c', 'shapes.c', 'trial.c')
bench_cases += ['edit_paste', 'edit_fill', 'edit_fill_offgrid', 'edit_sparse', 'edit_large']
