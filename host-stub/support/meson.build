host_sources += files(
  'buffer.c', 'clock.c', 'file.c', 'parallel.c', 'problem.c', 'ranking.c', 'text.c')
