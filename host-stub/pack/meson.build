host_sources += files('anew.c', 'annex.c', 'bridge.c', 'cuts.c', 'dictionary.c', 'file.c',
  'import.c', 'regions.c', 'settings.c', 'steps.c')
