module_features += 'light'
module_sources += files('api.c', 'batch.c', 'build_masks.c', 'kernel/block_masks.c',
  'live/area.c', 'live/cache.c', 'live/changes.c', 'live/chunk_state.c',
  'live/dynamic_lights.c', 'live/events.c', 'live/eviction.c', 'live/fetch.c', 'live/free_lists.c',
  'live/job.c', 'live/packet.c', 'live/publication.c', 'live/queries.c', 'live/queue.c',
  'live/readers.c', 'live/scheduler.c', 'live/section_light.c', 'live/shared_masks.c',
  'live/state.c', 'live/state_v1.c', 'live/update.c', 'live/window.c')
kernel_sources += files('kernel/border_occlusion.c', 'kernel/full.c', 'kernel/incremental.c',
  'kernel/inflow.c', 'kernel/light_planes.c', 'kernel/masks_kernels.c', 'kernel/occlusion.c',
  'kernel/point_source.c', 'kernel/single_section.c', 'kernel/sky_column.c',
  'kernel/stand_ins.c', 'kernel/window_sections.c')
