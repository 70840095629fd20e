module_features += 'world'
module_sources += files('api.c', 'chunk_set.c', 'chunks.c', 'deadline.c', 'dimension.c',
  'encoding.c', 'heightmap.c', 'notices.c', 'poll.c', 'prefetch.c', 'registry.c', 'rehearsal.c', 'run_queue.c',
  'shapes.c', 'state.c', 'supplier.c', 'tick.c', 'world.c')
