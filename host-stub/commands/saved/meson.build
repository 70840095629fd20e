host_sources += files('notes.c', 'pack_source.c', 'workspace.c')
