module_features += 'light'
module_sources += files('api.c', 'batch.c', 'build_masks.c', 'kernel/block_masks.c',
  'kernel/occlusion.c', 'live/cache.c', 'live/dynamic_lights.c', 'live/fetch.c', 'live/packet.c',
  'live/pending_events.c', 'live/queries.c', 'live/queue.c', 'live/relight.c', 'live/scheduler.c',
  'live/state.c', 'live/update.c')
kernel_sources += files('kernel/full.c', 'kernel/incremental.c', 'kernel/light_planes.c',
  'kernel/point_source.c', 'kernel/single_section.c', 'kernel/window_sections.c')
