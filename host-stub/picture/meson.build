host_sources += files('font.c', 'picture.c', 'png_file.c')
host_libraries += dependency('libpng')
