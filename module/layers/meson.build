module_features += 'layers'
module_sources += files('api.c', 'audience.c', 'bulletin.c', 'changes.c', 'copy.c', 'entities.c',
  'outbox.c', 'sort.c', 'state.c', 'tick.c', 'view.c', 'viewers.c')
kernel_sources += files('grid.c', 'grid_search.c', 'lane.c')
