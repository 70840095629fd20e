bench_sources += files('house.c', 'large_case.c', 'edit_cases.c', 'rows.c')
bench_cases += ['edit_paste', 'edit_fill', 'edit_fill_offgrid', 'edit_sparse', 'edit_large']
