host_sources += files('problem.c')
