host_sources += files(
  'buffer.c', 'clock.c', 'file.c', 'folder.c', 'interruption.c', 'parallel.c', 'problem.c',
  'ranking.c', 'replacement.c', 'scratch.c', 'text.c')
