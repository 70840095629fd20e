host_sources += files('chunk_files.c', 'chunk_set.c', 'copy.c', 'journal.c', 'paste.c',
  'pasting.c', 'refusals.c', 'reversal.c', 'rewrite.c', 'rewrite_light.c', 'site.c', 'undo.c', 'undo_files.c')
host_commands += ['copy', 'paste', 'undo']
