module_features += 'edit'
module_sources += files('api.c', 'block_patch.c', 'boxes.c', 'buffer.c', 'chunk_patch.c',
  'chunk_write.c', 'codec.c', 'edit.c', 'listing.c', 'paste.c', 'patch_map.c', 'queue.c', 'saved.c',
  'schedule.c', 'section_write.c', 'state.c')
