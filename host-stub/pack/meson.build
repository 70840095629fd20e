# convert/ turns bytes into a store's contents and back, and opens no file.
host_sources += files(
  'convert/converter.c', 'convert/source.c', 'convert/export.c', 'convert/import.c',
  'convert/level_dat.c', 'convert/placeholder.c', 'convert/polar.c', 'convert/sidecar.c')
host_sources += files(
  'entries.c', 'extract.c', 'extract_chunks.c', 'file.c', 'member.c', 'new_files.c', 'omissions.c',
  'polar_file.c', 'region_writer.c', 'spool.c', 'world_path.c')
host_libraries += dependency('libzstd')
