host_sources += files(
  'caves.c', 'demo.c', 'generated.c', 'isometric.c', 'landscape.c', 'materials.c', 'noise.c',
  'poster.c', 'scene.c', 'village.c')
host_commands += 'demo'
