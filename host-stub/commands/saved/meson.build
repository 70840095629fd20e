host_sources += files('notes.c', 'workspace.c')
