# These turn text in memory into values.
host_sources += files(
  'arena.c', 'block_table.c', 'blocks_file.c', 'brace_expansion.c', 'catalogue.c', 'csv.c',
  'history.c', 'name_index.c', 'parsed_state.c', 'property_schema.c', 'shape.c', 'suggestion.c',
  'text_encoding.c', 'vanilla_families.c', 'vanilla_rules.c')
# These open files.
host_sources += files('load_file.c', 'text_file.c')
