module_features += 'world'
module_sources += files('api.c', 'chunks.c', 'dimension.c', 'encoding.c', 'heightmap.c', 'notices.c',
  'registry.c', 'shapes.c', 'state.c', 'supplier.c', 'tick.c', 'world.c')
