# Each of these uses only those before it.
host_sources += files('format.c', 'progress.c', 'output.c', 'options.c', 'blocks.c')
