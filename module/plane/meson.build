module_features += 'plane'
module_sources += files('ambients.c', 'api.c', 'cell_grid.c', 'components.c', 'edits.c', 'lights.c',
  'passing.c', 'pictures.c', 'rays.c', 'state.c', 'tile_plane.c')
kernel_sources += files('paint.c', 'sweep.c')
