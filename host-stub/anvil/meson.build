host_sources += files(
  'chunk.c', 'compression.c', 'compressor.c', 'data_pack.c', 'decode.c', 'dimension.c', 'height.c',
  'indices.c', 'layout.c', 'loaded.c', 'lock.c', 'nbt.c', 'nbt_output.c', 'new_light.c',
  'outline.c', 'palette.c', 'reader.c', 'region.c', 'region_edit.c', 'saved_light.c',
  'sector_map.c', 'settings.c', 'splice.c', 'tour.c', 'versions.c', 'window.c', 'world.c', 'zip.c')
host_libraries += [dependency('libdeflate'), dependency('liblz4'), dependency('jansson')]
