module_features += 'world'
module_sources += files('api.c', 'chunks.c', 'dimension.c', 'notices.c', 'registry.c', 'shapes.c',
  'state.c', 'supplier.c', 'tick.c', 'world.c')
