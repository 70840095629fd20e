host_sources += files('place.c', 'reading.c', 'schematic.c', 'sponge.c', 'structure.c', 'verbs.c')
