host_sources += files('info.c', 'pack.c', 'unpack.c')
host_commands += ['pack', 'unpack', 'info']
