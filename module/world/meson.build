module_sources += files('dimension.c', 'registry.c', 'shapes.c', 'supplier.c')
