host_sources += files('info.c', 'pack.c', 'pack_chunks.c', 'pack_files.c', 'packing.c', 'repack.c',
  'report.c', 'unpack.c')
host_commands += ['pack', 'unpack', 'info']
