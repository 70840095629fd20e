module_sources += files('arena.c', 'callbacks.c', 'cpu.c', 'error.c', 'events.c', 'handles.c',
  'map.c', 'platform.c', 'services.c', 'tasks.c')
