host_sources += files('gather.c', 'info.c', 'pack.c', 'unpack.c')
host_commands += ['pack', 'unpack', 'info']
