module_sources += files('arena.c', 'cpu.c', 'error.c', 'services.c', 'tasks.c')
