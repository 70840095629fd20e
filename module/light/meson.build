module_features += 'light'
module_sources += files('api.c', 'batch.c', 'survey.c',
  'kernel/retouch.c', 'kernel/seals.c', 'kernel/terrain.c',
  'live/cache.c', 'live/fetch.c', 'live/lamps.c', 'live/news.c', 'live/packet.c', 'live/queries.c',
  'live/queue.c', 'live/relight.c', 'live/scheduler.c', 'live/state.c', 'live/update.c')
kernel_sources += files('kernel/glow.c', 'kernel/lone.c', 'kernel/flare.c', 'kernel/mend.c', 'kernel/patches.c', 'kernel/spread.c')
