host_sources += files(
  'arena.c', 'block_table.c', 'catalogue.c', 'history.c', 'name_index.c', 'name_pattern.c',
  'property_list.c', 'shape.c', 'sheet.c', 'spelling.c', 'state_file.c', 'suggestion.c',
  'text_encoding.c', 'text_file.c', 'vanilla_families.c', 'vanilla_rules.c')
