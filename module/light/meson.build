module_features += 'light'
module_sources += files('api.c', 'batch.c', 'survey.c', 'kernel/seals.c', 'kernel/terrain.c')
kernel_sources += files('kernel/glow.c', 'kernel/spread.c')
