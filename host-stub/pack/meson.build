host_sources += files('anew.c', 'bridge.c', 'cuts.c', 'dictionary.c', 'file.c', 'import.c',
  'regions.c', 'timestamps.c', 'verbs.c')
