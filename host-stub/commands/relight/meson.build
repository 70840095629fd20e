host_sources += files(
  'chunks.c', 'copy.c', 'copy_tree.c', 'outcome.c', 'regions.c', 'relight.c', 'report.c')
host_commands += 'relight'
