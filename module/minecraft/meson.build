module_features += 'minecraft'
module_libraries += [minecraft_dep, dependency('libdeflate')]
module_sources += files('api.c', 'export.c', 'import.c', 'light.c', 'name_cache.c', 'names.c')
module_sources += files('gzip.c', 'load_schematic.c', 'save_schematic.c', 'turn.c')
