module_sources += files('canvas.c', 'layout.c', 'packed.c', 'payloads.c', 'plane.c', 'stamp.c',
  'view.c')
kernel_sources += files('indices.c', 'paint.c')
