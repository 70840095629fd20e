host_sources += files('drawing.c', 'plane.c', 'scene_file.c', 'tile_map.c')
host_libraries += dependency('libutf8proc')
host_commands += 'plane'
