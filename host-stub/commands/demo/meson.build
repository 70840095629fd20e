host_sources += files(
  'demo.c', 'generate.c', 'isometric.c', 'landscape.c', 'materials.c', 'poster.c')
host_commands += 'demo'
