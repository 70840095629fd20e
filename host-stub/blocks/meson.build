host_sources += files('table.c', 'text_encoding.c', 'text_file.c')
