module_features += 'layers'
module_sources += files('api.c', 'audience.c', 'bulletin.c', 'changes.c', 'copy.c', 'entities.c',
  'grid.c', 'outbox.c', 'sort.c', 'spans.c', 'state.c', 'tick.c', 'view.c', 'viewers.c')
kernel_sources += files('grid_search.c')
