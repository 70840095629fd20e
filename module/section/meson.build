module_sources += files('plane.c', 'view.c')
kernel_sources += files('indices.c')
