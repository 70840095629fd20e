# convert/ turns bytes into a store's contents and back, and opens no file.
host_sources += files('convert/converter.c', 'convert/dictionary.c', 'convert/encode.c',
  'convert/export.c', 'convert/import.c', 'convert/paletted.c', 'convert/placeholder.c',
  'convert/segments.c', 'convert/sidecar.c')
host_sources += files('file.c', 'regions.c', 'settings.c')
