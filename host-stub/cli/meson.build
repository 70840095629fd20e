host_sources += files('options.c', 'output.c', 'progress.c')
host_libraries += dependency('jansson')
