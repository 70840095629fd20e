host_sources += files('drawing.c', 'plane.c', 'scene_file.c', 'tile_map.c')
host_commands += 'plane'
