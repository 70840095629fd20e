host_sources += files('blocks.c', 'options.c', 'output.c', 'progress.c')
