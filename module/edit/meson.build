module_features += 'edit'
module_sources += files('api.c', 'boxes.c', 'buffer.c', 'codec.c', 'column.c', 'edit.c', 'landing.c',
  'listing.c', 'overwrite.c', 'paste.c', 'patch.c', 'queue.c', 'saved.c', 'schedule.c', 'sketch.c',
  'state.c')
