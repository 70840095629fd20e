host_sources += files(
  'chunk.c', 'compression.c', 'decode.c', 'dimension.c', 'height.c', 'indices.c', 'layout.c',
  'loaded.c', 'nbt.c', 'outline.c', 'palette.c', 'reader.c', 'region.c', 'saved_light.c',
  'settings.c', 'versions.c', 'window.c', 'world.c')
host_libraries += [dependency('libdeflate'), dependency('liblz4')]
