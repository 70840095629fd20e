module_features += 'minecraft'
module_libraries += minecraft_dep
module_sources += files('api.c', 'export.c', 'import.c', 'name_cache.c', 'names.c')
