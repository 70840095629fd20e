host_sources += files(
  'archive.c', 'chunk.c', 'compression.c', 'compressor.c', 'data_pack.c', 'decode.c', 'dimension.c', 'height.c',
  'indices.c', 'layout.c', 'light_bounds.c', 'loaded.c', 'lock.c', 'nbt.c', 'nbt_output.c', 'neighbourhood.c', 'new_light.c',
  'other_formats.c', 'outline.c', 'palette.c', 'reader.c', 'region.c', 'region_edit.c', 'saved_light.c',
  'sector_map.c', 'settings.c', 'splice.c', 'tour.c', 'versions.c', 'window.c', 'world.c')
host_libraries += [dependency('libdeflate'), dependency('liblz4'), dependency('jansson'),
  dependency('libisal'), dependency('libzip')]
