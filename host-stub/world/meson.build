host_sources += files('chunk.c', 'chunk_map.c', 'extras.c', 'live.c', 'section.c', 'supplier.c',
  'world.c')
