module_features += 'edit'
module_sources += files('api.c', 'block_patch.c', 'box.c', 'box_edits.c', 'brush.c', 'buffer.c',
  'chunk_patch.c', 'chunk_write.c', 'clipboard.c', 'codec.c', 'dense.c', 'edit.c', 'edit_calls.c',
  'listing.c', 'paint.c', 'paste.c', 'patch_map.c', 'queue.c', 'queued_read.c', 'region.c',
  'requests.c', 'saved.c', 'scan.c', 'schedule.c', 'section_write.c', 'state.c', 'transform.c')
kernel_sources += files('paint_kernels.c')
