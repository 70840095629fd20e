module_sources += files('unpacked.c', 'layout.c', 'packed.c', 'payloads.c', 'bit_plane.c', 'fill.c',
  'view.c')
kernel_sources += files('indices.c', 'blit.c')
