host_sources += files('clock.c', 'problem.c', 'text.c')
