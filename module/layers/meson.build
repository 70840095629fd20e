module_features += 'layers'
module_sources += files('api.c', 'audience.c', 'changes.c', 'copy.c', 'entities.c',
  'message_buffer.c', 'outbox.c', 'sort.c', 'state.c', 'tick.c', 'view.c', 'viewers.c')
kernel_sources += files('grid.c', 'grid_search.c', 'shard.c')
