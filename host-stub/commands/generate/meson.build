host_sources += files('generate.c', 'growth.c')
host_commands += 'generate'
