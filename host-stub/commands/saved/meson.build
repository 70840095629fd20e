host_sources += files('expected_light.c', 'notes.c', 'pack_source.c', 'workspace.c')
