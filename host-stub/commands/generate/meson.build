host_sources += files('generate.c', 'pipeline.c')
host_commands += 'generate'
