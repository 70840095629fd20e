# These turn NBT in memory into values.
host_sources += files('common_fields.c', 'schematic.c', 'sponge.c', 'structure.c')
# This opens files.
host_sources += files('load_file.c')
