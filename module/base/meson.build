module_sources += files('arena.c', 'bytes.c', 'callbacks.c', 'cpu.c', 'error.c', 'events.c', 'handles.c',
  'handover.c', 'map.c', 'services.c', 'spares.c', 'tasks.c')
subdir('platform')
