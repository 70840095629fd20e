host_sources += files('features.c', 'generator.c', 'ground.c')
