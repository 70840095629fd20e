host_sources += files('arguments.c', 'chunk_verbs.c', 'block_verbs.c', 'clipboard_verbs.c',
  'edit_checks.c',
  'edit_verbs.c', 'engine.c', 'engine_verbs.c', 'exact.c', 'expect_verbs.c', 'forms.c', 'light_verbs.c',
  'named_edits.c', 'named_file.c', 'pack_verbs.c', 'paint_verbs.c', 'play.c',
  'schematic_verbs.c', 'statistic_verbs.c', 'tick_verbs.c', 'words.c')
