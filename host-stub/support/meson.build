host_sources += files(
  'clock.c', 'file.c', 'folder.c', 'interruption.c', 'parallel.c', 'ranking.c', 'replacement.c',
  'scratch.c', 'text.c')
