host_sources += files('reading.c', 'schematic.c', 'sponge.c', 'structure.c')
