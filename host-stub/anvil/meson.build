host_sources += files(
  'archive.c', 'compression.c', 'compressor.c', 'data_pack.c', 'dimension.c', 'layout.c',
  'light_bounds.c', 'loaded.c', 'lock.c', 'other_formats.c', 'reader.c', 'region.c',
  'region_edit.c', 'sector_map.c', 'settings.c', 'traversal.c', 'window.c', 'world.c')
host_libraries += [dependency('libdeflate'), dependency('liblz4'), dependency('jansson'),
  dependency('libisal'), dependency('libzip')]
