host_sources += files(
  'canvas.c', 'columns.c', 'colours.c', 'frame.c', 'legend.c', 'paint.c', 'render.c')
host_commands += 'render'
